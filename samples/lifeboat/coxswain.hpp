#pragma once

#include <deque>

#include "world.hpp"

namespace sample {

/// Steers for one target, by what they think they see. Everyone follows the same drill: come up
/// into the wind, stop alongside, and go round again after a miss. Skill, from 0 to 1, changes only
/// how late, how wrong and how unsteady their view of things is.
class Coxswain {
 public:
  Coxswain(Random& random, double skill, const Target& target, double wind_from);

  Helm steer(const Body& boat, const Body& target);

  /// How long they believe they have lain alongside.
  double alongside_s() const { return alongside_s_; }
  bool has_given_up() const { return misses_ >= 3; }

 private:
  /// The boat as seen from the target, on axes that point up the line of approach.
  Body perceive(const Body& boat, const Body& target);
  Helm order(const Body& seen, double heading, double speed_mps);

  Random& random_;
  double clumsiness_;
  double line_;
  /// How far to one side of the target they mean to stop, and how far out they will accept.
  double berth_m_;
  double tolerance_m_;
  double distance_scale_;
  Vector misjudged_m_;
  double sideways_noise_m_ = 0;
  double heading_noise_ = 0;
  double throttle_noise_ = 0;
  std::deque<Body> memory_;
  Vector felt_velocity_;
  double trim_ = 0;

  bool going_round_ = false;
  int misses_ = 0;
  double alongside_s_ = 0;
  double astray_s_ = 0;
};

}  // namespace sample
