#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "davit/hub/hub.hpp"
#include "davit/records/records.hpp"

/// One function for each command. Each prints its result, and throws if it fails.
namespace davit::cli {

/// The options that every command takes.
struct Common {
  std::optional<std::filesystem::path> data;
  bool json = false;

  /// --data, else $DAVIT_DATA, else davit/ in the XDG data folder.
  std::filesystem::path data_folder() const;
};

struct Replay {
  std::filesystem::path file;
  std::string to = hub::Options().listen;
  std::string station = "replay";
  /// Times real time; 0 is as fast as the hub takes it.
  double speed = 0;
  double timeout_s = 10;
};

void demo(const Common& common);
void serve(const Common& common, hub::Options options);
void replay(const Common& common, const Replay& options);

void import_telemetry(const Common& common, const records::Paths& files);
void import_outcomes(const Common& common, const records::Paths& files,
                     const table::Options& options);
void import_activities(const Common& common, const records::ActivityLogs& logs,
                       const table::Options& options);
void export_telemetry(const Common& common, const std::string& exercise);
void rescore(const Common& common);

void show_exercises(const Common& common);
void show_debrief(const Common& common, const std::string& exercise);
void show_trainee(const Common& common, const std::string& trainee);
void show_cohort(const Common& common, const std::string& scenario);

}  // namespace davit::cli
