#include "davit/store/jobs.hpp"

#include "sqlite.hpp"

namespace davit::store {

void owe(Write& write, Stage stage, std::string_view subject) {
  write.sql().run("REPLACE INTO job (stage, subject) VALUES (?, ?)", static_cast<int>(stage),
                  subject);
}

void owe_everything(Write& write) {
  write.sql().run(R"(
      REPLACE INTO job (stage, subject)
      SELECT ?, e.id FROM exercise e JOIN recording r ON r.id = e.recording
      WHERE NOT r.open ORDER BY e.number)",
                  static_cast<int>(Stage::adapt));
}

std::vector<Job> next_jobs(Store& store, Stage last, int limit) {
  const auto read = [](Query& row) {
    return Job{row.integer(), static_cast<Stage>(row.integer()), row.text()};
  };
  return store.sql().all(read, R"(
      SELECT id, stage, subject FROM job
      WHERE stage = (SELECT min(stage) FROM job) AND stage <= ? ORDER BY id LIMIT ?)",
                         static_cast<int>(last), limit);
}

std::int64_t count_jobs(Store& store, Stage last) {
  return store.sql().integer("SELECT count(*) FROM job WHERE stage <= ?", static_cast<int>(last));
}

void finish(Write& write, const Job& job) {
  write.sql().run("DELETE FROM job WHERE id = ?", job.id);
}

}  // namespace davit::store
