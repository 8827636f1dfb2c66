// Exports as CSV.

#include <array>
#include <set>

#include "davit/records/exports.hpp"
#include "davit/records/models.hpp"
#include "davit/table/writer.hpp"
#include "editing.hpp"

namespace davit::records {

void export_outcomes(store::Store& store, const Exercises& exercises, std::ostream& out) {
  const store::Snapshot snapshot(store);
  table::Writer csv(out);
  csv.row(std::array{"trainee", "date", "scenario", "attempt", "task", "result", "exercise",
                     "machine_verdict", "reason"});
  std::map<std::array<std::string, 3>, double> attempts;
  for (const store::Exercise& e : exercises) {
    if (e.state == "void" || e.trainee.empty()) continue;
    const double attempt = ++attempts[{e.trainee, e.started, e.scenario}];
    for (const store::TaskOutcome& task : store::task_outcomes(store, e.id)) {
      csv.text(e.trainee)
          .text(e.started)
          .text(e.scenario)
          .number(attempt)
          .text(task.task)
          .text(task.verdict);
      csv.text(e.id).text(task.machine_verdict).text(task.reason).end_row();
    }
  }
}

void export_scores(pipeline::Pipeline& pipeline, const Exercises& exercises, std::ostream& out) {
  store::Store& store = pipeline.store();
  std::set<std::string> scenarios;
  for (const store::Exercise& e : exercises) {
    if (!scenarios.insert(e.scenario).second) continue;
    for (const store::Cohort& cohort : store::cohorts_of_scenario(store, e.scenario))
      pipeline.refresh(cohort.id);
  }
  const store::Snapshot snapshot(store);
  // Whatever any scorer or adapter gave has a column, which is known only once all are read.
  std::map<std::string, std::size_t> columns;
  std::vector<std::vector<std::pair<store::Number, std::string>>> rows;
  for (const store::Exercise& e : exercises) {
    auto& row = rows.emplace_back();
    const auto put = [&](const std::string& name, store::Number value, std::string text) {
      const std::size_t place = columns.try_emplace(name, columns.size()).first->second;
      row.resize(std::max(row.size(), place + 1));
      row[place] = {value, std::move(text)};
    };
    for (store::Score& score : store::scores(store, e.id))
      put(score.scorer + '_' + score.name, score.value, std::move(score.text));
    for (const store::Value& metric : store::metrics(store, e.id))
      put("metric_" + metric.name, metric.value, "");
  }
  table::Writer csv(out);
  for (const char* heading :
       {"exercise", "trainee", "name", "scenario", "started", "state", "passes", "results"})
    csv.text(heading);
  for (const auto& column : columns) csv.text(column.first);
  csv.end_row();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const store::Exercise& e = exercises[i];
    csv.text(e.id)
        .text(e.trainee)
        .text(e.name)
        .text(e.scenario)
        .text(e.started)
        .text(e.state)
        .number(e.passes)
        .number(e.results);
    rows[i].resize(columns.size());
    for (const auto& column : columns) {
      const auto& [value, text] = rows[i][column.second];
      value ? csv.number(value) : csv.text(text);
    }
    csv.end_row();
  }
}

std::size_t export_evidence(pipeline::Pipeline& pipeline, const Exercises& exercises,
                            std::ostream& out) {
  std::set<std::string_view> chosen;
  std::set<std::string_view> trainees;
  for (const store::Exercise& e : exercises) {
    chosen.insert(e.id);
    trainees.insert(e.trainee);
  }
  std::vector<store::Run> runs;
  for (const std::string_view trainee : trainees)
    std::ranges::move(store::trainee_runs(pipeline.store(), trainee, ""), std::back_inserter(runs));
  std::erase_if(runs, [&](const store::Run& run) { return !chosen.contains(run.exercise); });
  const Json evidence =
      Json::parse(model_report(pipeline, find_model(pipeline.store(), ""), "evidence", runs));
  table::Writer csv(out);
  csv.row(evidence["columns"].get<std::vector<std::string>>());
  for (const Json& row : evidence["rows"]) csv.row(row.get<std::vector<std::string>>());
  return evidence["left_out"];
}

}  // namespace davit::records
