#include "chart.hpp"

#include <algorithm>

#include "davit/plugin.hpp"

namespace davit::lifeboat {

void chart_tasks(const Exercise& exercise, const std::vector<Assignment>& assignments,
                 telemetry::Chart& chart) {
  std::vector<telemetry::Chart::Sample> gaps;
  std::vector<telemetry::Chart::Sample> speeds;
  const auto add_break = [&](double t) {
    gaps.push_back({t, plugin::none});
    speeds.push_back({t, plugin::none});
  };
  for (const Assignment& assignment : assignments) {
    const Entity* target = exercise.target_of(assignment.target);
    if (target == nullptr) continue;
    const Encounter encounter(exercise, *target);
    const double from_s = assignment.span.from_s;
    const double to_s = std::min(assignment.span.to_s, exercise.scene.recovered_s(*target));
    for (int i = 0; from_s + i * chart.step_s() < to_s - step_s / 2; ++i) {
      const double t = from_s + i * chart.step_s();
      if (!encounter.known(t)) {
        add_break(t);
        continue;
      }
      gaps.push_back({t, encounter.gap_m(t)});
      speeds.push_back({t, encounter.speed_mps(t)});
    }
    if (to_s > from_s && to_s < exercise.scene.end_s) add_break(to_s - step_s / 4);
  }
  if (gaps.empty()) return;
  chart.add_series("gap_m", gaps, 0.02);
  chart.add_series("stop_speed_mps", speeds, 0.005);
}

}  // namespace davit::lifeboat
