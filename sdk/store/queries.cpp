#include "davit/store/queries.hpp"

#include "davit/error.hpp"
#include "davit/store/names.hpp"
#include "search.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

Exercise read_exercise(Query& row) {
  return {row.text(),    row.text(),         row.text(),         row.text(),
          row.text(),    row.text(),         row.text(),         row.integer(),
          row.integer(), row.integer() != 0, row.text(),         row.integer(),
          row.integer(), row.integer(),      row.integer() != 0, row.integer() != 0};
}

Measure read_measure(Query& row) {
  return {row.text(), row.real(), row.text(), row.real(),
          row.text(), row.text(), row.real(), row.text()};
}

TaskOutcome read_task(Query& row) {
  return {row.text(), row.text(), row.text(), row.text(), row.real(),
          row.real(), row.text(), row.text(), {}};
}

Value read_value(Query& row) { return {row.text(), row.real(), row.real()}; }
Score read_score(Query& row) { return {row.text(), row.text(), row.real(), row.text()}; }
Cohort read_cohort(Query& row) { return {row.integer(), row.text()}; }
Derivation read_derivation(Query& row) { return {row.text(), row.text(), row.text(), row.text()}; }

}  // namespace

#define DAVIT_SELECT_EXERCISES                                                                  \
  "SELECT exercise, trainee, scenario, kind, started, station, state, messages, lost, signed, " \
  "(SELECT name FROM trainee WHERE id = x.trainee), sum(verdict = 'pass'), "                    \
  "sum(verdict IN ('pass', 'fail')), sum(verdict = 'not_measurable'), "                         \
  "EXISTS (SELECT 1 FROM standing_flag WHERE exercise = x.exercise), "                          \
  "(SELECT aborted FROM exercise WHERE number = x.number) "                                     \
  "FROM exercise_status x LEFT JOIN task_outcome USING (exercise) "

// Only the numbers are filtered and sorted, so that rows outside the page cost little.
#define DAVIT_FILTER_EXERCISES                                                                \
  "AND (?2 = '' OR scenario = ?2) AND CASE ?3 "                                               \
  "WHEN 1 THEN trainee ISNULL AND NOT void "                                                  \
  "WHEN 2 THEN NOT signed AND NOT void AND recording NOT IN (SELECT id FROM recording WHERE " \
  "open) "                                                                                    \
  "WHEN 3 THEN id IN standing_flag ELSE 1 END "                                               \
  "AND (?4 = '*' OR id GLOB ?4 OR scenario GLOB ?4 "                                          \
  "OR trainee IN (SELECT id FROM trainee WHERE id GLOB ?4 OR name GLOB ?4 OR class GLOB ?4) " \
  "OR recording IN (SELECT id FROM recording WHERE station NOTNULL AND station GLOB ?4)) "

std::vector<Exercise> list_exercises(Store& store, const ExerciseFilter& filter) {
  const auto select = [&](const char* sql) {
    return store.sql().all(&Query::integer, sql, filter.trainee, filter.scenario,
                           static_cast<int>(filter.only), containing(filter.search),
                           filter.page.limit, filter.page.offset, filter.newest_first);
  };
  const std::vector<std::int64_t> numbers = select(
      !filter.trainee.empty()
          ? "SELECT number FROM exercise WHERE trainee = ?1 " DAVIT_FILTER_EXERCISES
            "ORDER BY iif(?7, started, 0) DESC, iif(?7, number, 0) DESC, started, number LIMIT ?5 "
            "OFFSET ?6"
      : filter.newest_first ? "SELECT number FROM exercise WHERE ?7 " DAVIT_FILTER_EXERCISES
                              "ORDER BY started DESC, number DESC LIMIT ?5 OFFSET ?6"
                            : "SELECT number FROM exercise WHERE NOT ?7 " DAVIT_FILTER_EXERCISES
                              "ORDER BY started, number LIMIT ?5 OFFSET ?6");
  std::vector<Exercise> exercises;
  exercises.reserve(numbers.size());
  for (const std::int64_t number : numbers) {
    store.sql().each([&](Query& row) { exercises.push_back(read_exercise(row)); },
                     DAVIT_SELECT_EXERCISES "WHERE number = ? GROUP BY number", number);
  }
  return exercises;
}

std::optional<Exercise> find_exercise(Store& store, std::string_view id) {
  return store.sql().one(read_exercise,
                         DAVIT_SELECT_EXERCISES "WHERE x.exercise = ? GROUP BY x.exercise", id);
}

Exercise get_exercise(Store& store, std::string_view id) {
  std::optional<Exercise> found = find_exercise(store, id);
  if (!found) throw Unknown("{}", not_found(store, Named::exercise, id));
  return std::move(*found);
}

Exercise finished_exercise(Store& store, std::string_view id) {
  Exercise exercise = get_exercise(store, id);
  if (exercise.state == "recording")
    throw Error("\"{}\" is still being recorded; stop it first", id);
  return exercise;
}

Backlog backlog(Store& store) {
  const auto read = [](Query& row) { return Backlog{row.integer(), row.integer()}; };
  return store.sql()
      .one(read, R"(
          SELECT (SELECT count(*) FROM exercise WHERE trainee ISNULL AND NOT void),
                 (SELECT count(*) FROM exercise INDEXED BY exercise_unsigned WHERE NOT signed AND NOT void)
                 - (SELECT count(*) FROM exercise WHERE recording IN (SELECT id FROM recording WHERE open)
                    AND NOT signed AND NOT void))")
      .value();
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
      SELECT task, verdict, judge, target, start_s, end_s, reason, machine_verdict
      FROM task_outcome WHERE exercise = ? ORDER BY position)",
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

Number metric(Store& store, std::string_view exercise, std::string_view name) {
  return store.sql()
      .one(&Query::real, "SELECT value FROM metric WHERE exercise = ? AND name = ?", exercise, name)
      .value_or(Number());
}

std::vector<Value> samples(Store& store, std::string_view exercise) {
  return store.sql().all(read_value,
                         "SELECT name, value, t FROM series WHERE exercise = ? ORDER BY name, t",
                         exercise);
}

std::vector<telemetry::Bookmark> bookmarks(Store& store, std::string_view exercise) {
  return store.sql().all([](Query& row) { return telemetry::Bookmark{*row.real(), row.text()}; },
                         "SELECT t, text FROM bookmark WHERE exercise = ? ORDER BY position",
                         exercise);
}

std::vector<Activity> activities(Store& store, std::string_view exercise) {
  const auto read = [](Query& row) {
    return Activity{*row.real(), row.text(), row.text(), row.text()};
  };
  return store.sql().all(read, R"(
      SELECT t, from_function, to_function, aspect FROM fram_activity
      WHERE exercise = ? ORDER BY position)",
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
              WHERE (repeats IS NOT NULL OR begin_json IS NULL) AND NOT (open AND repeats NOTNULL)
                AND NOT EXISTS (SELECT 1 FROM exercise WHERE id = joins))
           + (SELECT count(*) FROM rejected WHERE recording ISNULL))");
}

}  // namespace davit::store
