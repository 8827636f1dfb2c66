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
  /// What was passed over in the files.
  std::vector<std::string> notes;
};

Imported import_telemetry(pipeline::Pipeline& pipeline, const Paths& files,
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

/// JSON Lines, in the order received.
void export_telemetry(store::Store& store, const std::string& exercise, std::ostream& out);

}  // namespace davit::records
