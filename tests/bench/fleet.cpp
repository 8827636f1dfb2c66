#include "fleet.hpp"

#include <cmath>

namespace davit::test {

wire::Bytes Fleet::State::build(flatbuffers::FlatBufferBuilder& b) const {
  b.Clear();
  const auto state =
      fb::CreateStateDirect(b, t, id.c_str(), north_m, east_m, heading_deg, north_mps, east_mps);
  b.Finish(fb::CreateMessage(b, fb::Body::State, state.Union()));
  return {b.GetBufferPointer(), b.GetSize()};
}

Fleet::Fleet(std::size_t entities, Precision precision) : precision_(precision) {
  while (ids_.size() < entities) ids_.push_back(fmt::format("entity-{}", ids_.size()));
}

void Fleet::begin(Capture& capture, const std::string& exercise, const std::string& kind) {
  tick_ = 0;
  require(capture.begin(exercise, "T-" + exercise, "bench", kind));
  const std::vector roles = kind == "ice"
                                ? std::vector{DAVIT_OWN_SHIP, DAVIT_LAUNCH_ZONE, DAVIT_FLOE}
                                : std::vector{DAVIT_OWN_SHIP, DAVIT_LIFE_RAFT,    DAVIT_PERSON,
                                              DAVIT_PERSON,   DAVIT_RESCUE_CRAFT, DAVIT_VESSEL};
  for (std::size_t i = 0; i < ids_.size(); ++i) {
    const davit_role role = roles[std::min(i, roles.size() - 1)];
    require(role == DAVIT_PERSON ? capture.entity(ids_[i], role)
                                 : capture.entity(ids_[i], role, 9, 3));
  }
  require(capture.environment(0, 0, 8));
}

double Fleet::measured(double value) {
  // Knuth's 64-bit generator: it never repeats, and costs too little to matter.
  random_ = random_ * 6364136223846793005U + 1442695040888963407U;
  value += static_cast<double>(static_cast<std::int64_t>(random_)) * (0.0173 / 0x1p63);
  if (precision_ == Precision::floats) {
    // GCC 12 drops the rounding when it vectorises two of these.
    const volatile auto rounded = static_cast<float>(value);
    return rounded;
  }
  return precision_ == Precision::millimetres ? std::round(value * 1000) / 1000 : value;
}

Fleet::State Fleet::next() {
  if (entity_ == 0) {
    turn_ = std::polar(1.0, t() / 60);
    arm_ = 1;
    heading_deg_ = std::fmod(t(), 360);
  }
  const std::complex<double> velocity =
      (arm_ *= turn_) * std::complex(0.0, 0.5 * static_cast<double>(entity_ + 1));
  const State state{t(),
                    ids_[entity_],
                    measured(30 * arm_.real()),
                    measured(30 * arm_.imag()),
                    measured(heading_deg_),
                    measured(velocity.real()),
                    measured(velocity.imag())};
  if (++entity_ == ids_.size()) {
    entity_ = 0;
    ++tick_;
  }
  return state;
}

void Fleet::sail(Capture& capture, int ticks) {
  for (const std::int64_t last = tick_ + ticks; tick_ < last;) require(next().publish(capture));
}

}  // namespace davit::test
