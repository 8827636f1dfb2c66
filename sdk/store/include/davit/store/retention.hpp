#pragma once

#include <vector>

#include "davit/store/recordings.hpp"

/// Dropping old telemetry. A recording is thinned: its motion goes, and its events stay.
namespace davit::store {

/// Scored or void exercises that began before a time, and that have not been thinned.
std::vector<RecordingId> recordings_to_thin(Store& store, wire::Instant before);

/// Puts `kept` in the place of a recording's messages, of which it lacks `dropped`.
void thin(Write& write, RecordingId recording, const Packed& kept, std::int64_t dropped);

/// Counts the messages that belong to no exercise and last came before a time; or deletes them.
std::int64_t count_strays(Store& store, wire::Instant before);
void delete_strays(Write& write, wire::Instant before);

bool is_thinned(Store& store, std::string_view exercise);
/// Throws if it is.
void require_whole(Store& store, std::string_view exercise);

}  // namespace davit::store
