#pragma once

#include <davit/capture.h>

#include <string>
#include <vector>

#include "motion.hpp"

namespace sample {

constexpr double step_s = 0.25;
constexpr double ship_length_m = 75;
constexpr double ship_beam_m = 18;

// The launch zone lies at the origin, against the port quarter of a unit that is moored heading
// north. The ice comes down from the north along that side.
constexpr double zone_length_m = 16;
constexpr double zone_beam_m = 8;
constexpr double unit_length_m = 250;
constexpr double unit_beam_m = 44;
constexpr double unit_side_m = zone_beam_m / 2;
constexpr Vector unit_position{70, unit_side_m + unit_beam_m / 2};

/// Each from -1 to 1.
struct Levers {
  double throttle = 0;
  double bow_thruster = 0;
  double stern_thruster = 0;
};

struct Floe {
  std::string id;
  Body body;
  /// It is pushed as a disc, and drawn as a polygon inside that.
  double radius_m;
  std::vector<davit_vertex> outline;
  bool announced = false;
};

/// A support vessel in drifting pack ice.
class World {
 public:
  World(Random& random, double tenths, double drift_mps);

  /// Sets every velocity for the coming step. `move` then takes that step.
  void apply(const Levers& levers);
  void move();

  double t() const { return static_cast<double>(steps_) * step_s; }
  const Body& ship() const { return ship_; }
  std::vector<Floe>& floes() { return floes_; }

 private:
  /// Adds floes at random between two northings, until the field has its concentration.
  void replenish(double south_m, double north_m, int tries);
  /// Pushes a floe with the hull and the wash, and returns the hull's part.
  Vector push(Floe& floe, double throttle) const;

  Random& random_;
  double cover_;
  Vector drift_;
  long steps_ = 0;
  int floes_made_ = 0;
  Body ship_;
  std::vector<Floe> floes_;
};

}  // namespace sample
