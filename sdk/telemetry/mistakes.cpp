#include "davit/telemetry/mistakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "davit/telemetry/geometry.hpp"

namespace davit::telemetry {
namespace {

constexpr double radian_deg = 180 / std::numbers::pi;
/// Less than this is noise, or waves.
constexpr double enough_way_m = 10;

/// A few seconds of one entity's motion.
struct Leg {
  double seconds;
  Point moved;
  std::optional<Point> velocity;
  std::optional<double> heading_deg;
};

struct Motion {
  fb::Role role = fb::Role::other;
  std::vector<Leg> legs;
  /// Where the leg in progress began, and the sum of the velocities since.
  const fb::State* from = nullptr;
  Point velocities;
  double velocity_count = 0;

  void add(const fb::State& state) {
    if (state.north_mps()) {
      velocities += Point(*state.north_mps(), *state.east_mps());
      ++velocity_count;
    }
    const double seconds = from != nullptr ? *state.t() - *from->t() : 0;
    if (from != nullptr && seconds < 3) return;
    if (from != nullptr) {
      const Point moved =
          state.north_m() && from->north_m()
              ? Point(*state.north_m() - *from->north_m(), *state.east_m() - *from->east_m())
              : LocalFrame(*from->lat_deg(), *from->lon_deg())(*state.lat_deg(), *state.lon_deg());
      legs.push_back(
          {seconds, moved,
           velocity_count > 0 ? std::optional(velocities / velocity_count) : std::nullopt,
           from->heading_deg()});
    }
    from = &state;
    velocities = {};
    velocity_count = 0;
  }
};

using Reading = std::function<std::optional<Point>(const Leg&)>;
using Mend = std::function<Point(Point)>;

/// The mean cosine between the way that was made and a direction, from -1 to 1.
std::optional<double> agreement(const Motion& motion, const Reading& direction, const Mend& mend) {
  double along_m = 0;
  double way_m = 0;
  for (const Leg& leg : motion.legs) {
    const std::optional<Point> said = direction(leg);
    if (!said || *said == Point()) continue;
    const Point moved = mend(leg.moved);
    along_m += (moved * std::conj(*said)).real() / length(*said);
    way_m += length(moved);
  }
  return way_m >= enough_way_m ? std::optional(along_m / way_m) : std::nullopt;
}

bool is_clearly_better(std::optional<double> fit, std::optional<double> as_sent) {
  return fit && as_sent && *fit > 0.8 && *as_sent < 0.75 && *fit > *as_sent + 0.2;
}

Point as_it_is(Point moved) { return moved; }

/// `what` names the direction that the positions are compared with.
std::optional<Mistake> mirrored(const Motion& motion, const Reading& direction,
                                std::string_view what) {
  const std::optional<double> as_sent = agreement(motion, direction, as_it_is);
  const bool in_degrees = !motion.from->north_m();
  // A degree of longitude is shorter by the cosine of whichever was taken for the latitude.
  const auto shrinking = [&](std::optional<double> degrees) {
    return in_degrees ? std::max(0.01, std::abs(along(*degrees).real())) : 1;
  };
  const Mend swap = [&](Point p) {
    return Point(p.imag() / shrinking(motion.from->lat_deg()),
                 p.real() * shrinking(motion.from->lon_deg()));
  };
  const std::array<std::pair<Mend, Mistake>, 4> slips{
      {{swap, in_degrees
                  ? Mistake{"swapped_lat_lon", "", "latitude and longitude are swapped"}
                  : Mistake{"swapped_axes", "",
                            "north and east are swapped, or angles run anticlockwise from east"}},
       {[](Point p) { return std::conj(p); },
        {"flipped_axis", "", "east has the wrong sign, or angles run anticlockwise"}},
       {[](Point p) { return -std::conj(p); }, {"flipped_axis", "", "north has the wrong sign"}},
       {[](Point p) { return -p; },
        {"flipped_axis", "", "both axes have the wrong sign, or it went astern throughout"}}}};
  const auto fit = [&](const auto& slip) { return agreement(motion, direction, slip.first); };
  const auto* best = std::ranges::max_element(slips, {}, fit);
  if (!is_clearly_better(fit(*best), as_sent)) return std::nullopt;
  return Mistake{best->second.mistake, "",
                 fmt::format("It does not move the way its {} points, but would if {}", what,
                             best->second.advice)};
}

std::optional<Mistake> in_radians(const Motion& motion) {
  const auto is_small = [](const Leg& leg) {
    return std::abs(leg.heading_deg.value_or(0)) <= 2 * std::numbers::pi + 0.01;
  };
  const auto fit = [&](double scale) {
    return agreement(
        motion,
        [&](const Leg& leg) {
          return leg.heading_deg ? std::optional(along(*leg.heading_deg * scale)) : std::nullopt;
        },
        as_it_is);
  };
  if (!std::ranges::all_of(motion.legs, is_small) || !fit(1) ||
      *fit(radian_deg) < std::max(0.7, *fit(1) + 0.03))
    return std::nullopt;
  return Mistake{"radians", "",
                 "heading_deg stays under 6.3, and fits its track as radians. Multiply by 57.296"};
}

/// With a height sent as one of the axes, the track is a line however the ship turns.
std::optional<Mistake> flattened(const Motion& motion) {
  Point moved;
  Point pointed;
  for (const Leg& leg : motion.legs) {
    if (!leg.heading_deg) continue;
    const Point bow = along(*leg.heading_deg) * length(leg.moved);
    moved += Point(std::abs(leg.moved.real()), std::abs(leg.moved.imag()));
    pointed += Point(std::abs(bow.real()), std::abs(bow.imag()));
  }
  const bool lacks_north = moved.real() < moved.imag();
  const auto lesser = [&](Point p) { return lacks_north ? p.real() : p.imag(); };
  if (length(moved) < 5 * enough_way_m || lesser(moved) > 0.1 * length(moved) ||
      lesser(pointed) < 0.45 * length(moved))
    return std::nullopt;
  return Mistake{"vertical_axis", "",
                 fmt::format("It hardly moves {0}, although it heads that way. Is the height being "
                             "sent as {0}? In Unity, north is z and east is x",
                             lacks_north ? "north" : "east")};
}

std::optional<Mistake> in_other_units(const Motion& motion) {
  double said_m = 0;
  double moved_m = 0;
  double all_m = 0;
  double seconds = 0;
  for (const Leg& leg : motion.legs) {
    all_m += length(leg.moved);
    seconds += leg.seconds;
    if (!leg.velocity) continue;
    said_m += length(*leg.velocity) * leg.seconds;
    moved_m += length(leg.moved);
  }
  constexpr double fastest_mps = 40;
  if (said_m == 0 && all_m > fastest_mps * seconds) {
    return Mistake{
        "too_fast", "",
        fmt::format("Its positions make {:.0f} kn. Are they in metres, and is t in seconds?",
                    all_m / seconds / knot_mps)};
  }
  const double ratio = said_m / moved_m;
  if (std::max(said_m, moved_m) < enough_way_m || said_m == 0 || (ratio > 0.7 && ratio < 1.4))
    return std::nullopt;
  constexpr std::array<std::pair<double, std::string_view>, 7> causes{
      {{1 / knot_mps, "the velocity is in knots"},
       {3.6, "the velocity is in km/h"},
       {1 / 0.3048, "the velocity is in feet a second"},
       {0.3048, "the positions are in feet"},
       {0.01, "the positions are in centimetres"},
       {1000, "t is in milliseconds"},
       {knot_mps, "the velocity was converted from knots twice"}}};
  const auto miss = [&](const auto& cause) { return std::abs(std::log(ratio / cause.first)); };
  const auto* nearest = std::ranges::min_element(causes, {}, miss);
  const bool is_known = miss(*nearest) < 0.12;
  return Mistake{
      is_known && nearest == causes.begin() ? "knots" : "units", "",
      fmt::format(
          "Its velocity is {:.3g} times what its positions make{}. Send metres, seconds and m/s",
          ratio, is_known ? fmt::format(", as when {}", nearest->second) : "")};
}

std::vector<Mistake> mistakes_in(const Motion& motion) {
  std::optional<Mistake> direction = mirrored(motion, &Leg::velocity, "velocity");
  // What drifts may point any way.
  if (!direction && motion.role == fb::Role::own_ship) {
    direction = in_radians(motion);
    if (!direction)
      direction = mirrored(
          motion,
          [](const Leg& leg) {
            return leg.heading_deg ? std::optional(along(*leg.heading_deg)) : std::nullopt;
          },
          "heading");
  }
  const std::optional<Mistake> flat =
      motion.role == fb::Role::own_ship && !direction ? flattened(motion) : std::nullopt;
  // A wrong axis shortens the track, which would look like a unit too.
  const bool is_distorted = flat || (direction && direction->mistake == "swapped_lat_lon");
  std::vector<Mistake> found;
  for (const auto& mistake :
       {direction, flat, is_distorted ? std::nullopt : in_other_units(motion)}) {
    if (mistake) found.push_back(*mistake);
  }
  return found;
}

}  // namespace

std::vector<Mistake> likely_mistakes(wire::Words exercise) {
  std::map<std::string_view, Motion> motions;
  double wind_mps = 0;
  double lever = 0;
  for (const wire::Record record : wire::Each{exercise}) {
    const fb::Message& message = record.message();
    if (const auto* state = message.body_as_State()) {
      motions[wire::text(state->id())].add(*state);
    } else if (const auto* entity = message.body_as_Entity()) {
      motions[wire::text(entity->id())].role = *entity->role();
    } else if (const auto* weather = message.body_as_Environment()) {
      wind_mps = std::max(wind_mps, weather->wind_mps().value_or(0));
    } else if (const auto* c = message.body_as_Controls()) {
      for (const auto value : {c->throttle(), c->bow_thruster(), c->stern_thruster()})
        lever = std::max(lever, std::abs(value.value_or(0)));
    }
  }

  std::vector<Mistake> found;
  std::set<std::string> told;
  // One slip usually affects every entity, and own ship shows it best.
  for (const bool is_own : {true, false}) {
    for (const auto& [id, motion] : motions) {
      if (motion.legs.empty() || (motion.role == fb::Role::own_ship) != is_own) continue;
      for (const Mistake& m : mistakes_in(motion)) {
        if (told.insert(m.mistake).second) found.push_back({m.mistake, std::string(id), m.advice});
      }
    }
  }
  constexpr double hurricane_mps = 33;
  if (wind_mps > hurricane_mps)
    found.push_back(
        {"wind", "",
         fmt::format("wind_mps reaches {:.0f}, a hurricane. Is it in knots or km/h?", wind_mps)});
  if (lever > 1.5)
    found.push_back(
        {"percent", "",
         fmt::format("A throttle or thruster reaches {:.0f}, where they run from -1 to 1", lever)});
  return found;
}

}  // namespace davit::telemetry
