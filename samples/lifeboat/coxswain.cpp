#include "coxswain.hpp"

namespace sample {

Coxswain::Coxswain(Random& random, double skill, const Target& target, double wind_from)
    : random_(random), clumsiness_(1 - skill) {
  const bool is_raft = target.role == DAVIT_LIFE_RAFT;
  const bool is_person = target.role == DAVIT_PERSON;
  // A craft shows its own line. The wind has to be guessed.
  line_ = is_raft || is_person
              ? wind_from + random.normal((3 + 45 * clumsiness_) * degree)
              : target.body.heading + random.normal((1 + 8 * clumsiness_) * degree);
  const double clearance_m = is_raft ? 14 : is_person ? 1.3 : 0.1;
  berth_m_ = -((boat_beam_m + target.beam_m) / 2 + clearance_m);
  tolerance_m_ = is_raft ? 10 : is_person ? 1.3 : 0.8;
  distance_scale_ = std::exp(random.normal(0.02 + 0.35 * clumsiness_));
  misjudged_m_ = {random.normal(0.2 + 3 * clumsiness_), random.normal(0.05 + 1.2 * clumsiness_)};
}

Body Coxswain::perceive(const Body& boat, const Body& target) {
  const Vector onto_line = std::conj(towards(line_));
  // A practised eye looks through the surging of the waves.
  felt_velocity_ +=
      ((boat.velocity - target.velocity) * onto_line - felt_velocity_) * (step_s / 0.7);
  memory_.push_back({(boat.position - target.position) * onto_line, felt_velocity_,
                     turn(line_, boat.heading), boat.turn_rate});
  const double lag_s = 0.25 + 2 * clumsiness_;
  if (static_cast<double>(memory_.size()) * step_s > lag_s) memory_.pop_front();

  random_.wander(sideways_noise_m_, 0.05 + 0.8 * clumsiness_, 6, step_s);
  random_.wander(heading_noise_, (1 + 10 * clumsiness_) * degree, 5, step_s);
  Body seen = memory_.front();
  seen.position = seen.position * distance_scale_ + misjudged_m_ + Vector(0, sideways_noise_m_);
  seen.heading += heading_noise_;
  return seen;
}

Helm Coxswain::order(const Body& seen, double heading, double speed_mps) {
  const double too_slow_mps = speed_mps - dot(seen.velocity, towards(seen.heading));
  trim_ = within(trim_ + 0.04 * too_slow_mps * step_s, 0.2);
  random_.wander(throttle_noise_, 0.02 + 0.3 * clumsiness_, 4, step_s);
  const double throttle =
      within(0.08 + trim_ + 0.25 * speed_mps + 0.9 * too_slow_mps + throttle_noise_, 1);
  // Going astern at low speed, the nozzle works the other way.
  const double sense = throttle < 0 && size(seen.velocity) < 1.5 ? -1 : 1;
  const double gain = 2.5 / (0.4 + size(seen.velocity));
  const double nozzle = gain * (turn(seen.heading, heading) - 1.2 * seen.turn_rate);
  return {throttle, sense * within(nozzle, 40 * degree)};
}

Helm Coxswain::steer(const Body& boat, const Body& target) {
  const Body seen = perceive(boat, target);
  const double to_go_m = -seen.position.real();
  const double off_line_m = seen.position.imag() - berth_m_;

  if (going_round_) {
    const Vector to_start = Vector(-70, berth_m_ - 12) - seen.position;
    going_round_ = size(to_start) > 15;
    return order(seen, std::arg(to_start), 2.2);
  }

  const bool abreast = to_go_m < 3;
  const bool in_place =
      abreast && to_go_m > -3 - tolerance_m_ && std::abs(off_line_m) < tolerance_m_;
  alongside_s_ += in_place && size(seen.velocity) < 0.6 ? step_s : 0;
  astray_s_ += abreast && !in_place ? step_s : 0;
  if (astray_s_ > 25 || to_go_m < -15 - tolerance_m_) {
    going_round_ = true;
    ++misses_;
    alongside_s_ = astray_s_ = 0;
  }

  const double widest = std::clamp(10 + to_go_m, 12.0, 50.0) * degree;
  const double heading = within(-std::atan((off_line_m + 2 * seen.velocity.imag()) / 7), widest);
  const double braking = 0.07 + 0.1 * clumsiness_;
  return order(seen, heading, std::clamp(braking * to_go_m, -0.5, 2.2));
}

}  // namespace sample
