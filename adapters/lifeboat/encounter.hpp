#pragma once

#include <optional>
#include <vector>

#include "davit/telemetry/scene.hpp"
#include "rubric.hpp"

namespace davit::lifeboat {

using telemetry::Entity;
using telemetry::Scene;
using telemetry::Span;

/// Everything is measured on this grid, whatever rate the simulator sent at.
constexpr double step_s = 0.1;

/// The times of the grid that lie in a span.
std::vector<double> grid(Span span);

inline bool has_heading(const Entity& entity, double t) {
  return entity.track.at(t).heading_deg.has_value();
}

/// An exercise with a boat that can be followed.
struct Exercise {
  const Scene& scene;
  const Method& method;
  const Entity& boat;

  /// Null unless `id` is another entity that has a track.
  const Entity* target_of(std::string_view id) const {
    const Entity* target = scene.find(id);
    return target != nullptr && target != &boat && !target->track.empty() ? target : nullptr;
  }
};

/// The boat in relation to one other entity, which must have a track.
class Encounter {
 public:
  Encounter(const Exercise& exercise, const Entity& other);

  const Exercise& exercise() const { return exercise_; }
  const Entity& other() const { return other_; }

  /// Whether both tracks have data at `t`.
  bool known(double t) const;

  /// Hull to hull.
  double gap_m(double t) const;

  /// Whether the hulls overlap; quicker than `gap_m` when they are far apart.
  bool touching(double t) const;

  /// Relative to the other, averaged as a vector so that surging in waves cancels out.
  double speed_mps(double t) const;

  /// How far a gap may be out, through rounded positions or a hull with no heading then.
  double gap_doubt_m(double t) const;
  double speed_doubt_mps() const { return speed_doubt_mps_; }

 private:
  Exercise exercise_;
  const Entity& other_;
  Span shared_;
  double reach_m_;
  double boat_swing_m_;
  double other_swing_m_;
  double rounding_m_;
  double speed_doubt_mps_;
  mutable telemetry::Outline boat_placed_;
  mutable telemetry::Outline other_placed_;
};

}  // namespace davit::lifeboat
