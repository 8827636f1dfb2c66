#include "angles.hpp"

#include <algorithm>
#include <numeric>

namespace davit::lifeboat {
namespace {

std::optional<double> heading_deg(const Entity& entity, const Method& method, double t) {
  return entity.track.covers(t, method.hole_s) ? entity.track.at(t).heading_deg : std::nullopt;
}

std::vector<double> times_in(const Exercise& exercise, Span span) {
  return grid({std::clamp(exercise.boat.track.first_s(), span.from_s, span.to_s), span.to_s});
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// An angle is settled when at least half of its span has data.
bool enough(std::size_t with_data, std::size_t all) {
  return with_data > 0 && 2 * with_data >= all;
}

}  // namespace

Angle off_the_wind(const Exercise& exercise, Span span) {
  const std::vector<const fb::Environment*> reports = exercise.scene.all<fb::Environment>();
  auto next = reports.begin();
  std::optional<double> from_deg;
  std::optional<double> speed_mps;

  const std::vector<double> times = times_in(exercise, span);
  std::vector<double> angles;
  std::size_t calm = 0;
  std::size_t with_direction = 0;
  for (const double t : times) {
    for (; next != reports.end() && *(*next)->t() <= t; ++next) {
      if ((*next)->wind_from_deg()) from_deg = (*next)->wind_from_deg();
      if ((*next)->wind_mps()) speed_mps = (*next)->wind_mps();
    }
    with_direction += from_deg ? 1 : 0;
    const std::optional<double> heading = heading_deg(exercise.boat, exercise.method, t);
    if (speed_mps && *speed_mps < exercise.method.calm_mps) {
      ++calm;
    } else if (from_deg && heading) {
      angles.push_back(std::abs(telemetry::turn_deg(*from_deg, *heading)));
    }
  }
  if (enough(calm, times.size())) return {std::nullopt, true, {}};
  if (enough(angles.size() + calm, times.size())) return {mean(angles), false, {}};
  return {std::nullopt, false,
          enough(with_direction, times.size()) ? "no heading for the boat" : "no wind direction"};
}

Angle off_parallel(const Exercise& exercise, const Entity& target, Span span) {
  const std::vector<double> times = times_in(exercise, span);
  std::vector<double> angles;
  for (const double t : times) {
    const std::optional<double> ours = heading_deg(exercise.boat, exercise.method, t);
    const std::optional<double> theirs = heading_deg(target, exercise.method, t);
    if (ours && theirs) angles.push_back(std::abs(std::remainder(*ours - *theirs, 180.0)));
  }
  if (enough(angles.size(), times.size())) return {mean(angles), false, {}};
  return {std::nullopt, false, "no heading for the boat or the target"};
}

}  // namespace davit::lifeboat
