#include "advice.hpp"

#include <algorithm>

namespace davit::debrief {
namespace {

struct Record {
  std::string task;
  int passes = 0;
  int results = 0;
  /// Counted in exercises; 0 if it was never failed.
  int last_failed = 0;
  /// In the rubric's order, in which the earlier measure is the likelier cause of the later.
  std::vector<std::pair<std::string, int>> failures;

  void add(const store::TaskOutcome& outcome, int exercise) {
    ++results;
    if (outcome.verdict == "pass") {
      ++passes;
      return;
    }
    last_failed = exercise;
    for (const store::Measure& measure : outcome.measures) {
      auto tally = std::ranges::find(failures, measure.name, &std::pair<std::string, int>::first);
      if (tally == failures.end()) tally = failures.emplace(tally, measure.name, 0);
      tally->second += measure.verdict == "fail" ? 1 : 0;
    }
  }

  Json json() const {
    const auto most = std::ranges::max_element(failures, {}, &std::pair<std::string, int>::second);
    const bool is_known = most != failures.end() && most->second > 0;
    return {{"task", task},
            {"passes", passes},
            {"results", results},
            {"measure", is_known ? Json(most->first) : Json()}};
  }
};

std::vector<Record> records_of(Store& store, const std::string& trainee, const std::string& last) {
  std::vector<Record> records;
  int count = 0;
  for (const store::Exercise& exercise : store::list_exercises(store, {.trainee = trainee})) {
    ++count;
    if (exercise.state == "void") continue;
    for (const store::TaskOutcome& outcome : store::task_outcomes(store, exercise.id)) {
      auto record = std::ranges::find(records, outcome.task, &Record::task);
      if (record == records.end()) record = records.insert(record, {outcome.task});
      if (outcome.verdict == "pass" || outcome.verdict == "fail") record->add(outcome, count);
    }
    if (exercise.id == last) break;
  }
  std::erase_if(records, [](const Record& record) { return record.results == 0; });
  return records;
}

}  // namespace

Json results_by_task(Store& store, const std::string& trainee) {
  Json list = Json::array();
  for (const Record& record : records_of(store, trainee, "")) list.push_back(record.json());
  return list;
}

Json weakest_task(Store& store, const std::string& trainee, const std::string& last) {
  const std::vector<Record> records = records_of(store, trainee, last);
  const auto weakest = std::ranges::min_element(records, {}, [](const Record& record) {
    return std::pair(static_cast<double>(record.passes) / record.results, -record.last_failed);
  });
  return weakest == records.end() || weakest->last_failed == 0 ? Json() : weakest->json();
}

Json performance_of(Store& store, const Json& debrief) {
  constexpr const char* metric = "lttc_s";
  constexpr std::int64_t min_others = 7;
  const Json value = debrief["metrics"].value(metric, Json());
  if (value.is_null() || debrief["anomaly"]["verdict"].is_null()) return {};
  const auto [below, equal, others] =
      store::rank_in_cohort(store, debrief["exercise"].get<std::string>(), metric, value);
  if (others < min_others) return {};
  const double percentile =
      100 * static_cast<double>(2 * below + equal) / static_cast<double>(2 * others);
  return {{"metric", metric},
          {"percentile", percentile},
          {"better_than", below},
          {"others", others},
          {"verdict", percentile >= 75   ? "good"
                      : percentile <= 25 ? "poor"
                                         : "ordinary"}};
}

}  // namespace davit::debrief
