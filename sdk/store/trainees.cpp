#include "davit/store/trainees.hpp"

#include "davit/error.hpp"
#include "davit/store/jobs.hpp"
#include "davit/store/names.hpp"
#include "search.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

Trainee read_trainee(Query& row) { return {row.text(), row.text(), row.text(), row.text()}; }

}  // namespace

void list_trainee(Write& write, const Trainee& t) {
  const std::optional<Trainee> known = find_trainee(write.store(), t.id);
  if (known && !t.background.empty() && t.background != known->background)
    owe(write, Stage::score_trainee, t.id);
  write.sql().run(R"(
      INSERT INTO trainee VALUES (?1, ?2, ?3, ?4, 1) ON CONFLICT DO UPDATE SET
        name = ifnull(?2, name), class = ifnull(?3, class), background = ifnull(?4, background),
        listed = 1)",
                  t.id, or_null(t.name), or_null(t.class_name), or_null(t.background));
}

void introduce_trainee(Write& write, const Trainee& t) {
  write.sql().run(R"(
      INSERT INTO trainee VALUES (?1, ?2, ?3, ?4, 0) ON CONFLICT DO UPDATE SET
        name = ifnull(name, ?2), class = ifnull(class, ?3), background = ifnull(background, ?4))",
                  t.id, or_null(t.name), or_null(t.class_name), or_null(t.background));
}

void meet_trainee(Write& write, std::string_view id) {
  if (!id.empty()) write.sql().run("INSERT OR IGNORE INTO trainee (id) VALUES (?)", id);
}

bool has_class_list(Store& store) {
  return store.sql().integer("SELECT 1 FROM trainee WHERE listed LIMIT 1") != 0;
}

void accept_trainee(Write& write, std::string_view id, bool is_new) {
  require_name("the trainee's id", id);
  if (find_trainee(write.store(), id)) return;
  if (id.starts_with(' ') || id.ends_with(' ')) {
    throw Error("the trainee's id \"{}\" starts or ends with a space", id);
  }
  if (!is_new && has_class_list(write.store())) {
    throw Unknown("{} (For someone new, add them to the class list, or say that they are: --new.)",
                  not_found(write.store(), Named::trainee, id));
  }
  meet_trainee(write, id);
}

std::optional<Trainee> find_trainee(Store& store, std::string_view id) {
  return store.sql().one(read_trainee,
                         "SELECT id, name, class, background FROM trainee WHERE id = ?", id);
}

std::vector<Trainee> all_trainees(Store& store) {
  return store.sql().all(read_trainee, "SELECT id, name, class, background FROM trainee");
}

std::vector<std::string> class_names(Store& store) {
  return store.sql().all(&Query::text,
                         "SELECT DISTINCT class FROM trainee WHERE class NOTNULL ORDER BY 1");
}

Progress progress_of(Store& store, std::string_view trainee, std::string_view scorer) {
  Progress progress;
  store.sql().each(
      [&](Query& row) {
        ++progress.exercises;
        progress.latest = row.text();
        progress.passes += row.integer();
        progress.results += row.integer();
        if (const Number score = row.real()) progress.scores.push_back(*score);
      },
      R"(SELECT started, sum(state = 'pass'), count(state),
                (SELECT value FROM score WHERE exercise = e.id AND scorer = ?2 AND name = 'after')
         FROM exercise e LEFT JOIN bn_evidence ON exercise = e.id
         WHERE trainee = ?1 AND NOT void GROUP BY started, number ORDER BY started, number)",
      trainee, scorer);
  return progress;
}

std::vector<Standing> standings(Store& store, std::string_view scorer,
                                const std::string& class_name, const std::string& search) {
  const auto read = [](Query& row) {
    return Standing{read_trainee(row), row.real(), row.real(), row.integer(), row.integer()};
  };
  // Someone who was named by mistake, and has no exercise left, drops out.
  return store.sql().all(read, R"(
      WITH concern AS MATERIALIZED (
        SELECT trainee, total(flagged) AS flagged, total(NOT flagged) AS unsettled
        FROM (SELECT exercise, 1 AS flagged FROM standing_flag UNION
              SELECT exercise, 0 FROM task_outcome WHERE verdict = 'not_measurable') c
        CROSS JOIN exercise e ON e.id = c.exercise WHERE NOT signed AND NOT void GROUP BY trainee)
      SELECT t.id, t.name, class, background,
             (SELECT value FROM score WHERE exercise = s.exercise AND scorer = ?1 AND name = 'before'),
             s.value, flagged, unsettled
      FROM trainee t
      LEFT JOIN score s ON s.scorer = ?1 AND s.name = 'after' AND s.exercise = (
        SELECT e.id FROM exercise e
        CROSS JOIN score ON exercise = e.id AND scorer = ?1 AND score.name = 'after'
        WHERE e.trainee = t.id ORDER BY started DESC, number DESC LIMIT 1)
      LEFT JOIN concern ON concern.trainee = t.id
      WHERE (?2 = '' OR class = ?2) AND (?3 = '*' OR t.id GLOB ?3 OR t.name GLOB ?3)
        AND (listed OR EXISTS (SELECT 1 FROM exercise WHERE trainee = t.id))
      ORDER BY t.id)",
                         scorer, class_name, containing(search));
}

}  // namespace davit::store
