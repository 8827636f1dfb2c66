#include "davit/store/sources.hpp"

#include "sqlite.hpp"

namespace davit::store {

namespace {

Source read_source(Query& row) {
  return {row.text(),
          row.text(),
          static_cast<std::uint64_t>(row.integer()),
          static_cast<std::uint64_t>(row.integer()),
          row.maybe_integer(),
          row.text(),
          static_cast<Lead>(row.integer()),
          *row.real(),
          *row.real(),
          row.real(),
          row.text(),
          row.integer() != 0,
          row.maybe_text()};
}

}  // namespace

std::optional<Source> find_source(Store& store, std::string_view id) {
  return store.sql().one(read_source, "SELECT * FROM source WHERE id = ?", id);
}

std::optional<Source> recording_source(Store& store, std::string_view station) {
  return store.sql().one(read_source, R"(
      SELECT s.* FROM source s CROSS JOIN recording r ON r.id = s.recording
      WHERE s.station = ? AND lead IN (1, 2) AND r.open ORDER BY r.id DESC LIMIT 1)",
                         station);
}

bool is_astray(Store& store, std::string_view station) {
  return store.sql().integer(
             R"(
      SELECT 1 FROM source WHERE station = ? AND lead = 0 AND joins ISNULL AND recording NOTNULL
      LIMIT 1)",
             station) != 0;
}

std::vector<std::string> recording_sources(Store& store) {
  return store.sql().all(
      &Query::text,
      "SELECT s.id FROM source s CROSS JOIN recording r ON r.id = s.recording WHERE r.open");
}

void save_source(Write& write, const Source& source) {
  // A recording may have been replaced by a fuller copy since the source was read.
  write.sql().run(
      "REPLACE INTO source VALUES (?, ?, ?, ?, (SELECT id FROM recording WHERE id = ?), ?, ?, ?, "
      "?, ?, ?, ?, ?)",
      source.id, source.station, source.next_seq, source.unreported_loss, source.recording,
      source.refusal, static_cast<int>(source.lead), source.clock_s, source.begin_s, source.end_s,
      or_null(source.task), source.paused, source.joins);
}

void forget_source(Write& write, std::string_view id) {
  write.sql().run("DELETE FROM source WHERE id = ?", id);
}

}  // namespace davit::store
