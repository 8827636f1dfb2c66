#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "davit/store/chunks.hpp"
#include "davit/store/store.hpp"
#include "davit/telemetry/compare.hpp"
#include "davit/wire/instant.hpp"

/// A recording is one unbroken stream of messages. It is an exercise's own, or a further source's
/// that joins one. One that is neither, or that repeats an id, is kept but not scored.
namespace davit::store {

using RecordingId = std::int64_t;

/// Starts a recording and, if the id in `begin` is new, its exercise, under the rules `rule_set`.
/// A null `begin` starts one for messages that belong to no exercise.
RecordingId open_recording(Write& write, const fb::Message* begin, std::string_view station,
                           std::string_view rule_set);

/// Names the trainee and the scenario of a recording whose begin did not. Either may be empty.
void supply_names(Write& write, RecordingId recording, const std::string& trainee,
                  const std::string& scenario);

/// Starts a further source's recording. The exercise need not have begun yet.
RecordingId open_joined(Write& write, std::string_view station, std::string_view exercise);

/// For a live recording, so that `exercise_at` can find it.
void note_beginning(Write& write, RecordingId recording, wire::Instant published);

/// Stores records, none of them a begin, and opens the recording again if it was suspended.
/// Returns the recording's size so far, before compression.
std::int64_t append_records(Write& write, RecordingId recording, wire::Words records,
                            std::optional<wire::Instant> published = {});

/// Has what has arrived so far scored, although more may come.
void suspend_recording(Write& write, RecordingId recording);

/// Ends a recording for good. One that repeats an id is dropped if it adds nothing, and takes the
/// other's place if it completes it. If they clash it is set aside, and the result says why.
std::optional<std::string> close_recording(Write& write, RecordingId recording);

/// Stores a whole exercise at once. Throws if it clashes with a stored one.
void add_exercise(Write& write, const Packed& packed, std::string_view rule_set);

std::vector<RecordingId> all_recordings(Store& store);

std::optional<RecordingId> recording_of(Store& store, std::string_view exercise);

/// Empty if the recording is no exercise's.
std::string exercise_of(Store& store, RecordingId recording);

/// Empty if the recording joins none.
std::string joined_exercise(Store& store, RecordingId recording);

/// What a station was recording at a time, as far as has arrived; empty if nothing. If that time
/// `is_now`, an open recording counts although it has been silent.
std::string exercise_at(Store& store, std::string_view station, wire::Instant when, bool is_now);

/// With all that has joined it, one source after another, and no tally. Call it within a Snapshot
/// or a Write. A recording that is gone is empty.
Packed load_recording(Store& store, RecordingId recording);

/// The same, unpacked, at one moment.
wire::Records read_recording(Store& store, RecordingId recording);

/// Without what has joined it.
Packed load_own(Store& store, RecordingId recording);
/// Leaves its counts as they are.
void replace_own(Write& write, RecordingId recording, const Packed& packed);

/// Keeps input that could not be read, with the reason, for the debrief to show.
void keep_rejected(Write& write, std::optional<RecordingId> recording, std::string_view station,
                   std::string_view reason, wire::Bytes data);

std::string describe_clash(std::string_view exercise, const telemetry::Comparison& comparison);

}  // namespace davit::store
