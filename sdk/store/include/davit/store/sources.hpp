#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/recordings.hpp"

namespace davit::store {

/// Who began the exercise that a sender is in. With nobody, its messages are set aside.
enum class Lead { nobody, simulator, staff, another_sender };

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

  Lead lead = Lead::nobody;
  /// On the simulator's clock: its latest message, and its exercise's begin and planned end.
  double clock_s = 0;
  double begin_s = 0;
  std::optional<double> end_s;
  std::string task;
  bool paused = false;
  /// For a further source, the exercise that it has joined; empty for its station's present one.
  std::optional<std::string> joins;
};

std::optional<Source> find_source(Store& store, std::string_view id);

/// The sender whose exercise a station is recording; the later, should there be two.
std::optional<Source> recording_source(Store& store, std::string_view station);

/// Whether a sender at the station is outside any exercise, and having its messages set aside.
bool is_astray(Store& store, std::string_view station);

/// The ids of the sources whose recording is open.
std::vector<std::string> recording_sources(Store& store);

void save_source(Write& write, const Source& source);
void forget_source(Write& write, std::string_view id);

}  // namespace davit::store
