#include "davit/store/scores.hpp"

#include <limits>

#include "sqlite.hpp"

namespace davit::store {

namespace {

/// The class list's word, or else the first that came with one of their exercises.
std::string background_of(Database& sql, std::string_view trainee) {
  return sql
      .one(&Query::text, R"(
      SELECT ifnull((SELECT background FROM trainee WHERE id = ?1),
                    (SELECT begin_json ->> 'background' FROM exercise e JOIN recording r ON r.id = e.recording
                     WHERE trainee = ?1 AND recorded_trainee = ?1 AND NOT void
                       AND instr(begin_json, '"background"') AND begin_json ->> 'background' != ''
                     ORDER BY started, number LIMIT 1)))",
           trainee)
      .value();
}

/// `row` goes on with the exercise's scenario and start.
void add_facts(Database& sql, Query& row, const std::string& background, Run& run) {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  run.facts.push_back({"scenario", none, row.text()});
  if (const auto started = wire::parse_instant(row.text()))
    run.facts.push_back({"started_s",
                         std::chrono::duration<double>(started->instant.time_since_epoch()).count(),
                         {}});
  if (!background.empty()) run.facts.push_back({"background", none, background});
  sql.each([&](Query& metric) { run.facts.push_back({metric.text(), metric.real().value(), {}}); },
           "SELECT name, value FROM metric WHERE exercise = ? AND value NOTNULL", run.exercise);
}

}  // namespace

std::vector<Run> trainee_runs(Store& store, std::string_view trainee, std::string_view summary) {
  const Snapshot snapshot(store);
  Database& sql = store.sql();
  const std::string background = background_of(sql, trainee);
  std::vector<Run> runs;
  sql.each(
      [&](Query& row) {
        Run run{.exercise = row.text(), .judged = true, .trainee = std::string(trainee)};
        run.summary = load_summary(store, run.exercise, summary);
        run.findings =
            sql.all([](Query& found) { return std::pair{found.text(), found.text()}; },
                    "SELECT variable, state FROM bn_evidence WHERE exercise = ?", run.exercise);
        if (run.findings.empty() && run.summary.empty()) return;
        add_facts(sql, row, background, runs.emplace_back(std::move(run)));
      },
      R"(SELECT id, scenario, started FROM exercise WHERE trainee = ? AND NOT void
         ORDER BY started, number)",
      trainee);
  return runs;
}

std::vector<Run> all_results(Store& store, bool with_facts) {
  const Snapshot snapshot(store);
  Database& sql = store.sql();
  std::vector<Run> runs;
  std::string background;
  sql.each(
      [&](Query& row) {
        std::pair finding{row.text(), row.text()};
        if (std::string exercise = row.text(); runs.empty() || runs.back().exercise != exercise) {
          Run run{.exercise = std::move(exercise), .trainee = row.text()};
          if (with_facts && (runs.empty() || runs.back().trainee != run.trainee))
            background = background_of(sql, run.trainee);
          if (with_facts) add_facts(sql, row, background, run);
          runs.push_back(std::move(run));
        }
        runs.back().findings.push_back(std::move(finding));
      },
      R"(SELECT variable, state, e.id, trainee, scenario, started
         FROM exercise e CROSS JOIN bn_evidence ON exercise = e.id
         WHERE trainee NOTNULL ORDER BY trainee, started, number)");
  return runs;
}

// The joins are fixed in this order so that the index gives the order, with no sort of blobs.
#define DAVIT_SELECT_COHORT(summaries)                                             \
  "SELECT e.id, s.data FROM exercise e "                                           \
  "CROSS JOIN cohort_member m ON m.exercise = e.id AND m.cohort = ?1 "             \
  "CROSS JOIN summary s " summaries                                                \
  " AND s.exercise = e.id AND s.name = ?2 "                                        \
  "WHERE e.scenario = (SELECT scenario FROM cohort WHERE id = ?1) AND NOT e.void " \
  "ORDER BY e.started, e.number"

std::vector<Run> cohort_runs(Store& store, CohortId cohort, std::string_view summary) {
  const char* sql = summary == "fram.profile"
                        ? DAVIT_SELECT_COHORT("INDEXED BY summary_profile ON name = 'fram.profile'")
                        : DAVIT_SELECT_COHORT("ON true");
  return store.sql().all([](Query& row) { return Run{row.text(), false, {}, row.text(), {}}; }, sql,
                         cohort, summary);
}

std::string load_summary(Store& store, std::string_view exercise, std::string_view name) {
  if (name.empty()) return {};
  return store.sql()
      .one(&Query::text, "SELECT data FROM summary WHERE exercise = ? AND name = ?", exercise, name)
      .value_or("");
}

std::vector<std::string> new_members(Store& store, CohortId cohort) {
  return store.sql().all(
      &Query::text,
      "SELECT exercise FROM cohort_member WHERE cohort = ? AND judged_at ISNULL ORDER BY exercise",
      cohort);
}

std::vector<std::string> stale_members(Store& store, CohortId cohort) {
  return store.sql().all(&Query::text, R"(
      SELECT exercise FROM cohort_member
      WHERE cohort = ?1 AND judged_at IS NOT (SELECT revision FROM cohort WHERE id = ?1)
      ORDER BY exercise)",
                         cohort);
}

std::vector<CohortId> stale_cohorts(Store& store, int max_members) {
  return store.sql().all(&Query::integer, R"(
      SELECT id FROM cohort c
      WHERE EXISTS (SELECT 1 FROM cohort_member WHERE cohort = c.id AND judged_at < c.revision)
        AND (SELECT 1 FROM cohort_member WHERE cohort = c.id LIMIT 1 OFFSET ?) ISNULL)",
                         max_members);
}

void mark_judged(Write& write, const std::vector<std::string>& exercises) {
  for (const std::string& exercise : exercises) {
    write.sql().run(R"(
        UPDATE cohort_member SET judged_at = (SELECT revision FROM cohort WHERE id = cohort)
        WHERE exercise = ?)",
                    exercise);
  }
}

void save_scores(Write& write, const std::vector<Run>& runs, const Derivation& derivation,
                 const fb::worker::Response* scores) {
  for (const Run& run : runs) {
    if (!run.judged) continue;
    write.sql().run("DELETE FROM score WHERE exercise = ? AND scorer = ?", run.exercise,
                    derivation.plugin);
    save_derivation(write, run.exercise, derivation);
  }
  if (scores == nullptr || scores->scores() == nullptr) return;
  for (const fb::worker::Score* score : *scores->scores()) {
    write.sql().run("REPLACE INTO score VALUES (?, ?, ?, ?, ?)", runs.at(score->run()).exercise,
                    derivation.plugin, wire::text(score->name()), score->value(),
                    or_null(wire::text(score->text())));
  }
}

void issue_scores(Write& write, std::string_view exercise, std::string_view scorer) {
  if (write.sql().integer("SELECT 1 FROM issued_score WHERE exercise = ? AND scorer = ? LIMIT 1",
                          exercise, scorer) != 0) {
    return;
  }
  write.sql().run(R"(
      INSERT INTO issued_score
      SELECT s.exercise, s.scorer, s.name, s.value, s.text, strftime('%Y-%m-%dT%H:%M:%fZ'),
             d.library_sha256, d.rule_set
      FROM score s JOIN derivation d ON d.exercise = s.exercise AND d.plugin = s.scorer
      WHERE s.exercise = ? AND s.scorer = ?)",
                  exercise, scorer);
}

}  // namespace davit::store
