#include "activities.hpp"

#include <fmt/core.h>

#include "davit/telemetry/log.hpp"

namespace davit::ice {

std::vector<fram::Activity> reported_activities(const telemetry::Scene& scene,
                                                const fram::Model& model) {
  const auto id_of = [&](const flatbuffers::String* given) {
    const fram::Function* function = model.find(wire::text(given));
    return function != nullptr ? function->id : given->str();
  };
  std::vector<fram::Activity> activities;
  for (const fb::Activity* a : scene.all<fb::Activity>()) {
    activities.push_back({*a->t(),
                          {id_of(a->from()), id_of(a->to()), fb::EnumNameAspect(*a->aspect())[0]},
                          std::string(wire::text(a->output()))});
  }
  return activities;
}

std::vector<fram::Activity> derived_activities(const telemetry::Track& ship, double end_s,
                                               const Rules& rules) {
  // As in Table 1, assessing comes 2 s after looking, and acting 2 s after that.
  constexpr double stage_s = 2;
  const telemetry::Log log(ship, 5);
  std::vector<fram::Activity> activities;
  const auto feed = [&](double t, const char* from, const char* to, std::string output = {}) {
    activities.push_back({t, {from, to, 'I'}, std::move(output)});
  };

  // Changes count from the last one noted, so that a slow turn is noted in the end.
  double noted_mps = log.speed_mps(0);
  std::optional<double> noted_deg = ship.at(0).heading_deg;
  bool acted = false;
  for (int cycle = 0; cycle * rules.cycle_s + 2 * stage_s <= std::min(end_s, ship.last_s());
       ++cycle) {
    const double t = cycle * rules.cycle_s;
    feed(t, "f1", "f4");
    feed(t, "f2", "f4");
    if (acted) feed(t, "f3", "f4");
    feed(t + stage_s, "f4", "f5");
    const double now_s = t + 2 * stage_s;
    feed(now_s, "f5", "f1");
    feed(now_s, "f5", "f2");

    const double speed_mps = log.speed_mps(now_s);
    const std::optional<double> heading_deg = ship.at(now_s).heading_deg;
    if (!noted_deg) noted_deg = heading_deg;
    acted = std::abs(speed_mps - noted_mps) >= rules.speed_change_mps ||
            (heading_deg &&
             std::abs(telemetry::turn_deg(*noted_deg, *heading_deg)) >= rules.heading_change_deg);
    if (!acted) continue;
    feed(now_s, "f5", "f3", fmt::format("{:.1f} kn", speed_mps / telemetry::knot_mps));
    noted_mps = speed_mps;
    noted_deg = heading_deg;
  }
  return activities;
}

void label_as_derived(fram::Profile& profile) {
  for (fram::Usage& usage : profile.couplings) {
    const bool is_change = usage.coupling.from == "f3" || usage.coupling.to == "f3";
    usage.label = is_change ? "changed speed or heading" : "completed a cycle of the clock";
  }
}

}  // namespace davit::ice
