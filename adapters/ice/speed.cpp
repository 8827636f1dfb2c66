#include "speed.hpp"

#include <algorithm>

namespace davit::ice {

Log::Log(const telemetry::Track& track, double window_s) : track_(track), window_s_(window_s) {
  constexpr double wanted_accuracy_mps = 0.1;
  if (!track.reports_velocity()) {
    window_s_ = std::max(window_s_, track.resolution_m() / wanted_accuracy_mps);
  }
}

double Log::speed_mps(double t) const {
  const auto [from_s, to_s] =
      telemetry::window_around(t, window_s_, track_.first_s(), track_.last_s());
  return telemetry::length(track_.travel(from_s, to_s)) / (to_s - from_s);
}

double Log::seconds_above(double limit_mps, double end_s) const {
  constexpr double step_s = 0.1;
  // A ship that holds the limit exactly must not be over it through millimetres of rounding.
  constexpr double rounding_mps = 0.002;
  const long steps = std::lround((std::min(end_s, track_.last_s()) - track_.first_s()) / step_s);
  long above = 0;
  for (long i = 0; i < steps; ++i) {
    const double t = track_.first_s() + (static_cast<double>(i) + 0.5) * step_s;
    above += speed_mps(t) > limit_mps + rounding_mps ? 1 : 0;
  }
  return static_cast<double>(above) / std::round(1 / step_s);
}

}  // namespace davit::ice
