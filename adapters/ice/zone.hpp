#pragma once

#include <string>
#include <utility>
#include <vector>

#include "davit/telemetry/scene.hpp"

namespace davit::ice {

struct ZoneHistory {
  std::vector<telemetry::Span> clear;
  double mean_tenths = 0;
  double peak_tenths = 0;
  /// Time and concentration, once a second, where it has changed.
  std::vector<std::pair<double, double>> tenths;
};

/// Why the zone cannot be measured; empty if it can. A zone that nobody saw is never "clear".
std::string zone_problem(const telemetry::Scene& scene);

/// Needs a scene with no such problem.
ZoneHistory follow_zone(const telemetry::Scene& scene, double clear_tenths);

}  // namespace davit::ice
