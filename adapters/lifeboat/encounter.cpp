#include "encounter.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace davit::lifeboat {
namespace {

constexpr double forever = std::numeric_limits<double>::infinity();

Span lifetime(const telemetry::Track& track) {
  return track.is_fixed() ? Span{-forever, forever} : Span{track.first_s(), track.last_s()};
}

/// How far a hull's edge may be from where it is drawn, if nobody said which way it points.
double swing_m(const Entity& entity) {
  return telemetry::outer_radius(entity.shape) - telemetry::inner_radius(entity.shape);
}

void place(const Entity& entity, double t, telemetry::Outline& placed) {
  const telemetry::Pose pose = entity.track.at(t);
  telemetry::place(entity.shape, pose.position, pose.heading_deg.value_or(0), placed);
}

}  // namespace

std::vector<double> grid(Span span) {
  constexpr double rounding = 1e-6;
  std::vector<double> times;
  const long last = std::lround(std::floor(span.to_s / step_s + rounding));
  for (long i = std::lround(std::ceil(span.from_s / step_s - rounding)); i <= last; ++i) {
    // Dividing gives 0.3 where multiplying would give 0.30000000000000004.
    times.push_back(static_cast<double>(i) / std::round(1 / step_s));
  }
  return times;
}

Encounter::Encounter(const Exercise& exercise, const Entity& other)
    : exercise_(exercise),
      other_(other),
      reach_m_(telemetry::outer_radius(exercise.boat.shape) + telemetry::outer_radius(other.shape)),
      boat_swing_m_(swing_m(exercise.boat)),
      other_swing_m_(swing_m(other)) {
  const Entity& boat = exercise.boat;
  const Span ours = lifetime(boat.track);
  const Span theirs = lifetime(other.track);
  shared_ = {std::max(ours.from_s, theirs.from_s), std::min(ours.to_s, theirs.to_s)};

  const double boat_step_m = boat.track.resolution_m();
  const double other_step_m = other.track.resolution_m();
  rounding_m_ = std::max(boat_step_m, other_step_m);
  const double travel_doubt_m = (boat.track.reports_velocity() ? 0 : boat_step_m) +
                                (other.track.reports_velocity() ? 0 : other_step_m);
  speed_doubt_mps_ = travel_doubt_m * std::numbers::sqrt2 / exercise.method.speed_window_s;
}

bool Encounter::known(double t) const {
  const double hole_s = exercise_.method.hole_s;
  return exercise_.boat.track.covers(t, hole_s) && other_.track.covers(t, hole_s);
}

double Encounter::gap_m(double t) const {
  place(exercise_.boat, t, boat_placed_);
  place(other_, t, other_placed_);
  return telemetry::gap(boat_placed_, other_placed_);
}

double Encounter::gap_doubt_m(double t) const {
  return rounding_m_ + (has_heading(exercise_.boat, t) ? 0 : boat_swing_m_) +
         (has_heading(other_, t) ? 0 : other_swing_m_);
}

bool Encounter::touching(double t) const {
  constexpr double hair_m = 1e-7;
  const telemetry::Point apart = exercise_.boat.track.at(t).position - other_.track.at(t).position;
  return telemetry::length(apart) <= reach_m_ + hair_m && gap_m(t) <= hair_m;
}

double Encounter::speed_mps(double t) const {
  const auto [from_s, to_s] =
      telemetry::window_around(t, exercise_.method.speed_window_s, shared_.from_s, shared_.to_s);
  if (to_s <= from_s) return forever;
  return telemetry::length(exercise_.boat.track.travel(from_s, to_s) -
                           other_.track.travel(from_s, to_s)) /
         (to_s - from_s);
}

}  // namespace davit::lifeboat
