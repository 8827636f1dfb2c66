#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "davit/settings.hpp"
#include "davit/wire/records.hpp"

/// What a simulator may not send, and a scenario file or the operator supplies.
namespace davit::telemetry {

struct Scenario {
  struct Task {
    std::string task;
    std::string target;
  };

  /// Empty if the file gives none.
  std::string name;
  std::string kind;
  std::optional<double> duration_s;
  /// The path of a rubric, from the scenario's folder; empty for the one in force.
  std::string rubric;
  /// In the order that the operator sets them.
  std::vector<Task> tasks;
  /// Entities, the states of those that are fixed, the weather, and tasks that have a set time.
  wire::Records scene;
};

/// The ids that ships get when they come by NMEA.
std::string ais_id(long mmsi);
std::string radar_id(long number);

/// From the key `role`.
fb::Role role_in(const Settings& entity);

/// Only the tasks and the scene, from a file that may hold more.
Scenario read_scene(const Settings& file);

/// `file_name` is for messages.
Scenario read_scenario(std::string_view file_name, std::string_view toml);

/// Adds to the end of an exercise whatever it lacks of `scene`: an entity or its shape, a fixed
/// position, the wind, or the tasks. What the simulator sent always counts instead.
void supply(wire::Records& exercise, wire::Words scene);

/// A copy of a begin message, with this trainee and scenario where it names none.
wire::Records with_names(const fb::Message& begin, const std::string& trainee,
                         const std::string& scenario);

}  // namespace davit::telemetry
