#include "davit/store/erasure.hpp"

#include "davit/store/rules.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

void delete_recordings(Database& sql, std::string_view trainee, const Callings& callings) {
  const std::vector<RecordingId> theirs = sql.all(&Query::integer, R"(
      SELECT recording FROM exercise WHERE trainee = ?1 UNION
      SELECT r.id FROM recording r WHERE ifnull(joins, repeats) IN (SELECT id FROM exercise WHERE trainee = ?1)
        OR repeats NOTNULL AND begin_json ->> 'trainee' = ?1
           AND repeats NOT IN (SELECT id FROM exercise WHERE recording = r.id))",
                                                  trainee);
  sql.run("DELETE FROM exercise WHERE trainee = ?", trainee);
  for (const RecordingId recording : theirs) {
    sql.run("DELETE FROM rejected WHERE recording = ?", recording);
    sql.run("UPDATE source SET lead = 0, task = NULL, end_s = NULL WHERE recording = ?", recording);
    sql.run("DELETE FROM recording WHERE id = ?", recording);
  }
  std::vector<std::int64_t> naming;
  sql.each(
      [&](Query& row) {
        const std::int64_t id = row.integer();
        if (callings.may_be_in(row.text())) naming.push_back(id);
      },
      "SELECT id, data FROM rejected");
  for (const std::int64_t id : naming) sql.run("UPDATE rejected SET data = x'' WHERE id = ?", id);
}

}  // namespace

std::vector<std::string> former_exercises(Store& store, std::string_view trainee) {
  return store.sql().all(&Query::text, R"(
      SELECT id FROM exercise WHERE trainee IS NOT ?1 AND (recorded_trainee = ?1 OR id IN (
        SELECT exercise FROM decision WHERE action = 'reassign' AND ?1 IN (value, previous))))",
                         trainee);
}

#define DAVIT_THEIRS "(SELECT id FROM exercise WHERE trainee = ?1)"

std::vector<CohortId> delete_trainee(Write& write, std::string_view trainee,
                                     const Callings& callings) {
  Database& sql = write.sql();
  const std::vector<CohortId> cohorts = sql.all(&Query::integer,
                                                R"(
      UPDATE cohort SET revision = revision + 1
      WHERE id IN (SELECT cohort FROM cohort_member WHERE exercise IN )" DAVIT_THEIRS
                                                ") RETURNING id",
                                                trainee);
  for (const std::string& table : sql.tables_with("exercise"))
    sql.run(sql.kept("DELETE FROM " + table + " WHERE exercise IN " DAVIT_THEIRS), trainee);
  for (const char* statement : {
           "DELETE FROM job WHERE stage = 0 AND subject IN " DAVIT_THEIRS,
           "DELETE FROM job WHERE stage = 1 AND subject = ?",
           "UPDATE station SET last_exercise = NULL, picture = NULL "
           "WHERE last_exercise IN " DAVIT_THEIRS,
           "UPDATE station SET trainee = NULL WHERE trainee = ?",
           "DELETE FROM source WHERE joins IN " DAVIT_THEIRS,
           // Its id stays, so that a statement which has gone out under their name is still voided.
           "UPDATE statement SET trainee = NULL, facts = NULL WHERE trainee = ?",
           "UPDATE decision SET value = NULL WHERE action = 'reassign' AND value = ?",
           "UPDATE decision SET previous = '[erased]' WHERE action = 'reassign' AND previous = ?",
           "UPDATE exercise SET recorded_trainee = NULL WHERE recorded_trainee = ?",
           "DELETE FROM trainee WHERE id = ?",
       }) {
    sql.run(statement, trainee);
  }
  delete_recordings(sql, trainee, callings);
  for (const std::string& table : sql.tables_with("trainee"))
    sql.run(sql.kept("DELETE FROM " + table + " WHERE trainee = ?"), trainee);
  return cohorts;
}

void rename_exercise(Write& write, std::string_view from, std::string_view to) {
  Database& sql = write.sql();
  sql.run("UPDATE statement SET facts = NULL WHERE exercise = ?", from);
  std::vector<std::pair<std::string, std::string>> places{{"exercise", "id"},
                                                          {"recording", "joins"},
                                                          {"recording", "repeats"},
                                                          {"source", "joins"},
                                                          {"station", "last_exercise"}};
  for (const std::string& table : sql.tables_with("exercise"))
    places.emplace_back(table, "exercise");
  for (const auto& [table, column] : places)
    sql.run(sql.kept(fmt::format("UPDATE {0} SET {1} = ?2 WHERE {1} = ?1", table, column)), from,
            to);
  sql.run("UPDATE job SET subject = ?2 WHERE stage = 0 AND subject = ?1", from, to);
}

void redact_texts(Write& write, const Callings& callings) {
  Database& sql = write.sql();
  struct Place {
    const char* table;
    const char* column;
    const char* only = "1";
  };
  const auto redact = [&](Callings::Case letter_case, std::initializer_list<Place> places) {
    sql.define_edited(
        [=](std::string text) { return callings.replaced(std::move(text), erased, letter_case); });
    for (const auto& [table, column, only] : places) {
      sql.run(sql.kept(fmt::format(
          "UPDATE {0} SET {1} = edited({1}) WHERE {1} NOTNULL AND {2} AND {1} != edited({1})",
          table, column, only)));
    }
  };
  redact(Callings::Case::any, {{"decision", "reason"},
                               {"decision", "value", "action = 'note'"},
                               {"consent", "reason"},
                               {"bookmark", "text"},
                               {"copy", "place"}});
  redact(Callings::Case::capitalised, {{"warning", "text"},
                                       {"score", "text", "name != 'verdict'"},
                                       {"issued_score", "text", "name != 'verdict'"},
                                       {"derivation", "failure"},
                                       {"rejected", "reason"},
                                       {"source", "refusal"}});
}

std::int64_t redact_signed(Write& write,
                           const std::function<std::string(const std::string&)>& redact) {
  std::vector<std::pair<std::int64_t, std::string>> changed;
  write.sql().each(
      [&](Query& row) {
        const std::int64_t id = row.integer();
        const std::string json = row.text();
        if (std::string redacted = redact(json); redacted != json)
          changed.emplace_back(id, std::move(redacted));
      },
      "SELECT decision, json FROM signed_debrief");
  for (const auto& [id, json] : changed) {
    write.sql().run("UPDATE signed_debrief SET json = ? WHERE decision = ?", json, id);
    write.sql().run(
        "UPDATE decision SET value = ?, previous = 'redacted by an erasure' WHERE id = ?",
        sha256(json), id);
  }
  return std::ssize(changed);
}

}  // namespace davit::store
