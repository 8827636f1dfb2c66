#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "davit/debrief/server.hpp"
#include "davit/debrief/views.hpp"
#include "davit/hub/hub.hpp"
#include "davit/store/accounts.hpp"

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

/// With no `web` it ends when the class has been scored.
void demo(const Common& common, const std::optional<debrief::ServerOptions>& web);
void serve(const Common& common, hub::Options options, debrief::ServerOptions web);
void replay(const Common& common, const Replay& options);

void import_telemetry(const Common& common, const records::Paths& files);
void import_outcomes(const Common& common, const records::Paths& files,
                     const table::Options& options);
void import_activities(const Common& common, const records::ActivityLogs& logs,
                       const table::Options& options);
void import_class(const Common& common, const std::filesystem::path& file,
                  const table::Options& options, const std::string& class_name);
void add_scenario(const Common& common, const std::filesystem::path& file);
void export_telemetry(const Common& common, const std::string& exercise);
void export_chart(const Common& common, const std::string& exercise);
void rescore(const Common& common);

/// Makes a decision, and prints its rows of the audit trail.
void decide(const Common& common,
            const std::function<pipeline::Decisions(pipeline::Pipeline&)>& decision);

/// Does something at a station, and prints how the station then stands.
void at_station(const Common& common, const std::string& station,
                const std::function<void(pipeline::Pipeline&)>& act);
void remove_station(const Common& common, const std::string& station);

/// A password is asked for at a terminal, and otherwise read as a line of standard input.
void add_user(const Common& common, const store::Account& account, bool is_new);
void change_password(const Common& common, const std::string& name);
void remove_user(const Common& common, const std::string& name);
void show_users(const Common& common);

void show_status(const Common& common);
void show_scenarios(const Common& common);
void show_exercises(const Common& common, const store::ExerciseFilter& filter);
void show_class(const Common& common, const debrief::ClassFilter& filter);
void show_audit(const Common& common, const store::DecisionFilter& filter);
void show_debrief(const Common& common, const std::string& exercise);
void save_debrief(const Common& common, const std::string& exercise,
                  const std::filesystem::path& file);
void show_trainee(const Common& common, const std::string& trainee);
void show_cohort(const Common& common, const std::string& scenario);

}  // namespace davit::cli
