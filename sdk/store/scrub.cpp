#include "davit/store/scrub.hpp"

#include <mutex>

#include "sqlite.hpp"

namespace davit::store {

void owe_scrub(Write& write) { write.sql().run("REPLACE INTO scrub_owed VALUES ('')"); }

void scrub_if_owed(Store& store) {
  Database& sql = store.sql();
  if (sql.integer("SELECT 1 FROM scrub_owed LIMIT 1") == 0) return;
  system::LockFile writing(store.folder() / "write.lock");
  const std::lock_guard lock(writing);
  // Even secure_delete leaves copies of rows that once moved between pages.
  sql.script("VACUUM");
  // The hub waits meanwhile, so a reader that stays is not waited for long.
  const std::int64_t patience_ms = sql.integer("PRAGMA busy_timeout");
  sql.script("PRAGMA busy_timeout = 5000");
  const bool is_held = sql.integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0;
  sql.script(fmt::format("PRAGMA busy_timeout = {}", patience_ms).c_str());
  if (is_held) {
    throw Outage(
        "{}: what was deleted cannot be wiped while another program is reading davit.db. "
        "Close that program, then run `davit rescore`",
        store.folder().string());
  }
  sql.run("DELETE FROM scrub_owed");
}

}  // namespace davit::store
