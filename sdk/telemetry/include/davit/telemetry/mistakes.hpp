#pragma once

#include <string>
#include <vector>

#include "davit/wire/records.hpp"

namespace davit::telemetry {

/// A slip in wiring up a simulator that valid messages can hide.
struct Mistake {
  /// knots, units, radians, swapped_axes, swapped_lat_lon, flipped_axis, vertical_axis, too_fast,
  /// wind or percent.
  std::string mistake;
  /// Empty if it is no one entity's.
  std::string entity;
  /// The evidence, and what to do.
  std::string advice;
};

/// Compares what each entity says of its speed and heading with how its position moves. `exercise`
/// must have been screened. Something that hardly moves can show nothing.
std::vector<Mistake> likely_mistakes(wire::Words exercise);

}  // namespace davit::telemetry
