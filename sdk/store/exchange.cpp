#include "davit/store/exchange.hpp"

#include <map>

#include "davit/store/rules.hpp"
#include "sqlite.hpp"

namespace davit::store {

std::string secret_hash(Store& store, std::string_view purpose, std::string_view words) {
  return sha256(fmt::format("{}\n{}\n{}",
                            store.sql().one(&Query::text, "SELECT secret FROM site").value(),
                            purpose, words));
}

std::vector<Pooled> origins(Store& store) {
  const Snapshot snapshot(store);
  std::vector<Pooled> all = store.sql().all(
      [](Query& row) {
        return Pooled{row.text(), row.text(), row.text(), row.text(), row.text(), row.text()};
      },
      R"(SELECT id, origin, site, prefix, made, decisions_sha256
         FROM exercise LEFT JOIN pooled ON exercise = id)");
  for (Pooled& pooled : all) {
    if (pooled.origin.empty())
      pooled.origin = secret_hash(store, "origin", pooled.exercise).substr(0, 32);
  }
  return all;
}

void save_pooled(Write& write, const Pooled& p, std::string_view rule_set,
                 std::string_view scenario_set) {
  write.sql().run("REPLACE INTO pooled VALUES (?, ?, ?, ?, ?, ?)", p.exercise, p.origin, p.site,
                  p.prefix, p.made, p.decisions_sha256);
  write.sql().run("UPDATE exercise SET rule_set = ?, scenario_set = ? WHERE id = ?",
                  or_null(rule_set), or_null(scenario_set), p.exercise);
}

bool is_known_apart_from(Store& store, std::string_view trainee, std::string_view site) {
  return store.sql().integer(R"(
      SELECT EXISTS (SELECT 1 FROM trainee WHERE id = ?1) AND NOT EXISTS (
        SELECT 1 FROM exercise JOIN pooled ON exercise = id WHERE trainee = ?1 AND site = ?2))",
                             trainee, site) != 0;
}

std::vector<Statement> statements(Store& store, std::string_view exercise, std::string_view base) {
  return store.sql().all(
      [](Query& row) {
        return Statement{row.text(), row.integer(), row.text(), row.text(), row.text()};
      },
      "SELECT task, revision, id, trainee, facts FROM statement WHERE exercise = ? AND base = ? "
      "ORDER BY task, revision",
      exercise, base);
}

std::vector<std::string> stated_as_others(Store& store) {
  return store.sql().all(&Query::text, R"(
      SELECT id FROM exercise e WHERE id IN (SELECT exercise FROM decision WHERE action = 'reassign')
        AND EXISTS (SELECT 1 FROM statement WHERE exercise = e.id AND trainee NOTNULL
                    AND trainee IS NOT e.trainee))");
}

void add_statement(Write& write, std::string_view exercise, std::string_view base,
                   const Statement& s) {
  write.sql().run("INSERT INTO statement VALUES (?, ?, ?, ?, ?, ?, ?)", exercise, base, s.task,
                  s.revision, or_null(s.id), or_null(s.trainee), or_null(s.facts));
}

void each_row_about(Store& store, std::string_view trainee,
                    const std::function<void(const std::string&, Cells)>& take) {
  const Snapshot snapshot(store);
  Database& sql = store.sql();
  std::map<std::string, const char*> conditions{{"trainee", "id = ?"}};
  for (const std::string& table : sql.tables_with("exercise"))
    conditions[table] = "exercise IN (SELECT id FROM exercise WHERE trainee = ?)";
  for (const std::string& table : sql.tables_with("trainee")) conditions[table] = "trainee = ?";
  for (const auto& entry : conditions) {
    sql.each([&](Query& row) { take(entry.first, row.cells()); },
             sql.kept(fmt::format("SELECT * FROM {} WHERE {}", entry.first, entry.second)),
             trainee);
  }
}

}  // namespace davit::store
