// The ice adapter: the launch zone, the speed limit, and the run's FRAM instantiation.

#include "davit/plugin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "activities.hpp"
#include "davit/error.hpp"
#include "davit/telemetry/chart.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/telemetry/log.hpp"
#include "zone.hpp"

namespace davit::ice {
namespace {

using plugin::none;
using plugin::Output;
using telemetry::Chart;
using telemetry::Scene;
using Metrics = std::map<std::string, double>;

/// Null unless exactly one own ship has a track to take speeds from.
const telemetry::Track* ship_track(const Scene& scene) {
  const auto ships = scene.tracked(fb::Role::own_ship);
  if (ships.size() != 1 || ships[0]->track.last_s() == ships[0]->track.first_s()) return nullptr;
  return &ships[0]->track;
}

double to_tenth(double seconds) { return std::round(seconds * 10) / 10; }

double total_s(const std::vector<telemetry::Span>& stretches) {
  double seconds = 0;
  for (const telemetry::Span& stretch : stretches) seconds += stretch.seconds();
  return to_tenth(seconds);
}

void measure_zone(const Scene& scene, const Rules& rules, Metrics& metrics, Chart& chart,
                  const Output& out) {
  if (const std::string problem = zone_problem(scene); !problem.empty()) {
    // An activity log has no scene at all, and that is no fault.
    if (!scene.entities.empty()) out.warning("The launch zone was not measured: " + problem);
    return;
  }
  const ZoneHistory zone = follow_zone(scene, rules.clear_tenths);
  metrics["lttc_s"] = 0;
  if (!zone.clear.empty()) {
    const telemetry::Span longest = std::ranges::max(zone.clear, {}, &telemetry::Span::seconds);
    metrics["lttc_s"] = to_tenth(longest.seconds());
    metrics["lttc_from_s"] = to_tenth(longest.from_s);
  }
  metrics["clear_total_s"] = total_s(zone.clear);
  chart.add_stretches("clear", zone.clear);
  metrics["mean_concentration_tenths"] = zone.mean_tenths;
  metrics["peak_concentration_tenths"] = zone.peak_tenths;
  for (const auto& [t, tenths] : zone.tenths) out.sample("concentration_tenths", t, tenths);
}

void warn_of_strangers(const fram::Model& model, const fram::Profile& profile, const Output& out) {
  std::set<std::string> strangers;
  for (const fram::Usage& usage : profile.couplings) {
    for (const std::string& id : {usage.coupling.from, usage.coupling.to}) {
      if (model.find(id) == nullptr) strangers.insert(id);
    }
  }
  if (strangers.empty()) return;
  out.warning(
      fmt::format("These functions are not in {}, so their activities are counted but are "
                  "not in the graph: {:.300}",
                  model_file, fmt::to_string(fmt::join(strangers, ", "))));
}

void instantiate(const Scene& scene, const Rules& rules, const fram::Model& model,
                 const Output& out) {
  std::vector<fram::Activity> activities = reported_activities(scene, model);
  const bool derived = activities.empty();
  if (const telemetry::Track* ship = ship_track(scene); derived && ship != nullptr) {
    activities = derived_activities(*ship, scene.end_s, rules);
  }
  if (activities.empty()) return;
  for (const auto& [t, coupling, output] : activities) {
    out.activity(t, coupling.from, coupling.to, coupling.aspect, output);
  }

  fram::Summary summary = fram::summarise(model, std::move(activities));
  if (derived) label_as_derived(summary.profile);
  warn_of_strangers(model, summary.profile, out);
  out.summary(fram::profile_name, fram::encode(summary.profile));
  out.summary(fram::timeline_name, fram::encode(summary.timeline));
  if (!scene.aborted) out.cohort(derived ? "derived" : "reported");
}

fram::Model load_model(std::string_view xfmv) { return fram::read_xfmv(model_file, xfmv); }

void adapt(const plugin::Input& in, const Output& out) {
  const Scene scene = telemetry::build_scene(in.messages(fb::GetMessage));
  const Rules rules = load_rules(in.file(rules_file), wire::text(scene.begin->scenario()));

  // What Davit can measure replaces what was reported under the same name.
  Metrics metrics = scene.reported_metrics();
  for (const char* name : {"lttc_s", "clear_total_s", "over_speed_s"}) metrics.emplace(name, none);
  metrics["duration_s"] = scene.end_s;
  Chart chart(scene);
  measure_zone(scene, rules, metrics, chart, out);
  if (const telemetry::Track* ship = ship_track(scene)) {
    const auto speeding = telemetry::Log(*ship, 1).above(rules.speed_limit_mps, scene.end_s);
    chart.add_stretches("speeding", speeding);
    metrics["over_speed_s"] = total_s(speeding);
    metrics["speed_limit_mps"] = rules.speed_limit_mps;
  } else if (!scene.entities.empty()) {
    out.warning("Speed was not measured: it needs the track of exactly one own_ship");
  }
  for (const auto& [name, value] : metrics) out.metric(name, value);

  const fram::Model& model = plugin::remembered<load_model>(in.file(model_file));
  instantiate(scene, rules, model, out);
  chart.add_member("model", fram::to_json(model));
  out.summary(telemetry::chart_name, chart.json());
}

std::string needs_json(const Scene& scene) {
  const std::string zone = zone_problem(scene);
  const std::string ship =
      ship_track(scene) != nullptr ? "" : "the states of exactly one entity with the role own_ship";
  std::vector<std::string> needs;
  const auto add = [&](const std::string& measure, const std::string& lack, bool is_reported) {
    const bool is_met = lack.empty() || is_reported || scene.reported_metrics().contains(measure);
    needs.push_back(fmt::format(R"({{"task":null,"measure":"{}","lacks":[{}]}})", measure,
                                is_met ? "" : telemetry::quoted(lack)));
  };
  for (const char* measure : {"concentration_tenths", "lttc_s", "clear_total_s"}) {
    add(measure, zone.empty() ? "" : "one launch_zone and the floes, with shapes (" + zone + ')',
        false);
  }
  add("over_speed_s", ship, false);
  add("activities", ship, !scene.all<fb::Activity>().empty());
  return fmt::format("[{}]", fmt::join(needs, ","));
}

void report(const plugin::Input& in, const Output& out) {
  if (in.report() == "needs")
    return out.report(needs_json(telemetry::build_scene(in.messages(fb::GetMessage))));
  if (in.report() != "tasks") throw Error("there is no report \"{}\"", in.report());
  // Ice management has no tasks, but the answer shows that its limits can be read.
  load_rules(in.file(rules_file), "");
  out.report("[]");
}

constexpr std::array<const char*, 3> files{rules_file, model_file, nullptr};
constexpr std::array<const char*, 8> topics{"entity",  "state",    "controls", "environment",
                                            "contact", "activity", "metric",   nullptr};

}  // namespace
}  // namespace davit::ice

const davit_plugin* davit_plugin_entry() {
  using namespace davit;
  static constexpr davit_plugin table{.size = sizeof table,
                                      .abi = DAVIT_PLUGIN_ABI,
                                      .name = "ice",
                                      .files = ice::files.data(),
                                      .kind = "ice",
                                      .topics = ice::topics.data(),
                                      .adapt = plugin::guarded<ice::adapt>,
                                      .report = plugin::guarded<ice::report>};
  return &table;
}
