#include "davit/store/copies.hpp"

#include "davit/store/queries.hpp"
#include "davit/store/recordings.hpp"
#include "sqlite.hpp"

namespace davit::store {

void note_copy(Store& store, const Copy& copy) {
  Write write(store);
  write.sql().run(R"(
      INSERT INTO copy (kind, place, trainee, last_recording)
      VALUES (?, ?, ?, (SELECT ifnull(max(id), 0) FROM recording)))",
                  copy.kind, copy.place, or_null(copy.trainee));
  write.commit();
}

void note_copy_of(Store& store, std::string_view exercise, std::string kind, std::string place) {
  note_copy(store, {std::move(kind), std::move(place), get_exercise(store, exercise).trainee});
}

std::vector<Copy> copies_holding(Store& store, std::string_view trainee) {
  // A backup has the class lists too, and so may hold someone from before their first exercise.
  return store.sql().all(
      [](Query& row) { return Copy{row.text(), row.text(), row.text(), row.text()}; }, R"(
      SELECT kind, place, trainee, made FROM copy
      WHERE trainee = ?1 OR trainee ISNULL AND (
        kind = 'backup' AND (SELECT listed FROM trainee WHERE id = ?1)
        OR last_recording >= (SELECT min(recording) FROM exercise WHERE ?1 IN (trainee, recorded_trainee)))
      ORDER BY id)",
      trainee);
}

void copy_database(Store& store, const std::filesystem::path& path, const KeptFiles& files) {
  // A relative path might be taken for a URI.
  const std::string whole = std::filesystem::absolute(path);
  store.sql().run("VACUUM INTO ?", whole);
  Database copy(whole);
  copy.script("BEGIN; DELETE FROM session");
  for (const auto& [name, content] : files)
    copy.run("REPLACE INTO kept_file VALUES (?, ?)", name, wire::bytes_of(content));
  copy.script("COMMIT");
}

KeptFiles take_kept_files(Write& write) {
  KeptFiles files;
  write.sql().each([&](Query& row) { files.insert({row.text(), row.text()}); },
                   "DELETE FROM kept_file RETURNING name, content");
  return files;
}

void suspend_all(Write& write) {
  for (const RecordingId recording :
       write.sql().all(&Query::integer, "SELECT id FROM recording WHERE open"))
    suspend_recording(write, recording);
}

bool is_in_use(Store& store) {
  return store.sql().integer(R"(
      SELECT EXISTS (SELECT 1 FROM recording UNION ALL SELECT 1 FROM trainee UNION ALL SELECT 1 FROM decision
                     UNION ALL SELECT 1 FROM scenario UNION ALL SELECT 1 FROM account
                     UNION ALL SELECT 1 FROM station_key))") != 0;
}

}  // namespace davit::store
