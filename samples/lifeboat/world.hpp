#pragma once

#include <davit/capture.h>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "motion.hpp"

namespace sample {

constexpr double step_s = 0.05;
constexpr double boat_length_m = 9;
constexpr double boat_beam_m = 3;

/// Throttle from -1 to 1, and the steering nozzle's angle.
struct Helm {
  double throttle = 0;
  double nozzle = 0;
};

struct Target {
  std::string id;
  std::string task;
  davit_role role;
  /// Both 0 for a person.
  double length_m;
  double beam_m;
  /// Its drift as a share of the wind, and how fully it follows the waves.
  double leeway;
  double buoyancy;

  Body body;
  bool afloat = true;
  /// Hull to hull, and how fast the boat struck it in this step, if it did.
  double gap_m = 1e9;
  std::optional<double> struck_mps;
  double last_touched_s = -1e9;
};

/// A lifeboat and four targets, under wind, waves and current.
class World {
 public:
  World(Random& random, double wind_mps, double wave_height_m);

  /// Sets every velocity for the coming step. `move` then takes that step.
  void apply(const Helm& helm);
  void move();

  double t() const { return static_cast<double>(steps_) * step_s; }
  double wind_from() const { return wind_from_; }
  const Body& boat() const { return boat_; }
  std::vector<Target>& targets() { return targets_; }

 private:
  struct Wave {
    double amplitude_m;
    double frequency;
    Vector direction;
    double phase;
  };

  Vector wind() const { return -towards(wind_from_) * (wind_mps_ + gust_mps_); }
  /// The water's to and fro at the surface.
  Vector orbit(Vector position) const;
  void drive(const Helm& helm);
  void fend_off(Target& target);

  Random& random_;
  double wind_mps_;
  double wind_from_;
  double gust_mps_ = 0;
  Vector current_;
  std::array<Wave, 4> waves_{};

  long steps_ = 0;
  Body boat_;
  /// Surge and sway, through the water.
  Vector way_;
  /// The engine and the nozzle follow their levers with a lag.
  Helm actual_;
  std::vector<Target> targets_;
};

}  // namespace sample
