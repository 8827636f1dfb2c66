#pragma once

#include <optional>
#include <string>
#include <vector>

#include "davit/store/sources.hpp"
#include "davit/telemetry/scenario.hpp"
#include "davit/wire/instant.hpp"

/// Where the hub and the operator meet.
namespace davit::store {

/// The operator's choices for a station. Each is empty if it has not been made.
struct Orders {
  std::string trainee;
  std::string scenario;
  /// The id of a run that starts with the simulator's next message, and a task to set then.
  std::string next_exercise;
  telemetry::Scenario::Task first_task;
  /// When any but the task last changed. Saving sets it.
  wire::Instant chosen;
};

/// What the hub last saw of a station.
struct Sighting {
  std::optional<wire::Instant> heard;
  double rate_hz = 0;
  /// Entities and the weather, and where each entity is and has lately been.
  wire::Records picture;
};

struct Station {
  std::string name;
  Orders orders;
  std::string last_exercise;
};

/// Held for as long as a hub runs on the folder.
inline std::filesystem::path hub_lock(const Store& store) { return store.folder() / "hub.lock"; }
inline bool hub_is_running(const Store& store) {
  return system::LockFile(hub_lock(store)).is_held();
}

/// Why the running hub cannot record; empty if it can. It is kept in the lock's file, in room that
/// was taken beforehand, since the cause may be a full disk.
inline std::string hub_trouble(const Store& store) {
  return hub_is_running(store) ? system::LockFile(hub_lock(store)).note() : "";
}

std::optional<Station> find_station(Store& store, std::string_view name);
std::vector<Station> all_stations(Store& store);
std::int64_t count_stations(Store& store);
Sighting last_sighting(Store& store, std::string_view station);

/// These add the station if it is new.
void save_orders(Write& write, std::string_view station, const Orders& orders);
void save_sighting(Write& write, std::string_view station, const Sighting& sighting);
void note_exercise(Write& write, std::string_view station, std::string_view exercise);

/// Made from the station's name and the time.
std::string new_exercise_id(Store& store, std::string_view station);

/// Has a run start with the station's next message, under the choices that stand.
void order_start(Write& write, std::string_view station);

void forget_station(Write& write, std::string_view name);

/// Ends a source's recording for good, and says why if it was set aside. An exercise that was
/// `completed` uses up the choice of trainee, so that the next run is never theirs by oversight.
std::optional<std::string> end_recording(Write& write, Source& source, bool completed);

}  // namespace davit::store
