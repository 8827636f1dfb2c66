#include "davit/store/recordings.hpp"

#include "davit/error.hpp"
#include "davit/store/jobs.hpp"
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

void count_arrivals(Write& write, RecordingId recording, Tally added) {
  write.sql().run(
      "UPDATE recording SET open = 1, messages = messages + ?, lost = lost + ? WHERE id = ?",
      added.messages, added.lost, recording);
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
  const telemetry::Comparison comparison = telemetry::compare(
      unpack(load_recording(store, held)), unpack(load_recording(store, newcomer)));
  switch (comparison.likeness) {
    case telemetry::Likeness::repeat:
      delete_recording(write, newcomer);
      break;
    case telemetry::Likeness::fuller:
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

}  // namespace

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

void append_records(Write& write, RecordingId recording, wire::Words records) {
  insert_chunk(write, recording, "raw", static_cast<std::int64_t>(records.size_bytes()),
               static_cast<std::int64_t>(wire::checksum(records)), wire::bytes_of(records));
  count_arrivals(write, recording, tally(records));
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

std::optional<RecordingId> recording_of(Store& store, std::string_view exercise) {
  return store.sql().one(&Query::integer, "SELECT recording FROM exercise WHERE id = ?", exercise);
}

std::string exercise_of(Store& store, RecordingId recording) {
  return store.sql()
      .one(&Query::text, "SELECT id FROM exercise WHERE recording = ?", recording)
      .value_or("");
}

Packed load_recording(Store& store, RecordingId recording) {
  const auto read_head = [](Query& row) {
    return Packed{row.text(), {}, {row.integer(), row.integer()}};
  };
  const auto read_chunk = [](Query& row) {
    Chunk chunk{row.text(), row.integer(), row.integer(), {}};
    const wire::Bytes data = row.bytes();
    chunk.data.assign(data.begin(), data.end());
    return chunk;
  };
  Packed packed = store.sql()
                      .one(read_head, R"(SELECT begin_json, messages - (begin_json NOTNULL), lost
                                         FROM recording WHERE id = ?)",
                           recording)
                      .value_or(Packed{});
  packed.chunks = store.sql().all(
      read_chunk,
      "SELECT encoding, size, checksum, data FROM chunk WHERE recording = ? ORDER BY position",
      recording);
  return packed;
}

void replace_chunks(Write& write, RecordingId recording, const Packed& packed) {
  if (write.sql().integer(
          "SELECT 1 FROM recording WHERE id = ? AND messages - (begin_json NOTNULL) = ?", recording,
          packed.tally.messages) == 0) {
    return;
  }
  write.sql().run("DELETE FROM chunk WHERE recording = ?", recording);
  insert_chunks(write, recording, packed);
}

void keep_rejected(Write& write, std::optional<RecordingId> recording, std::string_view station,
                   std::string_view reason, wire::Bytes data) {
  write.sql().run("INSERT INTO rejected (recording, station, reason, data) VALUES (?, ?, ?, ?)",
                  recording, station, reason,
                  data.first(std::min(data.size(), std::size_t{1} << 20)));
}

}  // namespace davit::store
