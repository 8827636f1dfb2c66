#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/recordings.hpp"

namespace davit::store {

/// How far a sender has got. It commits with the sender's data, so a restart resumes exactly.
struct Source {
  std::string id;
  std::string station;
  std::uint64_t next_seq = 0;
  /// Lost messages that the next record to arrive will carry.
  std::uint64_t unreported_loss = 0;
  std::optional<RecordingId> recording;
  /// Why something from this sender was last set aside.
  std::string refusal;
};

std::optional<Source> find_source(Store& store, std::string_view id);

/// The ids of the sources whose recording is open.
std::vector<std::string> recording_sources(Store& store);

void save_source(Write& write, const Source& source);
void forget_source(Write& write, std::string_view id);

}  // namespace davit::store
