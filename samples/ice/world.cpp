#include "world.hpp"

namespace sample {
namespace {

// The part of the pack that is simulated.
constexpr double north_edge_m = 190;
constexpr double south_edge_m = -70;
constexpr double west_edge_m = -95;

/// How fast two things that overlap are pushed apart, for each metre.
constexpr double stiffness = 1.2;

/// From the nearest point of a hull's centre line to `point`.
Vector from_keel(const Body& ship, Vector point) {
  const Vector ahead = towards(ship.heading);
  const double along_m =
      within(dot(point - ship.position, ahead), (ship_length_m - ship_beam_m) / 2);
  return point - ship.position - along_m * ahead;
}

}  // namespace

World::World(Random& random, double tenths, double drift_mps)
    : random_(random), cover_(tenths / 10), drift_(drift_mps * towards(174 * degree)) {
  ship_.position = {random.between(10, 50), random.between(-85, -70)};
  ship_.heading = random.between(0, 40) * degree;
  ship_.velocity = drift_;
  replenish(south_edge_m, north_edge_m, 2000);
}

void World::replenish(double south_m, double north_m, int tries) {
  double lacking_m2 = cover_ * (north_edge_m - south_edge_m) * (unit_side_m - west_edge_m);
  for (const Floe& floe : floes_) lacking_m2 -= 2.6 * floe.radius_m * floe.radius_m;

  for (; lacking_m2 > 0 && tries > 0; --tries) {
    const double radius_m = random_.between(5, 13);
    const Vector position{random_.between(south_m, north_m),
                          random_.between(west_edge_m, unit_side_m - radius_m)};
    const auto crowds = [&](const Floe& other) {
      return size(other.body.position - position) < 0.8 * (other.radius_m + radius_m);
    };
    if (size(from_keel(ship_, position)) < radius_m + ship_beam_m / 2 ||
        std::ranges::any_of(floes_, crowds)) {
      continue;
    }
    Floe& floe = floes_.emplace_back("floe-" + std::to_string(++floes_made_),
                                     Body{position, drift_, random_.between(0, 2 * pi)}, radius_m);
    constexpr int corners = 8;
    for (int i = 0; i < corners; ++i) {
      const Vector corner = radius_m * random_.between(0.88, 1) * towards(2 * pi * i / corners);
      floe.outline.push_back({corner.real(), corner.imag()});
    }
    lacking_m2 -= 2.6 * radius_m * radius_m;
  }
}

Vector World::push(Floe& floe, double throttle) const {
  // The wash is a jet from the stern that widens and slows.
  const Vector ahead = towards(ship_.heading);
  const Vector from_stern =
      (floe.body.position - ship_.position) * std::conj(ahead) + ship_length_m / 2;
  if (const double astern_m = -from_stern.real(); throttle > 0 && astern_m > 0) {
    const double width_m = 9 + 0.25 * astern_m;
    const double across = from_stern.imag() / width_m;
    const double strength = 0.3 * throttle * (9 / width_m) * std::exp(-across * across);
    floe.body.velocity += step_s * strength * ahead * Vector(-1, 0.5 * across);
  }

  const Vector away = from_keel(ship_, floe.body.position);
  const double overlap_m = floe.radius_m + ship_beam_m / 2 - size(away);
  if (overlap_m <= 0) return {};
  const Vector shove = away / std::max(size(away), 0.1) * overlap_m * stiffness * step_s;
  floe.body.velocity += shove;
  return shove;
}

void World::apply(const Levers& levers) {
  Vector ice_load;
  for (std::size_t i = 0; i < floes_.size(); ++i) {
    Floe& floe = floes_[i];
    floe.body.velocity += (drift_ - floe.body.velocity) * (step_s / 6);
    ice_load -= push(floe, levers.throttle) * (floe.radius_m * floe.radius_m / 6000);
    for (std::size_t j = 0; j < i; ++j) {
      const Vector apart = floe.body.position - floes_[j].body.position;
      const double touching_m = 0.95 * (floe.radius_m + floes_[j].radius_m);
      if (std::norm(apart) >= touching_m * touching_m) continue;
      const Vector shove =
          apart * (touching_m / std::max(size(apart), 0.1) - 1) * stiffness * step_s / 2.0;
      floe.body.velocity += shove;
      floes_[j].body.velocity -= shove;
    }
    const double into_unit_m = floe.body.position.imag() + floe.radius_m - unit_side_m;
    if (into_unit_m > 0 && floe.body.position.real() > unit_position.real() - unit_length_m / 2) {
      floe.body.velocity -= Vector(0, into_unit_m * stiffness * step_s);
    }
  }

  // Forces are per unit of mass and inertia.
  const Vector ahead = towards(ship_.heading);
  const Vector way = (ship_.velocity - drift_) * std::conj(ahead);
  const Vector force(0.11 * levers.throttle - (0.012 + 0.008 * std::abs(way.real())) * way.real(),
                     0.03 * (levers.bow_thruster + levers.stern_thruster) -
                         (0.04 + 0.06 * std::abs(way.imag())) * way.imag());
  ship_.velocity += force * ahead * step_s + ice_load;
  ship_.turn_rate +=
      step_s * (0.0012 * (levers.bow_thruster - levers.stern_thruster) - 0.1 * ship_.turn_rate);

  // The unit's fenders.
  const double reach_m =
      (ship_length_m - ship_beam_m) / 2 * std::abs(ahead.imag()) + ship_beam_m / 2;
  if (ship_.position.imag() + reach_m > unit_side_m && ship_.velocity.imag() > 0) {
    ship_.velocity.imag(0);
  }
}

void World::move() {
  ship_.move(step_s);
  for (Floe& floe : floes_) floe.body.move(step_s);
  std::erase_if(floes_, [](const Floe& floe) {
    return floe.body.position.real() < south_edge_m || floe.body.position.imag() < west_edge_m - 30;
  });
  if (++steps_ % 8 == 0) replenish(north_edge_m - 25, north_edge_m, 3);
}

}  // namespace sample
