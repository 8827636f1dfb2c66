#include "davit/store/retention.hpp"

#include "sqlite.hpp"

namespace davit::store {
namespace {

std::string text_of(wire::Instant instant) { return wire::format_instant(instant).data(); }

}  // namespace

std::vector<RecordingId> recordings_to_thin(Store& store, wire::Instant before) {
  return store.sql().all(&Query::integer, R"(
      SELECT recording FROM exercise e WHERE started < ? AND recording NOT IN (SELECT recording FROM thinned)
        AND (SELECT state FROM exercise_status WHERE number = e.number) IN ('scored', 'void')
        AND NOT EXISTS (SELECT 1 FROM derivation WHERE exercise = e.id AND failure NOTNULL))",
                         text_of(before));
}

void thin(Write& write, RecordingId recording, const Packed& kept, std::int64_t dropped) {
  // A fuller copy may have replaced it meanwhile, or its simulator come back.
  const std::string exercise = exercise_of(write.store(), recording);
  if (exercise.empty() ||
      write.sql().integer(R"(
          SELECT open OR messages - 1 != ? OR EXISTS (SELECT 1 FROM job WHERE stage = 0 AND subject = ?)
          FROM recording WHERE id = ?)",
                          kept.tally.messages + dropped, exercise, recording) != 0) {
    return;
  }
  write.sql().run("INSERT INTO thinned VALUES (?, ?)", recording, dropped);
  if (dropped == 0) return;
  replace_own(write, recording, kept);
  write.sql().run("UPDATE source SET recording = NULL, lead = 0 WHERE recording = ?", recording);
}

#define DAVIT_STRAYS                                \
  "FROM recording r WHERE NOT open AND to_ms < ?1 " \
  "AND NOT EXISTS (SELECT 1 FROM exercise WHERE recording = r.id OR id = r.joins)"

std::int64_t count_strays(Store& store, wire::Instant before) {
  return store.sql().integer(
      "SELECT (SELECT total(messages) " DAVIT_STRAYS
      ") + (SELECT count(*) FROM rejected WHERE recording ISNULL AND received < ?2)",
      milliseconds_of(before), text_of(before));
}

void delete_strays(Write& write, wire::Instant before) {
  write.sql().run("DELETE FROM recording WHERE id IN (SELECT id " DAVIT_STRAYS ")",
                  milliseconds_of(before));
  write.sql().run("DELETE FROM rejected WHERE recording ISNULL AND received < ?", text_of(before));
}

bool is_thinned(Store& store, std::string_view exercise) {
  return store.sql().integer("SELECT 1 FROM thinned_exercise WHERE exercise = ?", exercise) != 0;
}

void require_whole(Store& store, std::string_view exercise) {
  if (is_thinned(store, exercise))
    throw Error(
        "the motion in \"{}\" was dropped by retention, and only its results are kept. A backup "
        "may have it",
        exercise);
}

}  // namespace davit::store
