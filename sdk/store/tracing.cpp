#include "davit/store/tracing.hpp"

#include "sqlite.hpp"

namespace davit::store {
namespace {

MeasureRecord read_record(Query& row) {
  return {row.text(), row.integer(), row.integer(), row.integer()};
}

}  // namespace

// A task that someone has overruled was not as its measures say.
#define DAVIT_TALLY_MEASURES                                                             \
  " SELECT m.name, sum(m.verdict = 'fail'), count(*), count(DISTINCT e.trainee) FROM e " \
  "CROSS JOIN task_outcome t ON t.exercise = e.id AND t.verdict = t.machine_verdict "    \
  "CROSS JOIN measure m ON m.exercise = e.id AND m.task = t.task "                       \
  "WHERE m.verdict IN ('pass', 'fail') AND t.verdict IN ('pass', 'fail') "               \
  "GROUP BY m.name ORDER BY min(m.position)"

std::vector<MeasureRecord> own_measures(Store& store, std::string_view trainee,
                                        std::string_view last) {
  constexpr const char* sql = R"(
      WITH e AS (
        SELECT id, trainee FROM exercise WHERE trainee = ?1 AND NOT void
          AND (ifnull(started, ''), number)
              <= (SELECT ifnull(started, ''), number FROM exercise WHERE id = ?2)))" DAVIT_TALLY_MEASURES;
  return store.sql().all(read_record, sql, trainee, last);
}

std::vector<MeasureRecord> classmates_measures(Store& store, std::string_view trainee,
                                               int exercises) {
  constexpr const char* of_everyone = R"(
      WITH e AS (
        SELECT id, trainee FROM exercise x INDEXED BY exercise_by_start
        WHERE trainee != ?1 AND NOT void AND EXISTS (SELECT 1 FROM measure WHERE exercise = x.id)
        ORDER BY started DESC LIMIT ?3))" DAVIT_TALLY_MEASURES;
  constexpr const char* of_class = R"(
      WITH e AS (
        SELECT id, trainee FROM exercise x
        WHERE trainee IN (SELECT id FROM trainee WHERE class = ?2 AND id != ?1)
          AND NOT void AND EXISTS (SELECT 1 FROM measure WHERE exercise = x.id)
        ORDER BY started DESC LIMIT ?3))" DAVIT_TALLY_MEASURES;
  const std::string name =
      store.sql().one(&Query::text, "SELECT class FROM trainee WHERE id = ?", trainee).value_or("");
  return store.sql().all(read_record, name.empty() ? of_everyone : of_class, trainee, name,
                         exercises);
}

}  // namespace davit::store
