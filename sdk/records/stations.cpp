#include "davit/records/stations.hpp"

#include <strings.h>

#include <algorithm>
#include <thread>

#include "davit/error.hpp"
#include "davit/store/names.hpp"
#include "davit/store/trainees.hpp"
#include "davit/wire/transcript.hpp"

namespace davit::records {
namespace {

using store::Named;
using store::Store;
using telemetry::Scenario;

/// One station, within one transaction.
struct Console {
  Console(Store& store, const std::string& name, bool may_be_new = false) : write(store) {
    store::require_name("the station's name", name);
    const std::optional<store::Station> found = store::find_station(store, name);
    source = store::recording_source(store, name);
    if (!found && !may_be_new) throw Unknown("{}", store::not_found(store, Named::station, name));
    station = found.value_or(store::Station{name});
  }

  bool is_starting() const { return !source && !station.orders.next_exercise.empty(); }

  void choose(const Choice& choice) {
    Store& store = write.store();
    store::Orders& orders = station.orders;
    orders.trainee = choice.trainee.value_or(orders.trainee);
    orders.scenario = choice.scenario.value_or(orders.scenario);
    if (!orders.trainee.empty()) store::accept_trainee(write, orders.trainee, choice.is_new);
    if (!orders.scenario.empty() && store::scenario_set(store, orders.scenario).empty() &&
        !store::has_scenario(store, orders.scenario)) {
      throw Unknown("{}", store::not_found(store, Named::scenario, orders.scenario));
    }
  }

  void require_scenario_file() {
    if (!store::scenario_set(write.store(), station.orders.scenario).empty()) return;
    throw Error(
        "a run that the operator starts needs a scenario that has a file. {}",
        station.orders.scenario.empty() ? "Choose one first" : "Add it with `davit scenario add`");
  }

  /// Records the message whose body `create(builder, t, fields...)` makes.
  template <class Create, class... Fields>
  void mark(Create create, Fields... fields) {
    if (!source) {
      throw Error("{} is {}", station.name,
                  is_starting() ? "still waiting for the simulator's next message"
                                : "not recording; start a run first");
    }
    wire::Transcript marks;
    const wire::Record record = marks.add(create(marks.builder(), source->clock_s, fields...));
    store::append_records(write, *source->recording, record.words());
  }

  void commit() {
    store::save_orders(write, station.name, station.orders);
    if (source) store::save_source(write, *source);
    write.commit();
  }

  store::Write write;
  store::Station station;
  /// Set while the station is recording.
  std::optional<store::Source> source;
};

auto find_task(const Scenario& scenario, const std::string& name) {
  return std::ranges::find_if(scenario.tasks, [&](const Scenario::Task& own) {
    return ::strcasecmp(own.task.c_str(), name.c_str()) == 0;
  });
}

}  // namespace

const Scenario::Task* task_after(const Scenario& scenario, std::string_view current) {
  auto next = find_task(scenario, std::string(current));
  next = next == scenario.tasks.end() ? scenario.tasks.begin() : next + 1;
  return next == scenario.tasks.end() ? nullptr : &*next;
}

Scenario scenario_at(Store& store, const store::Station& station,
                     const std::optional<store::Source>& recording) {
  const auto exercise =
      recording ? store::exercise_to_adapt(store, store::exercise_of(store, *recording->recording))
                : std::nullopt;
  return store::scenario_in(
      store::load_rules(store, exercise ? exercise->scenario_set
                                        : store::scenario_set(store, station.orders.scenario)));
}

void assign(Store& store, const std::string& station, const Choice& choice) {
  Console console(store, station, true);
  console.choose(choice);
  if (console.is_starting()) console.require_scenario_file();
  if (console.source) {
    const store::Orders& orders = console.station.orders;
    store::supply_names(console.write, *console.source->recording, orders.trainee, orders.scenario);
  }
  console.commit();
}

void start_run(Store& store, const std::string& station, const Choice& choice) {
  Console console(store, station, true);
  if (console.source) throw Error("{} is recording already; stop that run first", station);
  console.choose(choice);
  console.require_scenario_file();
  console.station.orders.next_exercise = store::new_exercise_id(store, station);
  console.station.orders.first_task = {};
  console.commit();

  // If the simulator is sending, its next message is a moment away, and worth waiting for.
  using namespace std::chrono_literals;
  const wire::Instant pressed = wire::now();
  if (store::last_sighting(store, station).heard < pressed - 3s) return;
  while (!store::recording_source(store, station) && wire::now() < pressed + 1s)
    std::this_thread::sleep_for(10ms);
}

void set_task(Store& store, const std::string& station, Scenario::Task task) {
  Console console(store, station);
  const Scenario scenario = scenario_at(store, console.station, console.source);
  std::string& current =
      console.source ? console.source->task : console.station.orders.first_task.task;
  if (task.task.empty()) {
    const Scenario::Task* next = task_after(scenario, current);
    if (next == nullptr) throw Error("the scenario has no further task; name one, or stop the run");
    task.task = next->task;
  }
  if (const auto listed = find_task(scenario, task.task); listed != scenario.tasks.end()) {
    task = {listed->task, task.target.empty() ? listed->target : task.target};
  }
  if (task.target.empty())
    throw Error("the scenario has no task \"{}\", so name its target too", task.task);
  for (const std::string& name : {task.task, task.target}) {
    store::require_name("the task or its target", name);
  }
  current = task.task;
  if (console.is_starting()) {
    console.station.orders.first_task = task;
  } else {
    console.mark(fb::CreateTaskDirect, task.task.c_str(), task.target.c_str());
  }
  console.commit();
}

void add_bookmark(Store& store, const std::string& station, const std::string& text) {
  constexpr std::size_t max_bytes = 1000;
  if (text.size() > max_bytes) throw Error("a bookmark may be {} bytes long at most", max_bytes);
  Console console(store, station);
  console.mark(fb::CreateBookmarkDirect, text.empty() ? nullptr : text.c_str());
  console.commit();
}

void stop_run(pipeline::Pipeline& pipeline, const std::string& station, bool aborted) {
  Console console(pipeline.store(), station);
  if (console.is_starting()) {
    console.station.orders.next_exercise.clear();
    console.station.orders.first_task = {};
  } else {
    console.mark(fb::CreateEnd, aborted);
    store::end_recording(console.write, *console.source, !aborted);
    console.station = store::find_station(pipeline.store(), station).value();
  }
  console.commit();
  pipeline.catch_up();
}

void remove_station(Store& store, const std::string& station) {
  Console console(store, station);
  if (console.source) throw Error("{} is recording; stop that run first", station);
  store::forget_station(console.write, station);
  console.write.commit();
}

}  // namespace davit::records
