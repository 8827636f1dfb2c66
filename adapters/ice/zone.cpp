#include "zone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clipper.hpp>
#include <set>
#include <variant>

#include "davit/error.hpp"

namespace davit::ice {
namespace {

using telemetry::Entity;
using telemetry::Point;

constexpr double step_s = 1;

/// How much of the launch zone the floes cover. A floe exists from its first state on.
class Cover {
 public:
  Cover(const telemetry::Scene& scene, const IceTypes& types)
      : zone_(*scene.tracked(fb::Role::launch_zone).front()) {
    for (const Entity* floe : scene.tracked(fb::Role::floe)) {
      floes_.push_back({floe,
                        telemetry::outer_radius(floe->shape) + telemetry::outer_radius(zone_.shape),
                        types.empty() ? 0 : types.at(floe->id)});
      types_.insert(floes_.back().type);
    }
  }

  /// When the zone and some ice are both first known.
  double first_s() const {
    const auto known_from = [](const Floe& floe) { return floe.entity->track.first_s(); };
    const double ice_s = known_from(std::ranges::min(floes_, {}, known_from));
    return zone_.track.is_fixed() ? ice_s : std::max(ice_s, zone_.track.first_s());
  }

  /// Where floes overlap, the more severe type counts.
  Reading read(double t) const {
    Reading reading{t, 0, {}};
    for (const IceType type : types_) {
      const double covered = tenths(t, type);
      reading.by_type[type] = covered - std::exchange(reading.tenths, covered);
    }
    return reading;
  }

  double tenths(double t, IceType mildest = 0) const {
    const Point origin = zone_.track.at(t).position;
    ClipperLib::Paths ice;
    for (const auto& [floe, reach_m, type] : floes_) {
      if (type >= mildest && t >= floe->track.first_s() &&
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
    IceType type;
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
  std::set<IceType, std::greater<>> types_;
};

bool has_area(const Entity& entity) {
  double twice_area = 0;
  Point from = entity.shape.back();
  for (const Point to : entity.shape)
    twice_area += (std::conj(std::exchange(from, to)) * to).imag();
  return std::abs(twice_area) > 1e-4;
}

std::string geometry_problem(const telemetry::Scene& scene) {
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

ZoneHistory follow_floes(const telemetry::Scene& scene, double clear_tenths,
                         const IceTypes& types) {
  // Edges that lie along each other leave slivers when their corners are rounded.
  constexpr double sliver_tenths = 1e-4;
  const Cover cover(scene, types);
  const auto is_clear = [&](double tenths) { return tenths <= clear_tenths + sliver_tenths; };

  ZoneHistory history;
  const auto end_clear_stretch = [&](double from_s, double to_s) {
    if (to_s > from_s) history.clear.push_back({from_s, to_s});
  };
  const double first_s = cover.first_s();
  double t = first_s;
  double tenths = history.mean_tenths = history.readings.emplace_back(cover.read(t)).tenths;
  double since_s = t;
  double tenth_seconds = 0;
  while (t < scene.end_s) {
    const double next_s = std::min(std::floor(t) + step_s, scene.end_s);
    const double next_tenths = history.readings.emplace_back(cover.read(next_s)).tenths;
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
  }
  if (is_clear(tenths)) end_clear_stretch(since_s, t);
  if (t > first_s) history.mean_tenths = tenth_seconds / (t - first_s);
  return history;
}

std::vector<Reading> observed_readings(const telemetry::Scene& scene, const IceTypes& types) {
  constexpr std::size_t max_types = 64;
  constexpr IceType open_water = 0;
  std::vector<Reading> readings;
  // A known type is one however it is spelt. Any other goes by its name.
  using Kind = std::variant<IceType, std::string_view>;
  std::map<std::string_view, Kind> kinds;
  std::map<Kind, const fb::IceCover*> latest;
  for (const fb::IceCover* cover : scene.all<fb::IceCover>()) {
    const std::string_view name = wire::text(cover->ice_type());
    const auto [entry, is_new] = kinds.try_emplace(name, name);
    if (kinds.size() > max_types) throw Error("ice_cover has more than {} ice types", max_types);
    if (const auto type = is_new ? ice_type_named(name) : std::nullopt) entry->second = *type;
    if (entry->second != Kind(open_water)) latest[entry->second] = cover;
    double total = 0;
    Tenths now{};
    for (const auto& [kind, held] : latest) {
      total += *held->tenths();
      if (!types.empty()) now[types.at(wire::text(held->ice_type()))] += *held->tenths();
    }
    for (double& tenths : now) tenths *= 10 / std::max(total, 10.0);
    if (!readings.empty() && readings.back().t == *cover->t()) readings.pop_back();
    readings.push_back({*cover->t(), std::min(total, 10.0), now});
  }
  return readings;
}

ZoneHistory follow_observations(const telemetry::Scene& scene, double clear_tenths,
                                const IceTypes& types) {
  ZoneHistory history{.readings = observed_readings(scene, types)};
  const std::vector<Reading>& readings = history.readings;
  double tenth_seconds = 0;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const telemetry::Span held{readings[i].t,
                               i + 1 < readings.size() ? readings[i + 1].t : scene.end_s};
    tenth_seconds += readings[i].tenths * held.seconds();
    if (readings[i].tenths > clear_tenths || held.seconds() <= 0) continue;
    if (history.clear.empty() || history.clear.back().to_s < held.from_s)
      history.clear.push_back(held);
    history.clear.back().to_s = held.to_s;
  }
  const double seconds = scene.end_s - readings.front().t;
  history.mean_tenths = seconds > 0 ? tenth_seconds / seconds : readings.front().tenths;
  return history;
}

}  // namespace

bool is_observed(const telemetry::Scene& scene) {
  return !scene.all<fb::IceCover>().empty() && !geometry_problem(scene).empty();
}

std::string zone_problem(const telemetry::Scene& scene) {
  return is_observed(scene) ? "" : geometry_problem(scene);
}

ZoneHistory follow_zone(const telemetry::Scene& scene, double clear_tenths, const IceTypes& types) {
  return (is_observed(scene) ? follow_observations : follow_floes)(scene, clear_tenths, types);
}

}  // namespace davit::ice
