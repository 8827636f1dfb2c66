#include <map>

#include "davit/store/names.hpp"
#include "parts.hpp"

namespace davit::debrief {
namespace {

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

Json cohort_view(pipeline::Pipeline& pipeline, const std::string& scenario) {
  Store& store = pipeline.store();
  pipeline.catch_up();
  Json view = {{"scenario", scenario}, {"runs", Json::array()}, {"warnings", Json::array()}};
  if (!store::has_scenario(store, scenario)) {
    view["warnings"].push_back(store::not_found(store, store::Named::scenario, scenario));
  }
  for (const store::Cohort& cohort : store::cohorts_of_scenario(store, scenario)) {
    add_runs(pipeline, cohort, view);
  }
  return view;
}

}  // namespace davit::debrief
