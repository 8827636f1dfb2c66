#include "davit/telemetry/log.hpp"

#include <algorithm>

namespace davit::telemetry {

Log::Log(const Track& track, double window_s) : track_(track), window_s_(window_s) {
  constexpr double wanted_accuracy_mps = 0.1;
  if (!track.reports_velocity()) {
    window_s_ = std::max(window_s_, track.resolution_m() / wanted_accuracy_mps);
  }
}

double Log::speed_mps(double t) const {
  const auto [from_s, to_s] = window_around(t, window_s_, track_.first_s(), track_.last_s());
  return length(track_.travel(from_s, to_s)) / (to_s - from_s);
}

std::vector<Span> Log::above(double limit_mps, double end_s) const {
  constexpr double step_s = 0.1;
  // A ship that holds the limit exactly must not be over it through millimetres of rounding.
  constexpr double rounding_mps = 0.002;
  const long steps = std::lround((std::min(end_s, track_.last_s()) - track_.first_s()) / step_s);
  std::vector<Span> stretches;
  bool was_above = false;
  for (long i = 0; i < steps; ++i) {
    const double t = track_.first_s() + static_cast<double>(i) * step_s;
    const bool is_above = speed_mps(t + step_s / 2) > limit_mps + rounding_mps;
    if (is_above && !was_above) stretches.push_back({t, t});
    if (is_above) stretches.back().to_s = t + step_s;
    was_above = is_above;
  }
  return stretches;
}

}  // namespace davit::telemetry
