// Whole commands.

#include <random>

#include "bench.hpp"
#include "programs.hpp"
#include "script.hpp"

namespace davit::test {
namespace {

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

}  // namespace

void add_command_benchmarks() {
  timed("import_telemetry/lines", import_telemetry)->Arg(10'000)->Arg(1'000'000)->Iterations(3);
  timed("import_outcomes/rows", import_outcomes)->Arg(100)->Arg(20'000)->Iterations(3);
  timed("import_activities/logs", import_activities)->Arg(30)->Arg(1000)->Iterations(3);
  timed("demo", demo)->Iterations(1);
}

}  // namespace davit::test
