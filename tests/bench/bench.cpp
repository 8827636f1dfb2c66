// End-to-end timings, against `davit serve` in a process of its own. All data is synthetic.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <random>

#include "davit/capture.hpp"
#include "davit/error.hpp"
#include "davit/store/queries.hpp"
#include "programs.hpp"
#include "script.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr davit_options patient{.wait_ms = 60'000, .backlog_bytes = 32 << 20};

void require(davit_status status) {
  if (status != DAVIT_OK) throw Error("{}", Capture::last_error());
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Six entities at 60 Hz, circling near one another, with noise in every digit of every number.
class Fleet {
 public:
  Fleet(Capture& capture, const std::string& exercise, const std::string& kind)
      : capture_(capture) {
    require(capture.begin(exercise, "T", "bench", kind));
    const bool is_ice = kind == "ice";
    const std::vector roles = is_ice
                                  ? std::vector{DAVIT_OWN_SHIP, DAVIT_LAUNCH_ZONE, DAVIT_FLOE,
                                                DAVIT_FLOE,     DAVIT_FLOE,        DAVIT_FLOE}
                                  : std::vector{DAVIT_OWN_SHIP, DAVIT_LIFE_RAFT,    DAVIT_PERSON,
                                                DAVIT_PERSON,   DAVIT_RESCUE_CRAFT, DAVIT_VESSEL};
    for (const davit_role role : roles) {
      ids_.push_back(fmt::format("entity-{}", ids_.size()));
      require(role == DAVIT_PERSON ? capture.entity(ids_.back(), role)
                                   : capture.entity(ids_.back(), role, 9, 3));
    }
    require(capture.environment(0, 0, 8));
    std::mt19937_64 random(1);
    for (double& value : noise_) value = std::normal_distribution(0.0, 0.01)(random);
  }

  void set_task(const char* task, std::size_t target) {
    require(capture_.task(t(), task, ids_[target]));
  }

  void sail(int seconds) {
    for (const int last = tick_ + 60 * seconds; tick_ < last; ++tick_) {
      const Place turn = std::polar(1.0, t() / 60);
      Place arm = 1;
      for (const std::string& id : ids_) {
        const Place velocity = (arm *= turn) * Place(0, 0.5);
        require(capture_.state(t(), id, 30 * arm.real() + noise(), 30 * arm.imag() + noise(),
                               std::fmod(t(), 360) + noise(), velocity.real() + noise(),
                               velocity.imag() + noise()));
      }
    }
  }

  double t() const { return tick_ / 60.0; }
  int states() const { return tick_ * static_cast<int>(ids_.size()); }

 private:
  double noise() { return noise_[next_noise_++ % noise_.size()]; }

  Capture& capture_;
  Strings ids_;
  std::vector<double> noise_ = std::vector<double>(1 << 16);
  std::size_t next_noise_ = 0;
  int tick_ = 0;
};

/// From the first publish call until the hub has acknowledged the last message as on disk.
void simulator_to_disk(benchmark::State& state) {
  const Centre centre;
  const Server hub(centre.data);
  Capture capture("bench", hub.endpoint(), patient);
  Fleet fleet(capture, "run", "lifeboat");
  while (state.KeepRunning()) {
    fleet.sail(20'000);
    require(capture.flush(1min));
  }
  state.counters["messages_per_second"] =
      benchmark::Counter(fleet.states(), benchmark::Counter::kIsRate);
}

/// From the call that ends an exercise until a reader of the store finds it scored. The argument
/// is the exercise's length in minutes.
void end_to_score(benchmark::State& state, const std::string& kind) {
  Centre centre;
  const Server hub(centre.data);
  Capture capture("bench", hub.endpoint(), patient);
  int count = 0;
  while (state.KeepRunning()) {
    const std::string id = std::to_string(++count);
    Fleet fleet(capture, id, kind);
    std::size_t target = 0;
    for (const char* task : {"LR", "PIW1", "PIW2", "FRC"}) {
      fleet.set_task(task, ++target);
      fleet.sail(static_cast<int>(state.range(0)) * 15);
    }
    // A live exercise arrives over minutes, so by its end the hub has nothing else in hand.
    require(capture.flush(1min));
    eventually([&] { return store::count_jobs(centre.store, store::Stage::compact) == 0; });

    const Clock::time_point start = Clock::now();
    require(capture.end(fleet.t()));
    if (!eventually([&] { return store::find_exercise(centre.store, id)->state == "scored"; })) {
      throw Error("the exercise was not scored");
    }
    state.SetIterationTime(seconds_since(start));
    state.counters["messages"] = fleet.states();
  }
}

/// A whole command on a new data folder, start-up included.
void time_command(benchmark::State& state, const Strings& arguments) {
  while (state.KeepRunning()) {
    const system::ScratchFolder data;
    const Clock::time_point start = Clock::now();
    const Outcome outcome = davit(data.path(), arguments);
    state.SetIterationTime(seconds_since(start));
    if (outcome.status != 0) throw Error("{}", outcome.err);
  }
}

void import_telemetry(benchmark::State& state) {
  Script script = good_stop("LR");
  script.rate_hz = 60;
  script.end_s = static_cast<double>(state.range(0)) / 120;
  script.turned_deg = 33;
  script.with_velocities = true;
  const Centre files;
  time_command(state, {"import", "telemetry", files.write("run.jsonl", script.lines())});
}

void import_outcomes(benchmark::State& state) {
  std::mt19937 random(1);
  std::string table = "trainee,date,LR,PIW1,PIW2,FRC\n";
  for (int row = 0; row < state.range(0); ++row) {
    table += fmt::format("T-{},2027-01-{:02},{},{},{},{}\n", row / 10, 1 + row % 10, random() % 2,
                         random() % 2, random() % 2, random() % 2);
  }
  const Centre files;
  time_command(state, {"import", "outcomes", files.write("outcomes.csv", table)});
}

void import_activities(benchmark::State& state) {
  const Centre files;
  Strings arguments{"import", "activities", "--scenario", "bench"};
  for (int run = 0; run < state.range(0); ++run) {
    const auto acts = [run](int cycle) { return (cycle * (17 + run % 11) + run) % 50 < 25; };
    arguments.push_back(files.write(fmt::format("{}.csv", run), activity_log(60, acts)));
  }
  time_command(state, arguments);
}

void demo(benchmark::State& state) { time_command(state, {"demo", "--no-serve"}); }

void register_all() {
  const auto timed = [](const char* name, auto... call) {
    return benchmark::RegisterBenchmark(name, call...)
        ->Unit(benchmark::kMillisecond)
        ->UseManualTime();
  };
  benchmark::RegisterBenchmark("simulator_to_disk", simulator_to_disk)
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime()
      ->Iterations(1);
  timed("end_to_score/lifeboat/minutes", end_to_score, "lifeboat")->Arg(5)->Arg(30)->Iterations(5);
  timed("end_to_score/ice/minutes", end_to_score, "ice")->Arg(5)->Arg(30)->Iterations(5);
  timed("import_telemetry/lines", import_telemetry)->Arg(10'000)->Arg(1'000'000)->Iterations(3);
  timed("import_outcomes/rows", import_outcomes)->Arg(100)->Arg(20'000)->Iterations(3);
  timed("import_activities/logs", import_activities)->Arg(30)->Arg(1000)->Iterations(3);
  timed("demo", demo)->Iterations(1);
}

}  // namespace
}  // namespace davit::test

int main(int count, char** words) try {
  benchmark::Initialize(&count, words);
  davit::test::register_all();
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "davit-bench: %s\n", error.what());
  return 1;
}
