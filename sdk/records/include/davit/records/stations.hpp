#pragma once

#include <optional>
#include <string>

#include "davit/pipeline/pipeline.hpp"
#include "davit/store/stations.hpp"

/// What an operator does at a station. A mark goes into the recording as the message that the
/// simulator would have sent, at the latest simulator time that the hub has stored.
namespace davit::records {

/// What is left out stays as it was, and an empty text takes a choice back.
struct Choice {
  std::optional<std::string> trainee;
  std::optional<std::string> scenario;
  /// Accepts a trainee who is on no class list.
  bool is_new = false;
};

/// For runs whose simulator names no trainee or no scenario, the one under way included. The
/// scenario stays chosen; the trainee only until a run of theirs is completed.
void assign(store::Store& store, const std::string& station, const Choice& choice);

/// Has a run start with the simulator's next message. It needs a scenario that has a file.
void start_run(store::Store& store, const std::string& station, const Choice& choice);

/// An empty task is the scenario's next, and an empty target is the one that the scenario gives.
void set_task(store::Store& store, const std::string& station, telemetry::Scenario::Task task);

void add_bookmark(store::Store& store, const std::string& station, const std::string& text);

/// Ends the run and scores it, or takes back a start that has not yet happened.
void stop_run(pipeline::Pipeline& pipeline, const std::string& station, bool aborted);

/// Takes an idle station off the console. It comes back when it next sends something.
void remove_station(store::Store& store, const std::string& station);

/// The scenario's task after `current`, or its first; null after the last.
const telemetry::Scenario::Task* task_after(const telemetry::Scenario& scenario,
                                            std::string_view current);

/// The scenario of the run that a station is recording, or else the one chosen for it.
telemetry::Scenario scenario_at(store::Store& store, const store::Station& station,
                                const std::optional<store::Source>& recording);

}  // namespace davit::records
