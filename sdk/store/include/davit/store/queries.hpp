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
  bool is_signed;
  /// The trainee's, from the class list.
  std::string name;
  /// How many of its tasks were passed, were passed or failed, and are not measurable.
  std::int64_t passes;
  std::int64_t results;
  std::int64_t unsettled;
  bool flagged;
  bool aborted;
};

/// A stretch of a list. A negative limit is none.
struct Page {
  std::int64_t offset = 0;
  std::int64_t limit = -1;
};

/// An empty text matches all.
struct ExerciseFilter {
  enum class Only { all, unassigned, unsigned_runs, flagged };

  /// Part of the id, the scenario, the station, or the trainee's id, name or class.
  std::string search;
  std::string trainee;
  std::string scenario;
  Only only = Only::all;
  bool newest_first = false;
  Page page;
};

/// The exercises that are over and not void, and that still lack something.
struct Backlog {
  std::int64_t unassigned;
  std::int64_t unsigned_runs;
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
  std::string machine_verdict;
  std::vector<Measure> measures;
};

/// A metric; or, with a time, a sample of a series.
struct Value {
  std::string name;
  Number value;
  Number t;
};

struct Activity {
  double t;
  std::string from;
  std::string to;
  std::string aspect;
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

/// Lists are oldest first, unless the filter says otherwise.
std::vector<Exercise> list_exercises(Store& store, const ExerciseFilter& filter);
std::optional<Exercise> find_exercise(Store& store, std::string_view id);
/// Throws, with near matches, if there is none.
Exercise get_exercise(Store& store, std::string_view id);
/// Also throws if it is still being recorded.
Exercise finished_exercise(Store& store, std::string_view id);

Backlog backlog(Store& store);

bool has_scenario(Store& store, std::string_view scenario);
std::vector<Cohort> cohorts_of_scenario(Store& store, std::string_view scenario);
std::optional<Cohort> cohort_of(Store& store, std::string_view exercise);

std::vector<TaskOutcome> task_outcomes(Store& store, std::string_view exercise);
std::vector<Value> metrics(Store& store, std::string_view exercise);
Number metric(Store& store, std::string_view exercise, std::string_view name);
std::vector<Value> samples(Store& store, std::string_view exercise);
std::vector<telemetry::Bookmark> bookmarks(Store& store, std::string_view exercise);
std::vector<Activity> activities(Store& store, std::string_view exercise);
std::vector<Score> scores(Store& store, std::string_view exercise);
std::vector<Score> issued_scores(Store& store, std::string_view exercise);
std::vector<Derivation> derivations(Store& store, std::string_view exercise);

/// Those from screening and adapting, then those about input that was rejected on arrival.
std::vector<std::string> warnings(Store& store, std::string_view exercise);

/// How many stored messages belong to no exercise.
std::int64_t messages_set_aside(Store& store);

}  // namespace davit::store
