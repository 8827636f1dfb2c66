#include "davit/instantiation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace davit::instantiation {
namespace {

/// FNV-1a of what shapes the graph, so that renaming or moving a function does not split a cohort.
std::uint32_t fingerprint(const fram::Model& model) {
  const fram::Graph graph(model, {});
  std::string text = fmt::format("{}", fmt::join(graph.nodes, " "));
  for (const auto& [edge, weight] : graph.edges)
    text += fmt::format(" {}{}*{}", edge.from, edge.to, weight);
  std::uint32_t hash = 2'166'136'261;
  for (const unsigned char c : text) hash = (hash ^ c) * 16'777'619;
  return hash;
}

void warn_of_strangers(const fram::Model& model, const fram::Counts& counts, const Terms& terms,
                       const plugin::Output& out) {
  std::set<std::string> functions;
  std::vector<std::string> couplings;
  for (const auto& [c, count] : counts) {
    if (model.has(c) || terms.expected.contains(c)) continue;
    couplings.push_back(fmt::format("{} to {} ({}, {}×)", c.from, c.to, c.aspect, count));
    for (const std::string& id : {c.from, c.to}) {
      if (model.find(id) == nullptr) functions.insert(id);
    }
  }
  if (!functions.empty()) {
    out.warning(fmt::format(
        "These functions are not in the FRAM model, so their activities are counted but are "
        "not in the graph: {:.300}",
        fmt::to_string(fmt::join(functions, ", "))));
  }
  if (!couplings.empty()) {
    out.warning(fmt::format("These couplings are not in the FRAM model, and were kept: {:.600}",
                            fmt::to_string(fmt::join(couplings, ", "))));
  }
}

}  // namespace

std::vector<fram::Activity> reported(const telemetry::Scene& scene, const fram::Model& model) {
  std::unordered_map<std::string_view, std::string> ids;
  const auto id_of = [&](const flatbuffers::String* given) {
    const auto [entry, is_new] = ids.try_emplace(wire::text(given), given->str());
    if (const fram::Function* function = is_new ? model.find(entry->first) : nullptr)
      entry->second = function->id;
    return entry->second;
  };
  std::vector<fram::Activity> activities;
  for (const fb::Activity* a : scene.all<fb::Activity>()) {
    activities.push_back({*a->t(),
                          {id_of(a->from()), id_of(a->to()), fb::EnumNameAspect(*a->aspect())[0]},
                          std::string(wire::text(a->output()))});
  }
  return activities;
}

bool is_reported(const telemetry::Scene& scene) {
  return !scene.all<fb::Activity>().empty() ||
         scene.reported_metrics().contains("logged_activities");
}

bool suits(const fram::Model& model, std::span<const fram::Coupling> couplings,
           const plugin::Output& out) {
  if (std::ranges::all_of(couplings, [&](const fram::Coupling& c) { return model.has(c); }))
    return true;
  out.warning(
      "The run was not compared with others: it has no activities, and those that Davit derives "
      "from motion do not fit this scenario's FRAM model");
  return false;
}

void put_out(const telemetry::Scene& scene, const fram::Model& model, fram::Instantiation run,
             const Terms& terms, const plugin::Output& out) {
  for (const auto& [t, coupling, output] : run.activities) {
    out.activity(t, coupling.from, coupling.to, coupling.aspect, output);
  }
  run.group = wire::text(scene.begin->group());
  const fram::Summary summary = fram::summarise(model, run);
  warn_of_strangers(model, fram::counts_in(summary.profile), terms, out);
  out.summary(fram::profile_name, summary.profile);
  out.summary(fram::timeline_name, summary.timeline);
  if (scene.aborted) return;
  out.cohort(fmt::format("{} {:08x}{}{}", run.derived ? "derived" : "reported", fingerprint(model),
                         terms.source.empty() ? "" : " ", terms.source)
                 .c_str());
}

}  // namespace davit::instantiation
