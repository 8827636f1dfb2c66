// The anomaly scorer: judges a run's FRAM instantiation against its cohort's.

#include "davit/plugin.hpp"

#include <nlohmann/json.hpp>

#include "davit/error.hpp"
#include "davit/fram/detector.hpp"

namespace davit::anomaly {
namespace {

using plugin::Input;
using plugin::none;
using plugin::Output;
using Runs = std::span<const davit_run* const>;

/// Bounds the work that compares every pair.
constexpr std::size_t max_paired_runs = 10'000;

std::vector<fram::Profile> profiles_of(Runs runs) {
  std::vector<fram::Profile> profiles;
  profiles.reserve(runs.size());
  for (const davit_run* run : runs) {
    profiles.push_back(fram::decode_profile(plugin::view(run->summary)));
    if (profiles.back().embedding.size() != profiles.front().embedding.size()) {
      throw Error(R"("{}" and "{}" have different FRAM models; give each model its own scenario)",
                  runs.front()->exercise, run->exercise);
    }
  }
  return profiles;
}

void score(const Input& in, const Output& out) {
  const Runs runs = in.runs();
  const std::vector<fram::Profile> profiles = profiles_of(runs);
  const fram::Detector detector(profiles);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i]->judged == 0) continue;
    const fram::Judgement found =
        detector.judge(i, fram::decode_timeline(plugin::view(runs[i]->detail)));
    out.score(i, "verdict", fram::name_of(found.verdict));
    out.score(i, "score", found.score.value_or(none));
    out.score(i, "cohort_size", static_cast<double>(runs.size()));
    if (!found.channel) continue;
    out.score(i, "channel", fram::name_of(*found.channel));
    out.score(i, "onset_s", found.onset_s.value_or(none));
    out.score(i, "explanation", found.explanation);
    if (const auto& c = found.coupling) {
      out.score(i, "coupling", fmt::format("{}>{}:{}", c->from, c->to, c->aspect));
    }
  }
}

/// The paper's rule, as a list of {exercise, mean_similarity, two_sigma}.
void report(const Input& in, const Output& out) {
  if (in.report() != "similarity") throw Error("there is no report \"{}\"", in.report());
  const Runs runs = in.runs().last(std::min(in.runs().size(), max_paired_runs));
  std::vector<fram::Embedding> embeddings;
  for (fram::Profile& profile : profiles_of(runs))
    embeddings.push_back(std::move(profile.embedding));

  nlohmann::json list = nlohmann::json::array();
  for (const auto& [mean_similarity, two_sigma] : fram::resemblances(embeddings)) {
    list.push_back({{"exercise", runs[list.size()]->exercise},
                    {"mean_similarity", mean_similarity},
                    {"two_sigma", two_sigma}});
  }
  out.report(list.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace
}  // namespace davit::anomaly

const davit_plugin* davit_plugin_entry() {
  using namespace davit;
  static constexpr davit_plugin table{.size = sizeof table,
                                      .abi = DAVIT_PLUGIN_ABI,
                                      .name = "anomaly",
                                      .scope = DAVIT_COHORT_SCOPE,
                                      .summary = fram::profile_name,
                                      .detail = fram::timeline_name,
                                      .score = plugin::guarded<anomaly::score>,
                                      .report = plugin::guarded<anomaly::report>};
  return &table;
}
