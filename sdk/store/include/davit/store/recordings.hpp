#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "davit/store/chunks.hpp"
#include "davit/store/store.hpp"
#include "davit/telemetry/compare.hpp"

/// A recording is one unbroken stream of messages. It is an exercise's, unless it has no begin or
/// repeats an id; those are kept but not scored.
namespace davit::store {

using RecordingId = std::int64_t;

/// Starts a recording and, if the id in `begin` is new, its exercise, under the rules `rule_set`.
/// A null `begin` starts one for messages that belong to no exercise.
RecordingId open_recording(Write& write, const fb::Message* begin, std::string_view station,
                           std::string_view rule_set);

/// Names the trainee and the scenario of a recording whose begin did not. Either may be empty.
void supply_names(Write& write, RecordingId recording, const std::string& trainee,
                  const std::string& scenario);

/// Stores records as they are, and opens the recording again if it was suspended.
void append_records(Write& write, RecordingId recording, wire::Words records);

/// Has what has arrived so far scored, although more may come.
void suspend_recording(Write& write, RecordingId recording);

/// Ends a recording for good. One that repeats an id is dropped if it adds nothing, and takes the
/// other's place if it completes it. If they clash it is set aside, and the result says why.
std::optional<std::string> close_recording(Write& write, RecordingId recording);

/// Stores a whole exercise at once. Throws if it clashes with a stored one.
void add_exercise(Write& write, const Packed& packed, std::string_view rule_set);

std::optional<RecordingId> recording_of(Store& store, std::string_view exercise);

/// Empty if the recording is no exercise's.
std::string exercise_of(Store& store, RecordingId recording);

/// Call it within a Snapshot or a Write. A recording that is gone is empty.
Packed load_recording(Store& store, RecordingId recording);

/// Swaps in better chunks for the same messages. Does nothing if more have arrived meanwhile.
void replace_chunks(Write& write, RecordingId recording, const Packed& packed);

/// Keeps input that could not be read, with the reason, for the debrief to show.
void keep_rejected(Write& write, std::optional<RecordingId> recording, std::string_view station,
                   std::string_view reason, wire::Bytes data);

std::string describe_clash(std::string_view exercise, const telemetry::Comparison& comparison);

}  // namespace davit::store
