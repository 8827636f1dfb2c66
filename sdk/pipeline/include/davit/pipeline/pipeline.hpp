#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "davit/store/jobs.hpp"
#include "davit/store/rules.hpp"
#include "davit/store/scores.hpp"

namespace davit::pipeline {

/// The folders in $DAVIT_PLUGIN_PATH, then Davit's own.
std::vector<std::filesystem::path> plugin_folders();

struct Options {
  std::vector<std::filesystem::path> folders = plugin_folders();
  /// For one call of one plugin.
  std::chrono::milliseconds deadline = std::chrono::minutes(2);
  /// Told how many jobs are done and how many are left, after each commit.
  std::function<void(std::int64_t done, std::int64_t left)> on_progress;
};

struct Rubric {
  /// The file that was given, under the name by which the adapter knows it.
  store::Rules files;
  /// A JSON list of names; null if the adapter does not say.
  std::string tasks_json;
};

/// Runs adapters and scorers on what the store owes. Any number may exist, in any processes: they
/// take turns through a lock. For one thread at a time.
class Pipeline {
 public:
  explicit Pipeline(store::Store& store, Options options = {});
  ~Pipeline();

  store::Store& store() { return store_; }

  /// Does one short transaction's worth of jobs, of stages up to `last`. False if there were none.
  bool work_a_little(store::Stage last);

  /// Returns when every score is up to date.
  void catch_up();

  /// Catches up for a second at most, and refreshes small cohorts; but does neither while another
  /// pipeline has a long turn.
  void catch_up_soon();

  /// Derives everything again from what was recorded, and returns for how many exercises.
  std::int64_t rescore();

  /// Runs `change`, then catches up. No other pipeline works in between, so the runs of a bulk
  /// import are first judged against one another.
  void catch_up_after(const std::function<void()>& change);

  /// Judges again those of a cohort's runs whose scores predate its latest change; or only
  /// `exercise`, if given.
  void refresh(store::CohortId cohort, std::string_view exercise = {});

  /// Refreshes the cohorts that are small enough for it to take only a moment, and in which one
  /// more run may well change a verdict. Lists rely on it.
  void refresh_small_cohorts();

  /// Has the adapter of a kind read `file` as its rubric, or else the one in force. Throws if it
  /// cannot, or if there is no such adapter.
  Rubric read_rubric(std::string_view kind, const std::optional<system::File>& file = {});

  /// The JSON of an adapter's report on an exercise as recorded, which need not be stored. `rules`
  /// are its scenario's and any others that it is held to. Throws if there is no answer.
  std::string exercise_report(wire::Records exercise, const store::Rules& rules,
                              const std::string& report);

  /// The JSON of a plugin's report on `runs`. `options` is a JSON object, and `files` stand in for
  /// the rules in force. Throws if there is no answer.
  std::string report(std::string_view plugin, const std::string& name,
                     std::span<const store::Run> runs, const std::string& options = "{}",
                     const store::Rules& files = {});

  /// A sentence for each job that has failed since the last call. They are in the store too.
  std::vector<std::string> take_failures();
  /// For work that was asked for and could not be owed at all.
  void add_failure(std::string sentence) { failures_.push_back(std::move(sentence)); }

 private:
  struct Host;
  class Turn;

  Host& host();

  store::Store& store_;
  Options options_;
  system::LockFile lock_;
  int turns_ = 0;
  std::unique_ptr<Host> host_;
  std::vector<std::string> failures_;
  std::int64_t done_ = 0;
};

}  // namespace davit::pipeline
