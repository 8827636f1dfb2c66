#pragma once

#include <string>

#include "world.hpp"

namespace sample {

/// The first three are the techniques that the published experiments taught. The rest are odd.
enum class Strategy { leeway, pushing, wash, idle, gives_up, late };

/// Throws, listing the names, if there is no such strategy.
Strategy strategy_named(const std::string& name);

/// Handles the ship in legs: every minute or so they choose where to be and which way to lie, then
/// work the levers towards that.
class Officer {
 public:
  Officer(Random& random, Strategy strategy, double duration_s);

  Levers handle(const Body& ship, double t);

 private:
  void choose_leg(double t);

  Random& random_;
  Strategy technique_;
  /// Outside these times the officer only holds the ship where it is.
  double works_from_s_ = 0;
  double works_until_s_;
  /// Some officers are quicker than others, and each has a favourite distance upstream.
  double top_speed_mps_;
  double station_m_;

  int leg_ = 0;
  double leg_ends_s_ = 0;
  Vector goal_;
  double lie_ = 0;
};

}  // namespace sample
