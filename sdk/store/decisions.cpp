#include "davit/store/decisions.hpp"

#include "davit/store/jobs.hpp"
#include "search.hpp"
#include "sqlite.hpp"

namespace davit::store {

DecisionId next_decision(Write& write) {
  return write.sql().integer("SELECT ifnull(max(id), 0) + 1 FROM decision");
}

void add_decision(Write& write, const Decision& d) {
  Database& sql = write.sql();
  sql.run(
      R"(INSERT INTO decision (id, exercise, action, task, value, previous, undoes, author, reason)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?))",
      d.id, d.exercise, d.action, or_null(d.task), or_null(d.value), or_null(d.previous), d.undoes,
      d.by, or_null(d.reason));
  const std::string action =
      sql.one(&Query::text, "SELECT action FROM decision WHERE id = ? AND exercise = ?",
              d.undoes.value_or(d.id), d.exercise)
          .value();
  if (action == "rubric") {
    owe(write, Stage::adapt, d.exercise);
  } else if (action == "adopt") {
    sql.run(
        R"(REPLACE INTO job (stage, subject)
               SELECT DISTINCT ?, trainee FROM exercise WHERE trainee NOTNULL)",
        static_cast<int>(Stage::score_trainee));
  } else if (action == "sign") {
    sql.run(R"(UPDATE exercise SET signed = EXISTS (
                 SELECT 1 FROM standing_decision WHERE exercise = ?1 AND action = 'sign')
               WHERE id = ?1)",
            d.exercise);
  } else if (action == "override" || action == "reassign" || action == "void") {
    apply_decisions(write, d.exercise);
  }
}

#define DAVIT_SELECT_DECISIONS                                                               \
  "SELECT id, exercise, action, task, value, previous, undoes, author, reason, made, "       \
  "(SELECT id FROM decision WHERE exercise = d.exercise AND undoes = d.id) FROM decision d " \
  "WHERE (?2 = 0 OR id = ?2) "                                                               \
  "AND (?3 = '*' OR exercise GLOB ?3 OR author GLOB ?3 OR reason GLOB ?3 OR value GLOB ?3) "

std::vector<Decision> list_decisions(Store& store, const DecisionFilter& filter) {
  const auto read = [](Query& row) {
    return Decision{row.integer(), row.text(), row.text(),          row.text(),
                    row.text(),    row.text(), row.maybe_integer(), row.text(),
                    row.text(),    row.text(), row.maybe_integer()};
  };
  const char* sql = !filter.exercise.empty() ? DAVIT_SELECT_DECISIONS
                        "AND exercise = ?1 ORDER BY iif(?6, -id, id) LIMIT ?4 OFFSET ?5"
                    : filter.newest_first ? DAVIT_SELECT_DECISIONS
                        "AND ?6 ORDER BY id DESC, exercise DESC LIMIT ?4 OFFSET ?5"
                                          : DAVIT_SELECT_DECISIONS
                        "AND NOT ?6 ORDER BY id, exercise LIMIT ?4 OFFSET ?5";
  return store.sql().all(read, sql, filter.exercise, filter.id, containing(filter.search),
                         filter.page.limit, filter.page.offset, filter.newest_first);
}

void save_signed_debrief(Write& write, const Decision& decision, std::string_view json) {
  write.sql().run("INSERT INTO signed_debrief VALUES (?, ?, ?)", decision.id, decision.exercise,
                  json);
}

std::string signed_debrief(Store& store, DecisionId decision) {
  return store.sql()
      .one(&Query::text, "SELECT json FROM signed_debrief WHERE decision = ?", decision)
      .value();
}

}  // namespace davit::store
