#pragma once

#include <optional>
#include <string>

#include "encounter.hpp"

namespace davit::lifeboat {

struct Angle {
  /// The mean, from 0 to 180.
  std::optional<double> degrees;
  /// There was too little wind for its direction to matter.
  bool calm = false;
  /// Otherwise, with no degrees: what the data lacks.
  std::string lacking;
};

Angle off_the_wind(const Exercise& exercise, Span span);

/// Either way round, so from 0 to 90.
Angle off_parallel(const Exercise& exercise, const Entity& target, Span span);

}  // namespace davit::lifeboat
