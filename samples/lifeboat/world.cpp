#include "world.hpp"

#include <limits>

namespace sample {
namespace {

using Corners = std::vector<Vector>;

constexpr double gravity = 9.81;

/// Clockwise, as Davit draws them from a length and a beam.
Corners corners(const Body& body, davit_role role, double length_m, double beam_m) {
  const double f = length_m / 2;
  const double s = beam_m / 2;
  Corners all = role == DAVIT_PERSON ? Corners{{0, 0}}
                : role == DAVIT_LIFE_RAFT
                    ? Corners{{f, -s}, {f, s}, {-f, s}, {-f, -s}}
                    : Corners{{f, 0}, {f / 2, s}, {-f, s}, {-f, -s}, {f / 2, -s}};
  const Vector ahead = towards(body.heading);
  for (Vector& corner : all) corner = body.position + ahead * corner;
  return all;
}

struct Separation {
  /// Negative when the shapes overlap.
  double metres = -std::numeric_limits<double>::infinity();
  Vector normal;
};

/// The edge of convex `a` that best separates `b` from it, with the normal pointing at `b`.
Separation separate(const Corners& a, const Corners& b) {
  Separation best;
  for (std::size_t i = 0; a.size() > 1 && i < a.size(); ++i) {
    const Vector edge = a[(i + 1) % a.size()] - a[i];
    const Vector outward = edge / size(edge) * Vector(0, -1);
    double nearest = std::numeric_limits<double>::infinity();
    for (const Vector corner : b) nearest = std::min(nearest, dot(corner - a[i], outward));
    if (nearest > best.metres) best = {nearest, outward};
  }
  return best;
}

}  // namespace

World::World(Random& random, double wind_mps, double wave_height_m)
    : random_(random), wind_mps_(wind_mps), wind_from_(random.between(0, 2 * pi)) {
  current_ = 0.2 * towards(random.between(0, 2 * pi));
  for (Wave& wave : waves_) {
    // Four trains of this amplitude have the given significant height.
    wave = {wave_height_m / std::sqrt(32.0), 2 * pi / random.between(4.5, 8),
            -towards(wind_from_ + random.normal(12 * degree)), random.between(0, 2 * pi)};
  }
  targets_ = {{"raft", "LR", DAVIT_LIFE_RAFT, 4, 4, 0.035, 0.8},
              {"person-1", "PIW1", DAVIT_PERSON, 0, 0, 0.012, 0.9},
              {"person-2", "PIW2", DAVIT_PERSON, 0, 0, 0.012, 0.9},
              {"rescue-craft", "FRC", DAVIT_RESCUE_CRAFT, 7, 2.6, 0.01, 0.75}};
  // Each lies further upwind than the last, and off to one side.
  double upwind_m = 20;
  for (Target& target : targets_) {
    upwind_m += random.between(95, 115);
    target.body.position = towards(wind_from_) * Vector(upwind_m, random.between(-25, 25));
    target.body.heading = wind_from_ + random.normal(3 * degree);
  }
  boat_.heading = wind_from_ + random.between(-50, 50) * degree;
}

Vector World::orbit(Vector position) const {
  Vector velocity;
  for (const auto& [amplitude_m, frequency, direction, phase] : waves_) {
    const double wave_number = frequency * frequency / gravity;
    velocity += direction * amplitude_m * frequency *
                std::cos(wave_number * dot(direction, position) - frequency * t() + phase);
  }
  return velocity;
}

void World::drive(const Helm& helm) {
  actual_.throttle += (helm.throttle - actual_.throttle) * step_s / 0.8;
  actual_.nozzle += (helm.nozzle - actual_.nozzle) * step_s / 0.5;

  // Forces are per unit of mass and inertia, for a boat that makes about 6 kn.
  const Vector ahead = towards(boat_.heading);
  const Vector air = (wind() - boat_.velocity) * std::conj(ahead);
  const Vector windage = size(air) * air;
  const double thrust = actual_.throttle * (actual_.throttle > 0 ? 0.42 : 0.3);
  const double surge = way_.real();
  const double sway = way_.imag();
  const double steering =
      std::sin(actual_.nozzle) * (0.9 * thrust + 0.035 * surge * std::abs(surge));
  const Vector swell = (orbit(boat_.position + 3.0 * ahead) - orbit(boat_.position - 3.0 * ahead)) *
                       std::conj(ahead);

  way_ += step_s * Vector(thrust - 0.04 * surge - 0.025 * surge * std::abs(surge) +
                              0.0005 * windage.real() + sway * boat_.turn_rate,
                          -0.5 * sway - 0.6 * sway * std::abs(sway) + 0.0012 * windage.imag() -
                              0.3 * steering - 0.5 * surge * boat_.turn_rate);
  // The wind blows the bow off, and waves that differ at bow and stern twist the hull.
  boat_.turn_rate += step_s * (steering - (0.8 + 0.15 * std::abs(surge)) * boat_.turn_rate +
                               0.00015 * windage.imag() + 0.12 * swell.imag());
  boat_.velocity = way_ * ahead + current_ + 0.7 * orbit(boat_.position);
}

void World::fend_off(Target& target) {
  target.struck_mps.reset();
  target.gap_m = size(target.body.position - boat_.position) - boat_length_m;
  if (!target.afloat || target.gap_m > 10) return;

  const Corners ours = corners(boat_, DAVIT_OWN_SHIP, boat_length_m, boat_beam_m);
  const Corners theirs = corners(target.body, target.role, target.length_m, target.beam_m);
  Separation apart = separate(ours, theirs);
  if (const Separation other = separate(theirs, ours); other.metres > apart.metres) {
    apart = {other.metres, -other.normal};
  }
  target.gap_m = std::max(apart.metres, 0.0);
  if (apart.metres > 0) return;

  const double closing_mps =
      std::max(0.0, dot(boat_.velocity - target.body.velocity, apart.normal));
  if (t() - target.last_touched_s > 1) target.struck_mps = closing_mps;
  target.last_touched_s = t();
  // They part, and the lighter gives way more.
  const double our_share = target.role == DAVIT_RESCUE_CRAFT ? 0.3 : 0.02;
  const Vector parting = apart.normal * (closing_mps - apart.metres);
  target.body.velocity += (1 - our_share) * parting;
  boat_.velocity -= our_share * parting;
  way_ -= our_share * parting * std::conj(towards(boat_.heading));
}

void World::apply(const Helm& helm) {
  random_.wander(gust_mps_, 0.12 * wind_mps_, 8, step_s);
  drive(helm);
  for (Target& target : targets_) {
    target.body.velocity =
        current_ + target.leeway * wind() + target.buoyancy * orbit(target.body.position);
    fend_off(target);
  }
}

void World::move() {
  boat_.move(step_s);
  for (Target& target : targets_) target.body.move(step_s);
  ++steps_;
}

}  // namespace sample
