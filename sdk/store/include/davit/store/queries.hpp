#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/scores.hpp"

/// What the views read. An empty text stands for NULL.
namespace davit::store {

using Number = std::optional<double>;

struct Exercise {
  std::string id;
  std::string trainee;
  std::string scenario;
  std::string kind;
  std::string started;
  std::string station;
  std::string state;
  std::int64_t messages;
  std::int64_t lost;
};

struct Measure {
  std::string name;
  Number value;
  std::string comparison;
  Number limit;
  std::string source;
  std::string verdict;
  Number t;
  std::string note;
};

struct TaskOutcome {
  std::string task;
  std::string verdict;
  std::string judge;
  std::string target;
  Number start_s;
  Number end_s;
  std::string reason;
  std::vector<Measure> measures;
};

/// A metric; or, with a time, a sample of a series.
struct Value {
  std::string name;
  Number value;
  Number t;
};

struct Score {
  std::string scorer;
  std::string name;
  Number value;
  std::string text;
};

struct Cohort {
  CohortId id;
  std::string variant;
};

/// Lists are oldest first.
std::vector<Exercise> all_exercises(Store& store);
std::vector<Exercise> exercises_of_trainee(Store& store, std::string_view trainee);
std::vector<Exercise> exercises_of_cohort(Store& store, CohortId cohort);
std::optional<Exercise> find_exercise(Store& store, std::string_view id);

bool has_scenario(Store& store, std::string_view scenario);
std::vector<Cohort> cohorts_of_scenario(Store& store, std::string_view scenario);
std::optional<Cohort> cohort_of(Store& store, std::string_view exercise);

std::vector<TaskOutcome> task_outcomes(Store& store, std::string_view exercise);
std::vector<Value> metrics(Store& store, std::string_view exercise);
std::vector<Value> samples(Store& store, std::string_view exercise);
std::vector<Score> scores(Store& store, std::string_view exercise);
std::vector<Score> issued_scores(Store& store, std::string_view exercise);
std::vector<Derivation> derivations(Store& store, std::string_view exercise);

/// Those from screening and adapting, then those about input that was rejected on arrival.
std::vector<std::string> warnings(Store& store, std::string_view exercise);

/// How many stored messages belong to no exercise.
std::int64_t messages_set_aside(Store& store);

}  // namespace davit::store
