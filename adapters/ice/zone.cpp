#include "zone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clipper.hpp>

namespace davit::ice {
namespace {

using telemetry::Entity;
using telemetry::Point;

constexpr double step_s = 1;

/// How much of the launch zone the floes cover. A floe exists from its first state on.
class Cover {
 public:
  explicit Cover(const telemetry::Scene& scene)
      : zone_(*scene.tracked(fb::Role::launch_zone).front()) {
    for (const Entity* floe : scene.tracked(fb::Role::floe)) {
      floes_.push_back(
          {floe, telemetry::outer_radius(floe->shape) + telemetry::outer_radius(zone_.shape)});
    }
  }

  /// When the zone and some ice are both first known.
  double first_s() const {
    const auto known_from = [](const Floe& floe) { return floe.entity->track.first_s(); };
    const double ice_s = known_from(std::ranges::min(floes_, {}, known_from));
    return zone_.track.is_fixed() ? ice_s : std::max(ice_s, zone_.track.first_s());
  }

  double tenths(double t) const {
    const Point origin = zone_.track.at(t).position;
    ClipperLib::Paths ice;
    for (const auto& [floe, reach_m] : floes_) {
      if (t >= floe->track.first_s() &&
          telemetry::length(floe->track.at(t).position - origin) <= reach_m) {
        ice.push_back(path(*floe, t, origin));
      }
    }
    if (ice.empty()) return 0;

    const ClipperLib::Path zone = path(zone_, t, origin);
    ClipperLib::Clipper clipper;
    clipper.AddPath(zone, ClipperLib::ptSubject, true);
    clipper.AddPaths(ice, ClipperLib::ptClip, true);
    ClipperLib::Paths covered;
    clipper.Execute(ClipperLib::ctIntersection, covered, ClipperLib::pftNonZero);
    double area = 0;
    for (const ClipperLib::Path& part : covered) area += ClipperLib::Area(part);
    return std::clamp(10 * area / ClipperLib::Area(zone), 0.0, 10.0);
  }

 private:
  struct Floe {
    const Entity* entity;
    double reach_m;
  };

  static ClipperLib::Path path(const Entity& entity, double t, Point origin) {
    constexpr double units_per_m = 1e4;
    const telemetry::Pose pose = entity.track.at(t);
    telemetry::Outline placed;
    telemetry::place(entity.shape, pose.position - origin, pose.heading_deg.value_or(0), placed);
    ClipperLib::Path corners;
    for (const Point p : placed) {
      corners.emplace_back(std::llround(p.real() * units_per_m),
                           std::llround(p.imag() * units_per_m));
    }
    // Floes wound opposite ways would cancel where they overlap.
    if (!ClipperLib::Orientation(corners)) ClipperLib::ReversePath(corners);
    return corners;
  }

  const Entity& zone_;
  std::vector<Floe> floes_;
};

bool has_area(const Entity& entity) {
  double twice_area = 0;
  Point from = entity.shape.back();
  for (const Point to : entity.shape)
    twice_area += (std::conj(std::exchange(from, to)) * to).imag();
  return std::abs(twice_area) > 1e-4;
}

}  // namespace

std::string zone_problem(const telemetry::Scene& scene) {
  const std::vector<const Entity*> zones = scene.tracked(fb::Role::launch_zone);
  if (zones.empty()) return "no launch_zone has a position";
  if (zones.size() > 1) return "there is more than one launch_zone";
  std::vector<const Entity*> shapes = scene.tracked(fb::Role::floe);
  if (shapes.empty()) return "no floe has a position";
  shapes.push_back(zones.front());
  for (const Entity* entity : shapes) {
    if (!has_area(*entity)) {
      return fmt::format("\"{}\" has neither an outline nor a length_m and beam_m", entity->id);
    }
  }
  return {};
}

ZoneHistory follow_zone(const telemetry::Scene& scene, double clear_tenths) {
  // Edges that lie along each other leave slivers when their corners are rounded.
  constexpr double sliver_tenths = 1e-4;
  const Cover cover(scene);
  const auto is_clear = [&](double tenths) { return tenths <= clear_tenths + sliver_tenths; };

  ZoneHistory history;
  const auto end_clear_stretch = [&](double from_s, double to_s) {
    if (to_s > from_s) history.clear.push_back({from_s, to_s});
  };
  const auto note = [&](double t, double tenths) {
    history.peak_tenths = std::max(history.peak_tenths, tenths);
    const double shown = std::round(tenths * 100) / 100;
    if (history.tenths.empty() || history.tenths.back().second != shown) {
      history.tenths.emplace_back(t, shown);
    }
  };

  const double first_s = cover.first_s();
  double t = first_s;
  double tenths = history.mean_tenths = cover.tenths(t);
  double since_s = t;
  double tenth_seconds = 0;
  note(t, tenths);
  while (t < scene.end_s) {
    const double next_s = std::min(std::floor(t) + step_s, scene.end_s);
    const double next_tenths = cover.tenths(next_s);
    if (is_clear(next_tenths) != is_clear(tenths)) {
      double change_s = t;
      for (int halving = 1; halving <= 7; ++halving) {
        const double probe_s = change_s + std::ldexp(next_s - t, -halving);
        if (is_clear(cover.tenths(probe_s)) == is_clear(tenths)) change_s = probe_s;
      }
      if (is_clear(tenths)) end_clear_stretch(since_s, change_s);
      since_s = change_s;
    }
    tenth_seconds += (tenths + next_tenths) / 2 * (next_s - t);
    t = next_s;
    tenths = next_tenths;
    note(t, tenths);
  }
  if (is_clear(tenths)) end_clear_stretch(since_s, t);
  if (t > first_s) history.mean_tenths = tenth_seconds / (t - first_s);
  return history;
}

}  // namespace davit::ice
