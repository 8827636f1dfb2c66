#include "davit/debrief/views.hpp"

#include <cmath>
#include <map>

#include "davit/error.hpp"
#include "davit/store/queries.hpp"
#include "davit/store/rules.hpp"
#include "near_matches.hpp"

namespace davit::debrief {
namespace {

using store::Store;

Json json_of(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json json_of(store::Number number) { return number ? Json(*number) : Json(); }

Json json_of(const store::Score& score) {
  if (!score.value) return json_of(score.text);
  // Counts are stored as reals, and should not print as 30.0.
  const bool is_whole = std::abs(*score.value) < 1e15 && *score.value == std::floor(*score.value);
  return is_whole ? Json(std::llround(*score.value)) : Json(*score.value);
}

Json json_of(const store::Exercise& e) {
  return {{"exercise", e.id}, {"trainee", json_of(e.trainee)}, {"scenario", e.scenario},
          {"state", e.state}, {"messages", e.messages},        {"lost", e.lost},
          {"kind", e.kind},   {"started", json_of(e.started)}, {"station", json_of(e.station)}};
}

Json json_of(const store::TaskOutcome& task) {
  Json measures = Json::array();
  for (const store::Measure& m : task.measures) {
    measures.push_back({{"name", m.name},
                        {"value", json_of(m.value)},
                        {"limit", json_of(m.limit)},
                        {"verdict", m.verdict},
                        {"t", json_of(m.t)},
                        {"comparison", m.comparison},
                        {"source", json_of(m.source)},
                        {"note", json_of(m.note)}});
  }
  return {{"task", task.task},
          {"verdict", task.verdict},
          {"reason", json_of(task.reason)},
          {"judge", json_of(task.judge)},
          {"target", json_of(task.target)},
          {"start_s", json_of(task.start_s)},
          {"end_s", json_of(task.end_s)},
          {"measures", std::move(measures)}};
}

/// By scorer, then by name. The built-in scorers' fields are always there, if only as null.
Json scores_of(const std::vector<store::Score>& scores) {
  Json all;
  for (const char* name : {"before", "after", "passes", "results"}) all["competence"][name];
  for (const char* name :
       {"verdict", "score", "channel", "coupling", "onset_s", "explanation", "cohort_size"}) {
    all["anomaly"][name];
  }
  for (const store::Score& score : scores) all[score.scorer][score.name] = json_of(score);
  return all;
}

Json anomaly_of(Store& store, const std::string& exercise, const Json& scores) {
  Json anomaly = scores["anomaly"];
  anomaly["first_verdict"] = scores_of(store::issued_scores(store, exercise))["anomaly"]["verdict"];
  const std::optional<store::Cohort> cohort = store::cohort_of(store, exercise);
  anomaly["activities"] = cohort ? Json(cohort->variant) : Json();
  return anomaly;
}

void add_failures(Store& store, const store::Exercise& exercise, Json& list) {
  if (exercise.state != "failed") return;
  for (const store::Derivation& derivation : store::derivations(store, exercise.id)) {
    if (derivation.failure.empty()) continue;
    list.push_back(fmt::format("The {} plugin could not score {}: {}", derivation.plugin,
                               exercise.id, derivation.failure));
  }
}

Json provenance_of(Store& store, const std::string& exercise) {
  Json all = Json::array();
  for (const store::Derivation& derivation : store::derivations(store, exercise)) {
    Json rules = Json::object();
    for (const auto& [name, file] : store::load_rules(store, derivation.rule_set)) {
      rules[name] = file.sha256;
    }
    all.push_back({{"plugin", derivation.plugin},
                   {"sha256", json_of(derivation.library_sha256)},
                   {"rules", std::move(rules)}});
  }
  return all;
}

Json metrics_of(Store& store, const std::string& exercise) {
  Json all = Json::object();
  for (const store::Value& metric : store::metrics(store, exercise)) {
    all[metric.name] = json_of(metric.value);
  }
  return all;
}

void add_runs(pipeline::Pipeline& pipeline, const store::Cohort& cohort, Json& view) {
  Store& store = pipeline.store();
  pipeline.refresh(cohort.id);
  const store::Snapshot snapshot(store);
  std::map<std::string, Json> similarity;
  for (Json& run : Json::parse(pipeline.cohort_report("anomaly", cohort.id, "similarity"))) {
    const std::string id = run["exercise"];
    similarity[id] = std::move(run);
  }
  for (const store::Exercise& e : store::exercises_of_cohort(store, cohort.id)) {
    Json run = {
        {"exercise", e.id}, {"trainee", json_of(e.trainee)}, {"started", json_of(e.started)}};
    run.update(anomaly_of(store, e.id, scores_of(store::scores(store, e.id))));
    run["mean_similarity"] = similarity[e.id]["mean_similarity"];
    run["two_sigma"] = similarity[e.id]["two_sigma"];
    run["metrics"] = metrics_of(store, e.id);
    view["runs"].push_back(std::move(run));
    add_failures(store, e, view["warnings"]);
  }
}

}  // namespace

Json exercises_view(Store& store) {
  Json list = Json::array();
  for (const store::Exercise& e : store::all_exercises(store)) list.push_back(json_of(e));
  return list;
}

Json exercise_view(pipeline::Pipeline& pipeline, const std::string& exercise) {
  Store& store = pipeline.store();
  pipeline.catch_up();
  if (const auto cohort = store::cohort_of(store, exercise)) pipeline.refresh(cohort->id, exercise);

  const store::Snapshot snapshot(store);
  const std::optional<store::Exercise> found = store::find_exercise(store, exercise);
  if (!found) throw Error("{}", not_found(store, "exercise", exercise, &store::Exercise::id));
  Json view = json_of(*found);
  view["tasks"] = Json::array();
  for (const auto& task : store::task_outcomes(store, exercise)) {
    view["tasks"].push_back(json_of(task));
  }
  view["metrics"] = metrics_of(store, exercise);

  Json scores = scores_of(store::scores(store, exercise));
  view["competence"] = scores["competence"];
  view["anomaly"] = anomaly_of(store, exercise, scores);
  scores.erase("competence");
  scores.erase("anomaly");
  view["other_scores"] = std::move(scores);

  view["warnings"] = store::warnings(store, exercise);
  add_failures(store, *found, view["warnings"]);
  view["provenance"] = provenance_of(store, exercise);
  Json& series = view["series"] = Json::object();
  for (const store::Value& sample : store::samples(store, exercise)) {
    series[sample.name].push_back({json_of(sample.t), json_of(sample.value)});
  }
  return view;
}

Json trainee_view(pipeline::Pipeline& pipeline, const std::string& trainee) {
  Store& store = pipeline.store();
  pipeline.catch_up();
  const store::Snapshot snapshot(store);
  const std::vector<store::Exercise> exercises = store::exercises_of_trainee(store, trainee);
  if (exercises.empty()) {
    throw Error("{}", not_found(store, "trainee", trainee, &store::Exercise::trainee));
  }

  Json view = {{"trainee", trainee}, {"history", Json::array()}, {"warnings", Json::array()}};
  for (const store::Exercise& e : exercises) {
    add_failures(store, e, view["warnings"]);
    const Json competence = scores_of(store::scores(store, e.id))["competence"];
    if (competence["after"].is_null()) continue;
    Json verdicts = Json::object();
    for (const auto& task : store::task_outcomes(store, e.id)) verdicts[task.task] = task.verdict;
    view["history"].push_back({{"exercise", e.id},
                               {"competence", competence["after"]},
                               {"before", competence["before"]},
                               {"passes", competence["passes"]},
                               {"results", competence["results"]},
                               {"started", json_of(e.started)},
                               {"scenario", e.scenario},
                               {"tasks", std::move(verdicts)}});
  }
  return view;
}

Json cohort_view(pipeline::Pipeline& pipeline, const std::string& scenario) {
  Store& store = pipeline.store();
  pipeline.catch_up();
  Json view = {{"scenario", scenario}, {"runs", Json::array()}, {"warnings", Json::array()}};
  if (!store::has_scenario(store, scenario)) {
    view["warnings"].push_back(not_found(store, "scenario", scenario, &store::Exercise::scenario));
  }
  for (const store::Cohort& cohort : store::cohorts_of_scenario(store, scenario)) {
    add_runs(pipeline, cohort, view);
  }
  return view;
}

}  // namespace davit::debrief
