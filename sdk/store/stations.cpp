#include "davit/store/stations.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "sqlite.hpp"

namespace davit::store {
namespace {

Station read_station(Query& row) {
  return {row.text(),
          {row.text(),
           row.text(),
           row.text(),
           {row.text(), row.text()},
           wire::Instant(std::chrono::milliseconds(row.integer()))},
          row.text()};
}

Sighting read_sighting(Query& row) {
  Sighting sighting;
  if (const auto ms = row.maybe_integer()) sighting.heard.emplace(std::chrono::milliseconds(*ms));
  sighting.rate_hz = row.real().value_or(0);
  const wire::Bytes picture = row.bytes();
  sighting.picture.resize(picture.size() / 8);
  if (!picture.empty())
    std::memcpy(sighting.picture.data(), picture.data(), picture.size() / 8 * 8);
  return sighting;
}

void meet_station(Write& write, std::string_view name) {
  write.sql().run("INSERT OR IGNORE INTO station (name) VALUES (?)", name);
}

}  // namespace

#define DAVIT_SELECT_STATIONS                                                            \
  "SELECT name, trainee, scenario, next_exercise, first_task, first_target, chosen_ms, " \
  "last_exercise FROM station "

std::optional<Station> find_station(Store& store, std::string_view name) {
  return store.sql().one(read_station, DAVIT_SELECT_STATIONS "WHERE name = ?", name);
}

std::vector<Station> all_stations(Store& store) {
  return store.sql().all(read_station, DAVIT_SELECT_STATIONS "ORDER BY name");
}

std::int64_t count_stations(Store& store) {
  return store.sql().integer("SELECT count(*) FROM station");
}

Sighting last_sighting(Store& store, std::string_view station) {
  return store.sql()
      .one(read_sighting, "SELECT heard_ms, rate_hz, picture FROM station WHERE name = ?", station)
      .value_or(Sighting{});
}

void save_orders(Write& write, std::string_view station, const Orders& orders) {
  meet_station(write, station);
  write.sql().run(R"(
      UPDATE station SET trainee = ?, scenario = ?, next_exercise = ?, first_task = ?, first_target = ?,
        chosen_ms = iif((trainee, scenario, next_exercise) IS (?1, ?2, ?3), chosen_ms, ?6)
      WHERE name = ?7)",
                  or_null(orders.trainee), or_null(orders.scenario), or_null(orders.next_exercise),
                  or_null(orders.first_task.task), or_null(orders.first_task.target),
                  milliseconds_of(wire::now()), station);
}

void save_sighting(Write& write, std::string_view station, const Sighting& sighting) {
  meet_station(write, station);

  write.sql().run("UPDATE station SET heard_ms = ?, rate_hz = ?, picture = ? WHERE name = ?",
                  milliseconds_of(sighting.heard), sighting.rate_hz,
                  wire::bytes_of(sighting.picture), station);
}

void note_exercise(Write& write, std::string_view station, std::string_view exercise) {
  meet_station(write, station);
  write.sql().run(R"(
      UPDATE station SET last_exercise = ?, next_exercise = NULL, first_task = NULL, first_target = NULL
      WHERE name = ?)",
                  exercise, station);
}

std::string new_exercise_id(Store& store, std::string_view station) {
  std::string when(wire::format_instant(wire::now()).data(), 19);
  std::erase(when, ':');
  const std::string stem = fmt::format("{:.100}_{}", station, when);
  std::string id = stem;
  for (int n = 2; recording_of(store, id); ++n) id = fmt::format("{}_{}", stem, n);
  return id;
}

void order_start(Write& write, std::string_view station) {
  write.sql().run("UPDATE station SET next_exercise = ? WHERE name = ? AND scenario NOTNULL",
                  new_exercise_id(write.store(), station), station);
}

void forget_station(Write& write, std::string_view name) {
  write.sql().run("DELETE FROM station WHERE name = ?", name);
}

std::optional<std::string> end_recording(Write& write, Source& source, bool completed) {
  const RecordingId recording = std::exchange(source.recording, std::nullopt).value();
  // Messages lost at the very end have no record to carry their count.
  write.sql().run("UPDATE recording SET lost = lost + ? WHERE id = ?",
                  std::exchange(source.unreported_loss, 0), recording);
  if (completed) {
    write.sql().run(R"(
        UPDATE station SET trainee = NULL WHERE name = ? AND next_exercise ISNULL
          AND trainee = (SELECT recorded_trainee FROM exercise WHERE recording = ?))",
                    source.station, recording);
  }
  source.lead = Lead::nobody;
  source.end_s.reset();
  source.task.clear();
  return close_recording(write, recording);
}

}  // namespace davit::store
