#include "davit/store/compaction.hpp"

#include "davit/store/jobs.hpp"
#include "sqlite.hpp"

namespace davit::store {

Compaction plan_compaction(Store& store, RecordingId recording) {
  constexpr std::size_t max_swaps = 8;
  const Snapshot snapshot(store);
  Database& sql = store.sql();
  Compaction plan{recording, {}};
  for (std::int64_t position = -1; plan.swaps.size() < max_swaps;) {
    const auto first = sql.one(&Query::integer, R"(
        SELECT position FROM chunk WHERE recording = ? AND position > ? AND encoding = 'raw'
        ORDER BY position LIMIT 1)",
                               recording, position);
    if (!first) return plan;
    Packed run;
    std::size_t bytes = 0;
    sql.each_while(
        [&](Query& row) {
          Chunk chunk = read_chunk(row);
          if (chunk.encoding != "raw") return false;
          position = row.integer();
          bytes += chunk.data.size();
          run.chunks.push_back(std::move(chunk));
          return bytes < chunk_bytes;
        },
        R"(SELECT encoding, size, checksum, data, position FROM chunk
           WHERE recording = ? AND position >= ? ORDER BY position)",
        recording, *first);
    plan.swaps.push_back({*first, position, compress(unpack(run))});
  }
  plan.leaves_more = true;
  return plan;
}

void compact(Write& write, const Compaction& compaction) {
  Database& sql = write.sql();
  const RecordingId recording = compaction.recording;
  // A fuller copy may have replaced it meanwhile.
  if (sql.integer("SELECT 1 FROM recording WHERE id = ?", recording) == 0) return;
  for (const auto& [first, last, chunk] : compaction.swaps) {
    sql.run("DELETE FROM chunk WHERE recording = ? AND position BETWEEN ? AND ?", recording, first,
            last);
    sql.run("INSERT INTO chunk VALUES (NULL, ?, ?, ?, ?, ?, ?)", recording, first, chunk.encoding,
            chunk.size, chunk.checksum, wire::Bytes(chunk.data));
  }
  if (compaction.leaves_more) owe(write, Stage::compact, std::to_string(recording));
}

}  // namespace davit::store
