#include "davit/store/recordings.hpp"

#include <algorithm>

#include "davit/error.hpp"
#include "davit/store/jobs.hpp"
#include "davit/store/posture.hpp"
#include "davit/store/trainees.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/telemetry/scenario.hpp"
#include "davit/wire/instant.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

void insert_chunk(Write& write, RecordingId recording, std::string_view encoding, std::int64_t size,
                  std::int64_t checksum, wire::Bytes data) {
  write.sql().run(R"(
      INSERT INTO chunk (recording, position, encoding, size, checksum, data) VALUES
      (?1, (SELECT ifnull(max(position) + 1, 0) FROM chunk WHERE recording = ?1), ?, ?, ?, ?))",
                  recording, encoding, size, checksum, data);
}

void insert_chunks(Write& write, RecordingId recording, const Packed& packed) {
  for (const Chunk& chunk : packed.chunks) {
    insert_chunk(write, recording, chunk.encoding, chunk.size, chunk.checksum, chunk.data);
  }
}

std::int64_t count_arrivals(Write& write, RecordingId recording, Tally added,
                            std::optional<wire::Instant> published = {}) {
  Database& sql = write.sql();
  sql.run(R"(
      UPDATE recording SET open = 1, messages = messages + ?, lost = lost + ?, bytes = bytes + ?,
        to_ms = ifnull(?, to_ms)
      WHERE id = ?)",
          added.messages, added.lost, added.bytes, milliseconds_of(published), recording);
  return sql.integer("SELECT bytes FROM recording WHERE id = ?", recording);
}

/// Gives an exercise the trainee and the scenario that it lacks.
void take_names(Write& write, const fb::Begin& begin) {
  const std::string_view trainee = wire::text(begin.trainee());
  meet_trainee(write, trainee);
  write.sql().run(R"(
      UPDATE exercise SET recorded_trainee = ?2, trainee = ifnull(trainee, ?2),
        scenario = ifnull(?3, scenario),
        scenario_set = iif(scenario = ?3, scenario_set, (SELECT rule_set FROM scenario WHERE name = ?3))
      WHERE id = ?1)",
                  wire::text(begin.exercise()), or_null(trainee),
                  or_null(wire::text(begin.scenario())));
}

void delete_recording(Write& write, RecordingId recording) {
  write.sql().run("DELETE FROM recording WHERE id = ?", recording);
}

std::optional<std::string> settle_repeat(Write& write, RecordingId newcomer,
                                         const std::string& exercise) {
  Store& store = write.store();
  const RecordingId held = recording_of(store, exercise).value();
  const telemetry::Comparison comparison =
      telemetry::compare(read_recording(store, held), read_recording(store, newcomer));
  switch (comparison.likeness) {
    case telemetry::Likeness::repeat:
      delete_recording(write, newcomer);
      break;
    case telemetry::Likeness::fuller:
      // What further sources sent may lie inside the partial copy, if that was imported.
      if (const wire::Records own = unpack(load_own(store, held));
          !telemetry::joined_part(own).empty()) {
        const RecordingId kept = open_joined(write, "", exercise);
        append_records(write, kept, telemetry::joined_part(own));
        suspend_recording(write, kept);
      }
      write.sql().run("UPDATE exercise SET recording = ? WHERE id = ?", newcomer, exercise);
      write.sql().run("UPDATE recording SET repeats = NULL WHERE id = ?", newcomer);
      delete_recording(write, held);
      break;
    case telemetry::Likeness::clash:
      // The difference may name a trainee, so only the sender is told it.
      keep_rejected(write, held, "",
                    "another recording under this id, with other content, was not scored", {});
      return describe_clash(exercise, comparison);
  }
  return std::nullopt;
}

/// Whether a further source's recording says nothing that an earlier one of its exercise did not.
bool repeats_joined(Store& store, RecordingId recording) {
  const auto earlier = store.sql().all(&Query::integer, R"(
      SELECT id FROM recording WHERE joins = (SELECT joins FROM recording WHERE id = ?1)
        AND id < ?1 AND NOT open ORDER BY id LIMIT 64)",
                                       recording);
  if (earlier.empty()) return false;
  const wire::Records newcomer = unpack(load_own(store, recording));
  return std::ranges::any_of(earlier, [&](RecordingId held) {
    return telemetry::repeats(unpack(load_own(store, held)), newcomer);
  });
}

}  // namespace

Chunk read_chunk(Query& row) {
  Chunk chunk{row.text(), row.integer(), row.integer(), {}};
  const wire::Bytes data = row.bytes();
  chunk.data.assign(data.begin(), data.end());
  return chunk;
}

std::string describe_clash(std::string_view exercise, const telemetry::Comparison& comparison) {
  return fmt::format(
      "the exercise \"{}\" already exists with other content: {}. Give the new one its own id",
      exercise, comparison.difference);
}

RecordingId open_recording(Write& write, const fb::Message* begin, std::string_view station,
                           std::string_view rule_set) {
  Database& sql = write.sql();
  if (begin == nullptr) {
    return sql.integer("INSERT INTO recording (station) VALUES (?) RETURNING id", station);
  }
  const fb::Begin& facts = *begin->body_as_Begin();
  const std::string_view id = wire::text(facts.exercise());
  if (!wire::text(facts.station()).empty()) station = wire::text(facts.station());
  const bool repeats = recording_of(write.store(), id).has_value();
  const RecordingId recording = sql.integer(
      R"(INSERT INTO recording (station, begin_json, repeats, messages) VALUES (?, ?, ?, 1)
         RETURNING id)",
      or_null(station), telemetry::to_json(*begin), or_null(repeats ? id : ""));
  if (repeats) return recording;

  const auto parsed = wire::parse_instant(wire::text(facts.started()));
  const std::string started = parsed ? wire::format_instant(parsed->instant).data() : "";
  sql.run(R"(INSERT INTO exercise (id, scenario, kind, started, recording, rule_set)
             VALUES (?, 'unspecified', ?, ?, ?, ?))",
          id, wire::text(facts.kind()), or_null(started), recording, or_null(rule_set));
  take_names(write, facts);
  return recording;
}

void supply_names(Write& write, RecordingId recording, const std::string& trainee,
                  const std::string& scenario) {
  const auto json = write.sql().one(
      &Query::text, "SELECT begin_json FROM recording WHERE id = ? AND repeats ISNULL", recording);
  if (!json) return;
  const wire::Records sent = unpack({*json, {}, {}});
  const wire::Records named =
      telemetry::with_names(wire::Record(sent.data()).message(), trainee, scenario);
  const fb::Message& begin = wire::Record(named.data()).message();
  write.sql().run("UPDATE recording SET begin_json = ? WHERE id = ?", telemetry::to_json(begin),
                  recording);
  take_names(write, *begin.body_as_Begin());
}

RecordingId open_joined(Write& write, std::string_view station, std::string_view exercise) {
  return write.sql().integer("INSERT INTO recording (station, joins) VALUES (?, ?) RETURNING id",
                             or_null(station), exercise);
}

void note_beginning(Write& write, RecordingId recording, wire::Instant published) {
  write.sql().run("UPDATE recording SET from_ms = ?1, to_ms = ?1 WHERE id = ?2",
                  milliseconds_of(published), recording);
}

std::int64_t append_records(Write& write, RecordingId recording, wire::Words records,
                            std::optional<wire::Instant> published) {
  // This much compresses well as it is, and that costs less than writing it raw.
  if (records.size_bytes() >= chunk_bytes / 8) {
    const Packed packed = pack(records);
    insert_chunks(write, recording, packed);
    return count_arrivals(write, recording, packed.tally, published);
  }
  insert_chunk(write, recording, "raw", static_cast<std::int64_t>(records.size_bytes()),
               static_cast<std::int64_t>(wire::checksum(records)), wire::bytes_of(records));
  return count_arrivals(write, recording, tally(records), published);
}

void suspend_recording(Write& write, RecordingId recording) {
  Database& sql = write.sql();
  sql.run("UPDATE recording SET open = 0 WHERE id = ?", recording);
  if (const std::string exercise = exercise_of(write.store(), recording); !exercise.empty()) {
    owe(write, Stage::adapt, exercise);
  }
  if (sql.integer("SELECT 1 FROM chunk WHERE recording = ? AND encoding = 'raw' LIMIT 1",
                  recording) != 0) {
    owe(write, Stage::compact, std::to_string(recording));
  }
}

std::optional<std::string> close_recording(Write& write, RecordingId recording) {
  const auto repeats = write.sql().one(
      &Query::text, "SELECT repeats FROM recording WHERE id = ? AND repeats NOTNULL", recording);
  auto clash = repeats ? settle_repeat(write, recording, *repeats) : std::nullopt;
  if (repeats_joined(write.store(), recording)) delete_recording(write, recording);
  suspend_recording(write, recording);
  return clash;
}

void add_exercise(Write& write, const Packed& packed, std::string_view rule_set) {
  const wire::Records begin = unpack({packed.begin_json, {}, {}});
  const RecordingId recording =
      open_recording(write, &wire::Record(begin.data()).message(), "", rule_set);
  insert_chunks(write, recording, packed);
  count_arrivals(write, recording, packed.tally);
  if (const auto clash = close_recording(write, recording)) throw Error("{}", *clash);
}

std::vector<RecordingId> all_recordings(Store& store) {
  return store.sql().all(&Query::integer, "SELECT id FROM recording");
}

std::optional<RecordingId> recording_of(Store& store, std::string_view exercise) {
  return store.sql().one(&Query::integer, "SELECT recording FROM exercise WHERE id = ?", exercise);
}

std::string exercise_of(Store& store, RecordingId recording) {
  return store.sql()
      .one(&Query::text, "SELECT id FROM exercise WHERE recording = ?", recording)
      .value_or("");
}

std::string joined_exercise(Store& store, RecordingId recording) {
  return store.sql()
      .one(&Query::text, "SELECT joins FROM recording WHERE id = ?", recording)
      .value_or("");
}

std::string exercise_at(Store& store, std::string_view station, wire::Instant when, bool is_now) {
  // A batch gathers its messages for about this long before it is sealed.
  constexpr std::int64_t batch_ms = 50;
  return store.sql()
      .one(&Query::text, R"(
      SELECT e.id FROM (SELECT * FROM recording WHERE station = ?1 AND from_ms <= ?2 + ?3
                        ORDER BY from_ms DESC, id DESC LIMIT 1) r
      JOIN exercise e ON e.recording = r.id WHERE ?2 <= to_ms + ?3 OR (open AND ?4))",
           station, milliseconds_of(when), batch_ms, is_now)
      .value_or("");
}

Packed load_own(Store& store, RecordingId recording) {
  return {
      store.sql()
          .one(&Query::text, "SELECT begin_json FROM recording WHERE id = ?", recording)
          .value_or(""),
      store.sql().all(
          read_chunk,
          "SELECT encoding, size, checksum, data FROM chunk WHERE recording = ? ORDER BY position",
          recording),
      {}};
}

void replace_own(Write& write, RecordingId recording, const Packed& packed) {
  write.sql().run("UPDATE recording SET begin_json = ? WHERE id = ?", or_null(packed.begin_json),
                  recording);
  write.sql().run("DELETE FROM chunk WHERE recording = ?", recording);
  insert_chunks(write, recording, packed);
}

Packed load_recording(Store& store, RecordingId recording) {
  Packed packed = load_own(store, recording);
  for (const RecordingId joined : store.sql().all(&Query::integer, R"(
      SELECT r.id FROM exercise e JOIN recording r ON r.joins = e.id
      WHERE e.recording = ? ORDER BY r.id)",
                                                  recording)) {
    Packed further = load_own(store, joined);
    std::ranges::move(further.chunks, std::back_inserter(packed.chunks));
  }
  return packed;
}

wire::Records read_recording(Store& store, RecordingId recording) {
  const Snapshot snapshot(store);
  return unpack(load_recording(store, recording));
}

void keep_rejected(Write& write, std::optional<RecordingId> recording, std::string_view station,
                   std::string_view reason, wire::Bytes data) {
  data = data.first(std::min(data.size(), std::size_t{1} << 20));
  // Nobody can tell whose it is, or take it out again when consent is withdrawn.
  if (may_hold_posture(data)) data = {};
  write.sql().run("INSERT INTO rejected (recording, station, reason, data) VALUES (?, ?, ?, ?)",
                  recording, station, reason, data);
}

}  // namespace davit::store
