#include "davit/pipeline/decisions.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <map>
#include <set>

#include "davit/error.hpp"
#include "davit/store/names.hpp"
#include "davit/store/retention.hpp"
#include "davit/store/trainees.hpp"

namespace davit::pipeline {
namespace {

using store::Decision;
using store::Store;
using store::Write;

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void require_words(std::string_view what, std::string_view text) {
  constexpr std::size_t max_bytes = 10'000;
  if (is_blank(text)) throw Error("{} is missing", what);
  if (text.size() > max_bytes) throw Error("{} is longer than {} bytes", what, max_bytes);
}

bool needs_reason(std::string_view action) {
  return action != "note" && action != "sign" && action != "erase";
}

Decisions standing(Store& store, const std::string& exercise, std::string_view action) {
  Decisions found = store::list_decisions(store, {.exercise = exercise});
  std::erase_if(found, [&](const Decision& d) { return !d.stands() || d.action != action; });
  return found;
}

/// The rows that take back `decisions`.
Decisions undoing(const Ruling& ruling, const Decisions& decisions) {
  Decisions rows;
  for (const Decision& d : decisions) {
    if (needs_reason(d.action)) require_words("the reason", ruling.reason);
    rows.push_back({.exercise = d.exercise,
                    .action = "undo",
                    .task = d.task,
                    .previous = d.action,
                    .undoes = d.id});
  }
  return rows;
}

store::TaskOutcome task_of(Store& store, const std::string& exercise, const std::string& typed) {
  const std::vector<store::TaskOutcome> tasks = store::task_outcomes(store, exercise);
  auto found = std::ranges::find(tasks, typed, &store::TaskOutcome::task);
  if (found == tasks.end()) {
    found = std::ranges::find_if(
        tasks, [&](const auto& t) { return ::strcasecmp(t.task.c_str(), typed.c_str()) == 0; });
  }
  if (found != tasks.end()) return *found;
  if (tasks.empty()) throw Error("\"{}\" has no tasks to give a verdict on", exercise);
  std::vector<std::string> names(tasks.size());
  std::ranges::transform(tasks, names.begin(), &store::TaskOutcome::task);
  throw Error(R"("{}" has no task "{}"; its tasks are {})", exercise, typed,
              fmt::join(names, ", "));
}

/// The finished exercises that a rubric may be meant for, by kind.
std::map<std::string, std::vector<std::string>> candidates(Store& store,
                                                           const std::vector<std::string>& named,
                                                           const std::string& scenario) {
  std::map<std::string, std::vector<std::string>> by_kind;
  for (const std::string& id : std::set(named.begin(), named.end())) {
    store::require_whole(store, id);
    by_kind[store::finished_exercise(store, id).kind].push_back(id);
  }
  if (!named.empty()) return by_kind;
  if (!scenario.empty() && !store::has_scenario(store, scenario)) {
    throw Unknown("{}", store::not_found(store, store::Named::scenario, scenario));
  }
  for (const store::Exercise& e : store::list_exercises(store, {.scenario = scenario})) {
    if (e.state != "recording") by_kind[e.kind].push_back(e.id);
  }
  if (by_kind.empty()) throw Error("there is no finished exercise to rescore");
  return by_kind;
}

}  // namespace

Decisions decide(Pipeline& pipeline, const Ruling& ruling,
                 const std::function<Decisions(Write&)>& draft) {
  require_words("the name of who decides", ruling.by);
  store::require_name("the name of who decides", ruling.by);
  if (!is_blank(ruling.reason)) require_words("the reason", ruling.reason);

  Store& store = pipeline.store();
  Decisions made;
  pipeline.catch_up_after([&] {
    pipeline.catch_up();
    Write write(store);
    const store::DecisionId first = store::next_decision(write);
    std::map<std::string, int> rows_so_far;
    for (Decision& row : draft(write)) {
      if (!row.undoes && needs_reason(row.action)) require_words("the reason", ruling.reason);
      row.id = first + rows_so_far[row.exercise]++;
      row.by = ruling.by;
      row.reason = is_blank(ruling.reason) ? "" : ruling.reason;
      store::add_decision(write, row);
      made.push_back(store::list_decisions(store, {row.exercise, row.id}).at(0));
    }
    write.commit();
  });
  return made;
}

Decisions override_task(Pipeline& pipeline, const Ruling& ruling, const std::string& task,
                        const std::string& verdict) {
  if (verdict != "pass" && verdict != "fail" && verdict != "not_measurable" && verdict != "clear") {
    throw Error("the verdict must be pass, fail, not_measurable or clear");
  }
  return decide(pipeline, ruling, [&](Write& write) -> Decisions {
    const std::string id = store::finished_exercise(write.store(), ruling.exercise).id;
    const store::TaskOutcome outcome = task_of(write.store(), id, task);
    if (verdict != "clear") return {{0, id, "override", outcome.task, verdict, outcome.verdict}};
    Decisions overrides = standing(write.store(), id, "override");
    std::erase_if(overrides, [&](const Decision& d) { return d.task != outcome.task; });
    if (overrides.empty()) throw Error("{} of \"{}\" has no override to clear", outcome.task, id);
    return undoing(ruling, overrides);
  });
}

Decisions reassign(Pipeline& pipeline, const Ruling& ruling, const std::string& trainee,
                   bool is_new) {
  return decide(pipeline, ruling, [&](Write& write) -> Decisions {
    const store::Exercise exercise = store::get_exercise(write.store(), ruling.exercise);
    store::accept_trainee(write, trainee, is_new);
    if (exercise.trainee == trainee)
      throw Error(R"("{}" belongs to "{}" already)", exercise.id, trainee);
    return {{0, exercise.id, "reassign", "", trainee, exercise.trainee}};
  });
}

Decisions make_void(Pipeline& pipeline, const Ruling& ruling) {
  return decide(pipeline, ruling, [&](Write& write) -> Decisions {
    const store::Exercise exercise = store::get_exercise(write.store(), ruling.exercise);
    if (exercise.state == "void") throw Error("\"{}\" is void already", exercise.id);
    return {{0, exercise.id, "void"}};
  });
}

Decisions unvoid(Pipeline& pipeline, const Ruling& ruling) {
  return decide(pipeline, ruling, [&](Write& write) {
    const store::Exercise exercise = store::get_exercise(write.store(), ruling.exercise);
    if (exercise.state != "void") throw Error("\"{}\" is not void", exercise.id);
    return undoing(ruling, standing(write.store(), exercise.id, "void"));
  });
}

Decisions change_rubric(Pipeline& pipeline, const Ruling& ruling, const system::File& rubric,
                        const std::vector<std::string>& exercises, const std::string& scenario) {
  std::vector<std::pair<store::Rules, std::vector<std::string>>> changes;
  std::vector<std::string> refusals;
  std::size_t thinned = 0;
  for (auto& [kind, ids] : candidates(pipeline.store(), exercises, scenario)) {
    try {
      Rubric read = pipeline.read_rubric(kind, rubric);
      // An adapter that cannot vouch for the file gets it only for exercises that were named.
      if (read.tasks_json == "null" && exercises.empty()) continue;
      thinned += std::erase_if(
          ids, [&](const std::string& id) { return store::is_thinned(pipeline.store(), id); });
      if (!ids.empty()) changes.emplace_back(std::move(read.files), std::move(ids));
    } catch (const Error& error) {
      if (!exercises.empty()) throw;
      refusals.push_back(fmt::format("as a rubric for {}, {}", kind, error.what()));
    }
  }
  const std::string left = fmt::format(
      "exercises that keep their rubric, since retention has dropped their motion: {}", thinned);
  if (changes.empty() && thinned > 0) throw Error("nothing was rescored; {}", left);
  if (thinned > 0) pipeline.add_failure(left);
  if (changes.empty()) throw Error("nothing was rescored: {}", fmt::join(refusals, "; "));

  return decide(pipeline, ruling, [&](Write& write) {
    Decisions rows;
    for (const auto& [files, ids] : changes) {
      const std::string rule_set = store::save_rules(write, files);
      for (const std::string& id : ids) rows.push_back({0, id, "rubric", "", rule_set});
    }
    return rows;
  });
}

Decisions add_note(Pipeline& pipeline, const Ruling& ruling, const std::string& text) {
  require_words("the note", text);
  return decide(pipeline, ruling, [&](Write& write) -> Decisions {
    return {{0, store::get_exercise(write.store(), ruling.exercise).id, "note", "", text}};
  });
}

Decisions sign(Pipeline& pipeline, const Ruling& ruling,
               const std::function<std::string()>& debrief) {
  Decisions made;
  pipeline.catch_up_after([&] {
    const std::string json = debrief();
    made = decide(pipeline, ruling, [&](Write& write) -> Decisions {
      const store::Exercise exercise = store::finished_exercise(write.store(), ruling.exercise);
      if (exercise.state != "scored")
        throw Error("\"{}\" is {}, so it cannot be signed", exercise.id, exercise.state);
      const Decision row{store::next_decision(write), exercise.id, "sign", "", store::sha256(json)};
      store::save_signed_debrief(write, row, json);
      return {row};
    });
  });
  return made;
}

Decisions undo(Pipeline& pipeline, const Ruling& ruling, store::DecisionId decision) {
  return decide(pipeline, ruling, [&](Write& write) {
    Decisions rows;
    if (decision > 0) rows = store::list_decisions(write.store(), {ruling.exercise, decision});
    if (rows.empty()) throw Unknown("there is no such decision; `davit audit` lists them");
    if (rows.front().action == "erase") throw Error("an erasure cannot be taken back");
    if (rows.front().undoes)
      throw Error("decision {} takes another back; make that one again instead", decision);
    std::erase_if(rows, [](const Decision& d) { return !d.stands(); });
    if (rows.empty()) throw Error("decision {} has been taken back already", decision);
    return undoing(ruling, rows);
  });
}

}  // namespace davit::pipeline
