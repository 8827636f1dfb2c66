#include "davit/store/checks.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "davit/store/evidence.hpp"
#include "davit/store/rules.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

struct Results {
  const char* name;
  const char* select;
};

// Nine digits, so that another build of a plugin may round differently.
constexpr std::array<Results, 9> results{{
    {"standing", "SELECT id AS exercise, trainee, void, aborted FROM exercise"},
    {"verdicts", "SELECT exercise, task, verdict, machine_verdict FROM task_outcome"},
    {"measures",
     "SELECT exercise, task, name, format('%.9g', value), limit_value, verdict FROM measure"},
    {"evidence", "SELECT * FROM bn_evidence"},
    {"metrics", "SELECT exercise, name, format('%.9g', value) FROM metric"},
    {"series",
     "SELECT exercise, name, count(*), format('%.9g', total(t * value)) FROM series GROUP BY 1, 2"},
    {"activities", "SELECT exercise, count(*), total(t * position) FROM fram_activity GROUP BY 1"},
    {"engagement", "SELECT * FROM engagement_segment"},
    {"scores",
     "SELECT exercise, scorer, name, format('%.9g', value), text FROM score "
     "WHERE (exercise, scorer) NOT IN temp.stale"},
}};

}  // namespace

Faults check_database(Store& store) {
  const Snapshot snapshot(store);
  Database& sql = store.sql();
  Faults faults = sql.all(&Query::text,
                          "SELECT 'The database is damaged: ' || integrity_check FROM "
                          "pragma_integrity_check(20) WHERE integrity_check != 'ok'");
  if (!faults.empty()) return faults;
  faults = sql.all(&Query::text, R"(
      SELECT DISTINCT 'Rows of ' || "table" || ' refer to rows of ' || parent || ' that are gone' FROM pragma_foreign_key_check)");
  sql.each(
      [&](Query& row) {
        const std::string what = row.text();
        const std::string hash = row.text();
        if (sha256(row.text()) != hash) faults.push_back(what + " no longer has its hash");
      },
      R"(SELECT 'The rule file ' || sha256, sha256, content FROM rule_file UNION ALL
         SELECT 'The signed debrief of "' || d.exercise || '"', value, json
         FROM decision d LEFT JOIN signed_debrief ON decision = id WHERE action = 'sign')");
  return faults;
}

ChunkCheck check_chunks(Store& store,
                        const std::function<void(std::int64_t, std::int64_t)>& progress) {
  Database& sql = store.sql();
  const std::vector<RecordingId> recordings = all_recordings(store);
  ChunkCheck check;
  std::int64_t done = 0;
  for (const RecordingId recording : recordings) {
    const Snapshot snapshot(store);
    std::int64_t missing = sql.integer(R"(
        SELECT messages - (begin_json NOTNULL) - ifnull((SELECT dropped FROM thinned WHERE recording = id), 0)
        FROM recording WHERE id = ?)",
                                       recording);
    std::string fault;
    try {
      sql.each(
          [&](Query& row) {
            ++check.chunks;
            missing -= tally(unpack({"", {read_chunk(row)}, {}})).messages;
          },
          "SELECT encoding, size, checksum, data FROM chunk WHERE recording = ?", recording);
      if (missing != 0)
        fault = fmt::format("its stored telemetry is {} messages {}", std::abs(missing),
                            missing > 0 ? "short" : "too long");
    } catch (const Error&) {
      fault = "a chunk of its telemetry fails its checksum";
    }
    if (!fault.empty()) {
      const std::string exercise =
          exercise_of(store, recording) + joined_exercise(store, recording);
      check.faults.push_back(exercise.empty() ? fmt::format("Recording {}: {}", recording, fault)
                                              : fmt::format("\"{}\": {}", exercise, fault));
    }
    progress(++done, std::ssize(recordings));
  }
  return check;
}

void set_results_aside(Write& write) {
  Database& sql = write.sql();
  // A run's scores against its cohort are only a cache once the cohort has changed.
  sql.script(R"(
      CREATE TEMP TABLE stale AS
      SELECT DISTINCT exercise, scorer FROM cohort_member JOIN cohort c ON c.id = cohort JOIN issued_score USING (exercise)
      WHERE judged_at IS NOT revision)");
  sql.script("CREATE TEMP TABLE failed AS SELECT exercise FROM derivation WHERE failure NOTNULL");
  for (const auto& [name, select] : results)
    sql.script(fmt::format("CREATE TABLE was_{} AS {}", name, select).c_str());
  for (const std::string& exercise : sql.all(&Query::text, R"(
           SELECT id FROM exercise WHERE void OR trainee IS NOT recorded_trainee
           UNION SELECT exercise FROM decision WHERE action IN ('override', 'reassign', 'void'))")) {
    apply_decisions(write, exercise);
  }
}

Faults changed_results(Store& store) {
  Database& sql = store.sql();
  std::map<std::string, std::vector<const char*>> changed;
  for (const Results& part : results) {
    sql.each([&](Query& row) { changed[row.text()].push_back(part.name); },
             sql.kept(fmt::format(
                 "WITH now AS MATERIALIZED ({1}) "
                 "SELECT exercise FROM (SELECT * FROM was_{0} EXCEPT SELECT * FROM now) UNION "
                 "SELECT exercise FROM (SELECT * FROM now EXCEPT SELECT * FROM was_{0})",
                 part.name, part.select)));
  }
  Faults faults = sql.all(&Query::text, R"(
      SELECT format('"%s" cannot be scored again: %s', exercise, failure) FROM derivation
      WHERE failure NOTNULL AND exercise NOT IN temp.failed)");
  for (const auto& [exercise, parts] : changed)
    faults.push_back(fmt::format("\"{}\" differs from a recomputation in its {}", exercise,
                                 fmt::join(parts, ", ")));
  return faults;
}

}  // namespace davit::store
