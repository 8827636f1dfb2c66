#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "davit/pipeline/pipeline.hpp"
#include "davit/table/table.hpp"

/// Bringing records in and out. An import checks all of its files before it stores any, so if it
/// throws for bad input the store is as it was. It returns when the scores are up to date.
namespace davit::records {

using Paths = std::vector<std::filesystem::path>;

/// Told how many of the files have been read.
using Progress = std::function<void(std::size_t read, std::size_t files)>;

struct Imported {
  /// The exercises that were new, or that completed a partial copy.
  std::vector<std::string> stored;
  /// Those that were there already, and count once.
  std::vector<std::string> repeated;
  /// Of those, the ones whose decisions a later bundle has changed.
  std::vector<std::string> revised;
  /// What was passed over in the files.
  std::vector<std::string> notes;
};

Imported import_telemetry(pipeline::Pipeline& pipeline, const Paths& files,
                          const Progress& progress);

/// One exercise from each file, as `read` makes it.
Imported import_each(pipeline::Pipeline& pipeline, const Paths& files,
                     const std::function<wire::Records(const std::filesystem::path&)>& read,
                     const Progress& progress);

/// Task results, in the wide or the long form.
Imported import_outcomes(pipeline::Pipeline& pipeline, const Paths& files,
                         const table::Options& options, const Progress& progress);

struct ActivityLogs {
  std::string scenario;
  /// One run each, whose id is the file's stem.
  Paths files;
  /// A table of facts about the runs.
  std::optional<std::filesystem::path> runs;
};

Imported import_activities(pipeline::Pipeline& pipeline, const ActivityLogs& logs,
                           const table::Options& options, const Progress& progress);

struct Enrolled {
  std::size_t added = 0;
  std::size_t changed = 0;
  std::size_t unchanged = 0;
  std::vector<std::string> notes;
};

/// Trainees, with their names and classes. `class_name` is for rows that give none.
Enrolled import_class(store::Store& store, system::File file, const table::Options& options,
                      const std::string& class_name);

/// Adds a scenario, or replaces it for exercises that begin from now on, and returns its name.
/// `rubric_at` is asked for the rubric, if the file names one.
std::string add_scenario(pipeline::Pipeline& pipeline, const system::File& file,
                         const std::function<system::File(const std::string& path)>& rubric_at);

/// Every stored message of an exercise.
wire::Records recorded(store::Store& store, const std::string& exercise);

/// JSON Lines, in the order received.
void export_telemetry(store::Store& store, const std::string& exercise, std::ostream& out);

}  // namespace davit::records
