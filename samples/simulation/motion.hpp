#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <random>

namespace sample {

/// North and east; or, on a hull, forward and to starboard. Angles are radians clockwise.
using Vector = std::complex<double>;

constexpr double pi = std::numbers::pi;
constexpr double degree = pi / 180;

inline Vector towards(double angle) { return std::polar(1.0, angle); }
inline double size(Vector v) { return std::sqrt(std::norm(v)); }
inline double dot(Vector a, Vector b) { return (std::conj(a) * b).real(); }
inline double turn(double from, double to) { return std::remainder(to - from, 2 * pi); }
inline double within(double value, double limit) { return std::clamp(value, -limit, limit); }

/// Something afloat. Its velocity is over the ground, and holds until the next step.
struct Body {
  Vector position;
  Vector velocity;
  double heading = 0;
  double turn_rate = 0;

  void move(double seconds) {
    position += velocity * seconds;
    heading += turn_rate * seconds;
  }
};

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  double normal(double sigma) { return sigma * normal_(engine_); }

  /// Advances an error that wanders about 0 with this spread, forgetting itself in `memory_s`.
  void wander(double& error, double sigma, double memory_s, double step_s) {
    error += -error * step_s / memory_s + normal(sigma * std::sqrt(2 * step_s / memory_s));
  }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace sample
