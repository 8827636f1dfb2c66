// The operator's views: the stations, and the scenarios that they can run.

#include "davit/records/stations.hpp"

#include <set>

#include "davit/error.hpp"
#include "davit/store/names.hpp"
#include "davit/store/trainees.hpp"
#include "davit/telemetry/chart.hpp"
#include "davit/wire/check.hpp"
#include "davit/wire/transcript.hpp"
#include "parts.hpp"

namespace davit::debrief {
namespace {

using telemetry::Scenario;

/// The hub reports each second, so a rate that is older than this has stopped.
constexpr double stale_s = 3;

Json tasks_of(const Scenario& scenario) {
  Json tasks = Json::array();
  for (const auto& [task, target] : scenario.tasks)
    tasks.push_back({{"task", task}, {"target", target}});
  return tasks;
}

/// The last few minutes at a station, as a chart.
Json live_chart(const wire::Records& picture, const Scenario& scenario) {
  constexpr double shown_s = 300;
  wire::Transcript head;
  flatbuffers::FlatBufferBuilder& b = head.builder();
  double last_s = 0;
  std::set<std::string> ids;
  for (const wire::Record record : wire::Each{picture}) {
    const auto* state = record.message().body_as_State();
    if (state == nullptr || !std::isfinite(*state->t())) continue;
    last_s = std::max(last_s, *state->t());
    ids.emplace(wire::text(state->id()));
  }
  if (ids.empty()) return {};
  head.add(fb::CreateBegin(b));
  wire::Records records = head.records();
  for (const wire::Record record : wire::Each{picture}) {
    const wire::Record copy = wire::append(records, record.bytes());
    // What is older, such as a mooring's one position, is moved up to the start.
    if (const auto t = wire::time_of(copy.message())) {
      wire::set_time(wire::edit(records, copy), std::max(0.0, *t - last_s + shown_s));
    }
  }
  telemetry::supply(records, scenario.scene);
  // Whatever nobody has declared is drawn as a point.
  wire::Transcript points;
  for (const std::string& id : ids)
    points.add(fb::CreateEntityDirect(points.builder(), id.c_str(), fb::Role::other));
  telemetry::screen(records, {"entity", "state", "environment"}, points.records());

  return Json::parse(
      telemetry::Chart(telemetry::build_scene(telemetry::messages_in(records))).json());
}

Json station_json(Store& store, const store::Station& station, bool hub_is_running) {
  const std::optional<store::Source> source = store::recording_source(store, station.name);
  const store::Orders& orders = station.orders;
  const bool is_starting = !source && !orders.next_exercise.empty();
  const Scenario scenario = records::scenario_at(store, station, source);
  const store::Sighting sighting = store::last_sighting(store, station.name);
  const auto last = store::find_exercise(store, station.last_exercise);
  const auto own = source
                       ? store::find_exercise(store, store::exercise_of(store, *source->recording))
                       : std::nullopt;
  // One that repeats an id is not yet any exercise's.
  const auto present = source && !own ? last : own;
  const std::string& task = source ? source->task : orders.first_task.task;
  const Scenario::Task* next = records::task_after(scenario, task);
  const std::string trainee = present ? present->trainee : orders.trainee;

  store::Number silent_s;
  if (sighting.heard)
    silent_s = std::max(0.0, std::chrono::duration<double>(wire::now() - *sighting.heard).count());
  const bool is_sending = hub_is_running && silent_s && *silent_s < stale_s &&
                          (source || store::is_astray(store, station.name));
  return {
      {"station", station.name},
      {"state", source        ? "recording"
                : is_starting ? "starting"
                              : "waiting"},
      {"sending", is_sending},
      {"paused", source && source->paused},
      {"begun_by",
       !source ? Json() : Json(source->lead == store::Lead::staff ? "operator" : "simulator")},
      {"exercise", json_of(present ? present->id : orders.next_exercise)},
      {"trainee", json_of(trainee)},
      {"name", json_of(store::find_trainee(store, trainee).value_or(store::Trainee()).name)},
      {"scenario", json_of(present ? present->scenario : orders.scenario)},
      {"elapsed_s", source ? Json(source->clock_s - source->begin_s) : Json()},
      {"task", json_of(task)},
      {"next_task", next != nullptr ? Json(next->task) : Json()},
      {"tasks", tasks_of(scenario)},
      {"rate_hz", is_sending ? sighting.rate_hz : 0},
      {"silent_s", json_of(silent_s)},
      {"messages", present ? present->messages : 0},
      {"lost", present ? present->lost + static_cast<std::int64_t>(source->unreported_loss) : 0},
      {"problem", json_of(source ? source->refusal : "")},
      {"chosen", {{"trainee", json_of(orders.trainee)}, {"scenario", json_of(orders.scenario)}}},
      {"last_exercise", last && !source ? json_of(store, *last) : Json()},
      {"chart", live_chart(sighting.picture, scenario)}};
}

}  // namespace

Json status_view(Store& store) {
  const store::Snapshot snapshot(store);
  const bool is_running = store::hub_is_running(store);
  const store::Backlog backlog = store::backlog(store);
  Json view = {{"hub_running", is_running},
               {"hub_trouble", json_of(store::hub_trouble(store))},
               {"free_disk_bytes", std::filesystem::space(store.folder()).available},
               {"unassigned", backlog.unassigned},
               {"unsigned", backlog.unsigned_runs},
               {"stations", Json::array()}};
  for (const store::Station& station : store::all_stations(store)) {
    view["stations"].push_back(station_json(store, station, is_running));
  }
  return view;
}

Json station_view(Store& store, const std::string& station) {
  const store::Snapshot snapshot(store);
  const std::optional<store::Station> found = store::find_station(store, station);
  if (!found) throw Unknown("{}", store::not_found(store, store::Named::station, station));
  return station_json(store, *found, store::hub_is_running(store));
}

Json scenarios_view(Store& store) {
  const store::Snapshot snapshot(store);
  Json list = Json::array();
  for (const std::string& name : store::scenario_names(store)) {
    const std::string rule_set = store::scenario_set(store, name);
    const Scenario scenario = store::scenario_in(store::load_rules(store, rule_set));
    list.push_back({{"scenario", name},
                    {"kind", scenario.kind},
                    {"duration_s", json_of(scenario.duration_s)},
                    {"tasks", tasks_of(scenario)},
                    {"rubric", json_of(scenario.rubric)},
                    {"files", hashes_of(store, rule_set)}});
  }
  return list;
}

}  // namespace davit::debrief
