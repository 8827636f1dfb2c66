#include "davit/store/sources.hpp"

#include "sqlite.hpp"

namespace davit::store {

std::optional<Source> find_source(Store& store, std::string_view id) {
  const auto read = [](Query& row) {
    return Source{row.text(),
                  row.text(),
                  static_cast<std::uint64_t>(row.integer()),
                  static_cast<std::uint64_t>(row.integer()),
                  row.maybe_integer(),
                  row.text()};
  };
  return store.sql().one(read, R"(SELECT id, station, next_seq, unreported_loss, recording, refusal
                                  FROM source WHERE id = ?)",
                         id);
}

std::vector<std::string> recording_sources(Store& store) {
  return store.sql().all(
      &Query::text,
      "SELECT s.id FROM source s CROSS JOIN recording r ON r.id = s.recording WHERE r.open");
}

void save_source(Write& write, const Source& source) {
  // A recording may have been replaced by a fuller copy since the source was read.
  write.sql().run(
      "REPLACE INTO source VALUES (?, ?, ?, ?, (SELECT id FROM recording WHERE id = ?), ?)",
      source.id, source.station, source.next_seq, source.unreported_loss, source.recording,
      source.refusal);
}

void forget_source(Write& write, std::string_view id) {
  write.sql().run("DELETE FROM source WHERE id = ?", id);
}

}  // namespace davit::store
