#include "officer.hpp"

#include <map>
#include <stdexcept>

namespace sample {

Strategy strategy_named(const std::string& name) {
  using enum Strategy;
  const std::map<std::string, Strategy> all{{"leeway", leeway},     {"pushing", pushing},
                                            {"wash", wash},         {"idle", idle},
                                            {"gives-up", gives_up}, {"late", late}};
  if (const auto found = all.find(name); found != all.end()) return found->second;
  throw std::runtime_error("--strategy must be leeway, pushing, wash, idle, gives-up or late");
}

Officer::Officer(Random& random, Strategy strategy, double duration_s)
    : random_(random),
      technique_(strategy <= Strategy::wash ? strategy : Strategy::pushing),
      works_until_s_(duration_s),
      top_speed_mps_(random.between(1.1, 1.7)),
      station_m_(random.between(35, 60)) {
  if (strategy == Strategy::idle) works_until_s_ = 0;
  if (strategy == Strategy::gives_up) works_until_s_ *= random.between(0.3, 0.5);
  if (strategy == Strategy::late) works_from_s_ = duration_s * random.between(0.5, 0.7);
}

void Officer::choose_leg(double t) {
  const double swing = ++leg_ % 2 == 0 ? 1 : -1;
  const double stroke = swing * random_.between(0.6, 1.4);
  leg_ends_s_ = t + random_.between(40, 80);
  // The end of the ship that is nearer the unit stays just clear of its side.
  const auto lie_close = [&](double north_m, double clearance_m) {
    const double reach_m =
        (ship_length_m - ship_beam_m) / 2 * std::abs(std::sin(lie_)) + ship_beam_m / 2;
    goal_ = {north_m, unit_side_m - reach_m - clearance_m};
  };
  if (technique_ == Strategy::leeway) {
    // Lie across the drift, upstream of the zone, and rock to shed the ice that gathers.
    lie_ = (55 + 14 * stroke) * degree;
    lie_close(station_m_ + 8 * stroke, 2);
  } else if (technique_ == Strategy::pushing) {
    // Plough up and down the unit's side.
    lie_ = (10 + 5 * stroke) * degree;
    lie_close(station_m_ + 30 + 30 * stroke, 3);
  } else {
    // Keep the stern towards the zone, and flush it with bursts ahead.
    lie_ = (-15 + 8 * stroke) * degree;
    lie_close(station_m_ + 20 + 22 * stroke, 1);
  }
}

Levers Officer::handle(const Body& ship, double t) {
  if (t == 0) std::tie(goal_, lie_) = std::pair(ship.position, ship.heading);
  if (t >= works_from_s_ && t < works_until_s_ && t >= leg_ends_s_) choose_leg(t);

  Vector wanted = (goal_ - ship.position) / 18.0;
  if (size(wanted) > top_speed_mps_) wanted *= top_speed_mps_ / size(wanted);
  const Vector lacking = (wanted - ship.velocity) * std::conj(towards(ship.heading));
  const double twist = within(5 * turn(ship.heading, lie_) - 35 * ship.turn_rate, 1);
  const double sideways = 3 * lacking.imag();
  return {within(2 * lacking.real(), 1), within(within(sideways, 1) + twist, 1),
          within(within(sideways, 1) - twist, 1)};
}

}  // namespace sample
