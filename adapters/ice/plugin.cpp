// The ice adapter: the launch zone, the speed limit, and the run's FRAM instantiation.

#include "davit/plugin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "activities.hpp"
#include "davit/error.hpp"
#include "davit/telemetry/chart.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/telemetry/log.hpp"
#include "risk.hpp"

namespace davit::ice {
namespace {

using plugin::none;
using plugin::Output;
using telemetry::Chart;
using telemetry::Scene;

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

void measure_zone(const Scene& scene, std::span<const fb::Message* const> messages,
                  const Rules& rules, Metrics& metrics, Chart& chart, const Output& out) {
  if (const std::string problem = zone_problem(scene); !problem.empty()) {
    // An activity log has no scene at all, and that is no fault.
    if (!scene.entities.empty()) out.warning("The launch zone was not measured: " + problem);
    return;
  }
  const Regime regime = regime_of(scene, messages, rules, out);
  const ZoneHistory zone = follow_zone(scene, rules.clear_tenths, regime.types);
  metrics["lttc_s"] = 0;
  if (!zone.clear.empty()) {
    const telemetry::Span longest = std::ranges::max(zone.clear, {}, &telemetry::Span::seconds);
    metrics["lttc_s"] = to_tenth(longest.seconds());
    metrics["lttc_from_s"] = to_tenth(longest.from_s);
  }
  metrics["clear_total_s"] = total_s(zone.clear);
  chart.add_stretches("clear", zone.clear);
  metrics["mean_concentration_tenths"] = zone.mean_tenths;
  metrics["peak_concentration_tenths"] =
      std::ranges::max(zone.readings, {}, &Reading::tenths).tenths;
  std::optional<double> last;
  for (const Reading& reading : zone.readings) {
    const double shown = std::round(reading.tenths * 100) / 100;
    if (std::exchange(last, shown) != shown) out.sample("concentration_tenths", reading.t, shown);
  }
  if (regime.ice_class != nullptr)
    measure_risk(*regime.ice_class, zone.readings, scene.end_s, metrics, out);
}

fram::Model load_model(std::string_view xfmv) { return fram::read_xfmv(model_file, xfmv); }

void adapt(const plugin::Input& in, const Output& out) {
  const std::vector<const fb::Message*> messages = in.messages(fb::GetMessage);
  const Scene scene = telemetry::build_scene(messages);
  const Rules rules = load_rules(in.file(rules_file), wire::text(scene.begin->scenario()));

  // What Davit can measure replaces what was reported under the same name.
  Metrics metrics = scene.reported_metrics();
  for (const char* name : {"lttc_s", "clear_total_s", "over_speed_s"}) metrics.emplace(name, none);
  metrics["duration_s"] = scene.end_s;
  Chart chart(scene);
  measure_zone(scene, messages, rules, metrics, chart, out);
  const telemetry::Track* ship = ship_track(scene);
  if (ship != nullptr) {
    const auto speeding = telemetry::Log(*ship, 1).above(rules.speed_limit_mps, scene.end_s);
    chart.add_stretches("speeding", speeding);
    metrics["over_speed_s"] = total_s(speeding);
    metrics["speed_limit_mps"] = rules.speed_limit_mps;
  } else if (!scene.entities.empty()) {
    out.warning("Speed was not measured: it needs the track of exactly one own_ship");
  }
  for (const auto& [name, value] : metrics) out.metric(name, value);

  const fram::Model& model = plugin::remembered<load_model>(in.file(model_file));
  instantiate(scene, ship, rules, model, out);
  chart.add_member("model", fram::to_json(model));
  out.summary(telemetry::chart_name, chart.json());
}

std::string needs_json(const Scene& scene) {
  const std::string zone = zone_problem(scene);
  const std::string ship =
      ship_track(scene) != nullptr ? "" : "the states of exactly one entity with the role own_ship";
  std::vector<std::string> needs;
  const auto add = [&](const std::string& measure, const std::string& lack) {
    const bool is_met = lack.empty() || scene.reported_metrics().contains(measure);
    needs.push_back(fmt::format(R"({{"task":null,"measure":"{}","lacks":[{}]}})", measure,
                                is_met ? "" : telemetry::quoted(lack)));
  };
  for (const char* measure : {"concentration_tenths", "lttc_s", "clear_total_s"}) {
    add(measure, zone.empty() ? "" : "one launch_zone and the floes, with shapes (" + zone + ')');
  }
  add("over_speed_s", ship);
  add("activities", instantiation::is_reported(scene) ? "" : ship);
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
constexpr std::array<const char*, 9> topics{"entity",      "state",     "controls",
                                            "environment", "contact",   "activity",
                                            "metric",      "ice_cover", nullptr};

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
