#include "davit/store/queries.hpp"

#include "sqlite.hpp"

namespace davit::store {
namespace {

Exercise read_exercise(Query& row) {
  return {row.text(), row.text(), row.text(),    row.text(),   row.text(),
          row.text(), row.text(), row.integer(), row.integer()};
}

Measure read_measure(Query& row) {
  return {row.text(), row.real(), row.text(), row.real(),
          row.text(), row.text(), row.real(), row.text()};
}

TaskOutcome read_task(Query& row) {
  return {row.text(), row.text(), row.text(), row.text(), row.real(), row.real(), row.text(), {}};
}

Value read_value(Query& row) { return {row.text(), row.real(), row.real()}; }
Score read_score(Query& row) { return {row.text(), row.text(), row.real(), row.text()}; }
Cohort read_cohort(Query& row) { return {row.integer(), row.text()}; }
Derivation read_derivation(Query& row) { return {row.text(), row.text(), row.text(), row.text()}; }

}  // namespace

#define DAVIT_SELECT_EXERCISES                                                         \
  "SELECT exercise, trainee, scenario, kind, started, station, state, messages, lost " \
  "FROM exercise_status "

std::vector<Exercise> all_exercises(Store& store) {
  return store.sql().all(read_exercise, DAVIT_SELECT_EXERCISES "ORDER BY started, number");
}

std::vector<Exercise> exercises_of_trainee(Store& store, std::string_view trainee) {
  return store.sql().all(
      read_exercise, DAVIT_SELECT_EXERCISES "WHERE trainee = ? ORDER BY started, number", trainee);
}

std::vector<Exercise> exercises_of_cohort(Store& store, CohortId cohort) {
  return store.sql().all(
      read_exercise,
      DAVIT_SELECT_EXERCISES
      "JOIN cohort_member USING (exercise) WHERE cohort = ? ORDER BY started, number",
      cohort);
}

std::optional<Exercise> find_exercise(Store& store, std::string_view id) {
  return store.sql().one(read_exercise, DAVIT_SELECT_EXERCISES "WHERE exercise = ?", id);
}

bool has_scenario(Store& store, std::string_view scenario) {
  return store.sql().integer("SELECT 1 FROM exercise WHERE scenario = ? LIMIT 1", scenario) != 0;
}

std::vector<Cohort> cohorts_of_scenario(Store& store, std::string_view scenario) {
  return store.sql().all(read_cohort,
                         "SELECT id, variant FROM cohort WHERE scenario = ? ORDER BY kind, variant",
                         scenario);
}

std::optional<Cohort> cohort_of(Store& store, std::string_view exercise) {
  return store.sql().one(
      read_cohort,
      "SELECT id, variant FROM cohort_member JOIN cohort ON id = cohort WHERE exercise = ?",
      exercise);
}

std::vector<TaskOutcome> task_outcomes(Store& store, std::string_view exercise) {
  std::vector<TaskOutcome> tasks = store.sql().all(read_task, R"(
      SELECT task, verdict, judge, target, start_s, end_s, reason FROM task_outcome
      WHERE exercise = ? ORDER BY position)",
                                                   exercise);
  for (TaskOutcome& task : tasks) {
    task.measures = store.sql().all(read_measure, R"(
        SELECT name, value, comparison, limit_value, limit_source, verdict, t, note FROM measure
        WHERE exercise = ? AND task = ? ORDER BY position)",
                                    exercise, task.task);
  }
  return tasks;
}

std::vector<Value> metrics(Store& store, std::string_view exercise) {
  return store.sql().all(read_value,
                         "SELECT name, value, NULL FROM metric WHERE exercise = ? ORDER BY name",
                         exercise);
}

std::vector<Value> samples(Store& store, std::string_view exercise) {
  return store.sql().all(read_value,
                         "SELECT name, value, t FROM series WHERE exercise = ? ORDER BY name, t",
                         exercise);
}

std::vector<Score> scores(Store& store, std::string_view exercise) {
  return store.sql().all(
      read_score, "SELECT scorer, name, value, text FROM score WHERE exercise = ?", exercise);
}

std::vector<Score> issued_scores(Store& store, std::string_view exercise) {
  return store.sql().all(read_score,
                         "SELECT scorer, name, value, text FROM issued_score WHERE exercise = ?",
                         exercise);
}

std::vector<Derivation> derivations(Store& store, std::string_view exercise) {
  return store.sql().all(read_derivation, R"(
      SELECT plugin, library_sha256, rule_set, failure FROM derivation
      WHERE exercise = ? ORDER BY plugin)",
                         exercise);
}

std::vector<std::string> warnings(Store& store, std::string_view exercise) {
  std::vector<std::string> all = store.sql().all(
      &Query::text, "SELECT text FROM warning WHERE exercise = ? ORDER BY position", exercise);
  store.sql().each([&](Query& row) { all.push_back(row.text()); }, R"(
      SELECT 'Set aside on arrival' || iif(count(*) > 1, ', ' || count(*) || ' times', '')
             || ': ' || reason
      FROM rejected WHERE recording = (SELECT recording FROM exercise WHERE id = ?)
      GROUP BY reason ORDER BY min(id) LIMIT 50)",
                   exercise);
  return all;
}

std::int64_t messages_set_aside(Store& store) {
  return store.sql().integer(R"(
      SELECT (SELECT ifnull(sum(messages), 0) FROM recording
              WHERE (repeats IS NOT NULL OR begin_json IS NULL) AND NOT (open AND repeats NOTNULL))
           + (SELECT count(*) FROM rejected WHERE recording ISNULL))");
}

}  // namespace davit::store
