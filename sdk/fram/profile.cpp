#include "davit/fram/profile.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "davit/error.hpp"

namespace davit::fram {
namespace {

constexpr std::size_t max_couplings = 4096;

std::string label_of(const Model& model, const Coupling& coupling) {
  const auto name = [&](const std::string& id) {
    const Function* function = model.find(id);
    return function != nullptr ? fmt::format("{} ({})", function->name, id) : id;
  };
  return fmt::format("\"{} to {}{}\"", name(coupling.from), name(coupling.to),
                     coupling.aspect == 'I' ? "" : fmt::format(", aspect {}", coupling.aspect));
}

void note_silence(Usage& usage, double from_s, double to_s) {
  if (to_s - from_s <= usage.silence_s) return;
  usage.silence_s = to_s - from_s;
  usage.silence_from_s = from_s;
}

}  // namespace

Summary summarise(const Model& model, std::vector<Activity> activities) {
  std::ranges::sort(activities, {}, [](const Activity& a) { return std::tie(a.t, a.coupling); });
  Summary summary;
  auto& [profile, timeline] = summary;
  profile.length_s = activities.empty() ? 0 : activities.back().t;
  profile.embedding = embed(affinity(adjacency(model, activities)));

  std::map<Coupling, std::uint16_t> index;
  std::vector<double> last_used_s;
  std::map<std::pair<std::uint16_t, std::uint16_t>, std::uint32_t> transitions;
  for (const Activity& activity : activities) {
    const auto [entry, is_new] = index.try_emplace(activity.coupling, index.size());
    if (is_new) {
      if (index.size() > max_couplings) {
        throw Error("the run has more than {} different couplings", max_couplings);
      }
      profile.couplings.push_back({activity.coupling, label_of(model, activity.coupling)});
      last_used_s.push_back(0);
    }
    const std::uint16_t used = entry->second;
    ++profile.couplings[used].count;
    note_silence(profile.couplings[used], last_used_s[used], activity.t);
    last_used_s[used] = activity.t;
    if (!timeline.coupling.empty()) ++transitions[{timeline.coupling.back(), used}];
    timeline.t.push_back(static_cast<float>(activity.t));
    timeline.coupling.push_back(used);
  }
  for (std::size_t i = 0; i < last_used_s.size(); ++i) {
    note_silence(profile.couplings[i], last_used_s[i], profile.length_s);
  }
  for (const auto& [pair, count] : transitions) {
    profile.transitions.push_back({pair.first, pair.second, count});
  }
  return summary;
}

}  // namespace davit::fram
