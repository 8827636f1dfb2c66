#include "davit/store/evidence.hpp"

#include "davit/store/jobs.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

using wire::text;

/// Visits a list that may be absent, with each item's position.
template <class List, class Visit>
void each(const List* list, Visit visit) {
  for (flatbuffers::uoffset_t i = 0; list != nullptr && i < list->size(); ++i) {
    visit(*list->Get(i), i);
  }
}

void disturb_cohort(Write& write, std::int64_t cohort) {
  write.sql().run("UPDATE cohort SET revision = revision + 1 WHERE id = ?", cohort);
  owe(write, Stage::score_cohort, std::to_string(cohort));
}

void clear(Write& write, std::string_view id) {
  for (const char* sql : {
           "DELETE FROM task_outcome WHERE exercise = ?",
           "DELETE FROM measure WHERE exercise = ?",
           "DELETE FROM bn_evidence WHERE exercise = ?",
           "DELETE FROM metric WHERE exercise = ?",
           "DELETE FROM series WHERE exercise = ?",
           "DELETE FROM fram_activity WHERE exercise = ?",
           "DELETE FROM warning WHERE exercise = ?",
           "DELETE FROM bookmark WHERE exercise = ?",
           "DELETE FROM summary WHERE exercise = ?",
           "DELETE FROM score WHERE exercise = ?",
           "DELETE FROM derivation WHERE exercise = ?",
       }) {
    write.sql().run(sql, id);
  }
  if (const auto cohort = write.sql().one(
          &Query::integer, "SELECT cohort FROM cohort_member WHERE exercise = ?", id)) {
    write.sql().run("DELETE FROM cohort_member WHERE exercise = ?", id);
    disturb_cohort(write, *cohort);
  }
}

void save_task(Database& sql, std::string_view id, const fb::worker::Task& task, int position) {
  const std::string_view name = text(task.task());
  sql.run("INSERT INTO task_outcome VALUES (?, ?, ?, ?4, ?, ?, ?, ?, ?, ?4)", id, name, position,
          text(task.verdict()), or_null(text(task.judge())), or_null(text(task.target())),
          task.start_s(), task.end_s(), or_null(text(task.reason())));
  each(task.measures(), [&](const fb::worker::Measure& m, int i) {
    sql.run("INSERT INTO measure VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, name,
            text(m.name()), i, m.value(), text(m.comparison()), m.limit(),
            or_null(text(m.source())), text(m.verdict()), m.t(), or_null(text(m.note())));
  });
}

void save_rows(Database& sql, std::string_view id, const fb::worker::Response& evidence) {
  each(evidence.tasks(), [&](const auto& task, int i) { save_task(sql, id, task, i); });
  each(evidence.metrics(), [&](const fb::worker::Value& metric, int) {
    sql.run("INSERT INTO metric VALUES (?, ?, ?)", id, text(metric.name()), metric.value());
  });
  each(evidence.samples(), [&](const fb::worker::Value& sample, int) {
    sql.run("REPLACE INTO series VALUES (?, ?, ?, ?)", id, text(sample.name()), sample.t(),
            sample.value());
  });
  each(evidence.activities(), [&](const fb::worker::Activity& a, int i) {
    sql.run("INSERT INTO fram_activity VALUES (?, ?, ?, ?, ?, ?, ?)", id, i, a.t(), text(a.from()),
            text(a.to()), text(a.aspect()), or_null(text(a.output())));
  });
  each(evidence.summaries(), [&](const fb::worker::Summary& summary, int) {
    const auto* data = summary.data();
    sql.run("INSERT INTO summary VALUES (?, ?, ?)", id, text(summary.name()),
            data != nullptr ? wire::Bytes(data->data(), data->size()) : wire::Bytes());
  });
}

/// Lays the overrides that stand over the machine's verdicts, and makes evidence of the result.
void weigh_tasks(Database& sql, std::string_view id) {
  // A task that a later rubric lacks keeps the verdict that someone gave it.
  sql.each(
      [&](Query& row) {
        const std::string task = row.text();
        sql.run(R"(
            INSERT INTO task_outcome (exercise, task, position, verdict, machine_verdict)
            VALUES (?, ?, 1000000, ?, 'not_attempted')
            ON CONFLICT DO UPDATE SET verdict = excluded.verdict)",
                id, task, row.text());
      },
      R"(SELECT task, value FROM standing_decision WHERE exercise = ? AND action = 'override'
         ORDER BY id)",
      id);
  sql.run(R"(
      INSERT INTO bn_evidence SELECT exercise, task, verdict FROM task_outcome
      WHERE exercise = ?1 AND verdict IN ('pass', 'fail')
        AND NOT (SELECT void FROM exercise WHERE id = ?1))",
          id);
}

void owe_trainee(Write& write, std::string_view exercise) {
  const auto trainee = write.sql().one(
      &Query::text, "SELECT trainee FROM exercise WHERE id = ? AND trainee NOTNULL", exercise);
  if (trainee) owe(write, Stage::score_trainee, *trainee);
}

void join_cohort(Write& write, const ExerciseToAdapt& exercise, std::string_view variant) {
  write.sql().run("INSERT OR IGNORE INTO cohort (scenario, kind, variant) VALUES (?, ?, ?)",
                  exercise.scenario, exercise.kind, variant);
  const std::int64_t cohort =
      write.sql().integer("SELECT id FROM cohort WHERE scenario = ? AND kind = ? AND variant = ?",
                          exercise.scenario, exercise.kind, variant);
  write.sql().run("INSERT INTO cohort_member VALUES (?, ?, NULL)", exercise.id, cohort);
  disturb_cohort(write, cohort);
}

}  // namespace

std::optional<ExerciseToAdapt> exercise_to_adapt(Store& store, std::string_view id) {
  const auto read = [](Query& row) {
    return ExerciseToAdapt{row.text(), row.text(), row.text(), row.integer(),
                           row.text(), row.text(), row.text()};
  };
  return store.sql().one(read, R"(
      SELECT id, scenario, kind, recording, rule_set, scenario_set,
             (SELECT value FROM standing_decision d WHERE exercise = ?1 AND action = 'rubric'
              ORDER BY d.id DESC LIMIT 1)
      FROM exercise WHERE id = ?1)",
                         id);
}

void pin_rules(Write& write, std::string_view exercise, std::string_view rule_set) {
  write.sql().run("UPDATE exercise SET rule_set = ? WHERE id = ?", or_null(rule_set), exercise);
}

void save_derivation(Write& write, std::string_view exercise, const Derivation& derivation) {
  write.sql().run("REPLACE INTO derivation VALUES (?, ?, ?, ?, ?)", exercise, derivation.plugin,
                  or_null(derivation.library_sha256), or_null(derivation.rule_set),
                  or_null(derivation.failure));
}

void save_evidence(Write& write, const ExerciseToAdapt& exercise, const Derivation& derivation,
                   const fb::worker::Response* evidence, const telemetry::Screening& screening) {
  clear(write, exercise.id);
  save_derivation(write, exercise.id, derivation);
  write.sql().run("UPDATE exercise SET aborted = ?2 WHERE id = ?1 AND aborted != ?2", exercise.id,
                  screening.aborted);
  owe_trainee(write, exercise.id);
  for (std::size_t i = 0; i < screening.bookmarks.size(); ++i) {
    const auto& [t, words] = screening.bookmarks[i];
    write.sql().run("INSERT INTO bookmark VALUES (?, ?, ?, ?)", exercise.id, i, t, or_null(words));
  }

  int position = 0;
  const auto warn = [&](std::string_view words) {
    write.sql().run("INSERT INTO warning VALUES (?, ?, ?)", exercise.id, position++, words);
  };
  for (const std::string& warning : screening.warnings) warn(warning);
  if (evidence != nullptr) {
    each(evidence->warnings(), [&](const flatbuffers::String& words, int) { warn(text(&words)); });
    save_rows(write.sql(), exercise.id, *evidence);
    if (const auto variant = or_null(text(evidence->cohort())))
      join_cohort(write, exercise, *variant);
  }
  weigh_tasks(write.sql(), exercise.id);
}

void apply_decisions(Write& write, std::string_view exercise) {
  Database& sql = write.sql();
  const auto is_void = [&] {
    return sql.integer("SELECT void FROM exercise WHERE id = ?", exercise);
  };
  const std::int64_t was_void = is_void();
  owe_trainee(write, exercise);
  for (const char* statement : {
           R"(UPDATE exercise SET
                trainee = ifnull((SELECT value FROM standing_decision d
                                  WHERE exercise = ?1 AND action = 'reassign'
                                  ORDER BY d.id DESC LIMIT 1), recorded_trainee),
                void = EXISTS (SELECT 1 FROM standing_decision WHERE exercise = ?1 AND action = 'void')
              WHERE id = ?1)",
           "UPDATE task_outcome SET verdict = machine_verdict WHERE exercise = ?",
           "DELETE FROM bn_evidence WHERE exercise = ?",
       }) {
    sql.run(statement, exercise);
  }
  // An exercise that no longer gives evidence would otherwise keep its old scores. Those against
  // its cohort, which are the ones that get issued, depend on no decision but a void.
  const bool moves_cohort = is_void() != was_void;
  for (const std::string& scorer : sql.all(&Query::text, R"(
           SELECT DISTINCT scorer FROM score WHERE exercise = ?1
             AND (?2 OR scorer NOT IN (SELECT scorer FROM issued_score WHERE exercise = ?1)))",
                                           exercise, moves_cohort)) {
    sql.run("DELETE FROM derivation WHERE exercise = ? AND plugin = ?", exercise, scorer);
    sql.run("DELETE FROM score WHERE exercise = ? AND scorer = ?", exercise, scorer);
  }
  weigh_tasks(sql, exercise);
  owe_trainee(write, exercise);
  if (!moves_cohort) return;

  const auto cohort = sql.one(
      &Query::integer,
      "UPDATE cohort_member SET judged_at = NULL WHERE exercise = ? RETURNING cohort", exercise);
  if (cohort) disturb_cohort(write, *cohort);
}

}  // namespace davit::store
