#pragma once

#include <cstdint>
#include <string>

#include "davit/wire/frame.hpp"
#include "intake.hpp"

/// The hub's end of the acknowledged protocol. It keeps nothing in memory: a source's place is in
/// the store, so a rollback or a restart needs no repair.
namespace davit::hub {

struct Reply {
  fb::wire::Answer answer;
  std::uint64_t durable = 0;
  std::string refusal;
};

std::string sdk_source_id(std::uint64_t run);

/// Applies one frame. The reply may be sent only after the intake has committed.
Reply take_frame(Intake& intake, const fb::wire::Frame& frame,
                 const std::optional<std::string>& keyed_station);

}  // namespace davit::hub
