// The demo: the sample simulators, as processes, against a real hub.

#include <array>
#include <deque>
#include <future>

#include "commands.hpp"
#include "console.hpp"
#include "davit/error.hpp"
#include "davit/pipeline/background.hpp"
#include "davit/system/process.hpp"
#include "live_demo.hpp"
#include "signals.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

using Command = std::vector<std::string>;

constexpr int lifeboat_trainees = 12;
constexpr int lifeboat_exercises = 3;
constexpr int ice_runs = 24;
constexpr const char* ice_scenario = "demo-ice";

struct Coxswain {
  double skill;
  double learning;
};

/// Nine novices who learn, one who is skilled already, and two who do not improve.
constexpr std::array<Coxswain, lifeboat_trainees> coxswains{{{0.1, 0.7},
                                                             {0.05, 0.65},
                                                             {0.2, 0.7},
                                                             {0.15, 0.6},
                                                             {0.1, 0.75},
                                                             {0.25, 0.6},
                                                             {0.0, 0.7},
                                                             {0.2, 0.65},
                                                             {0.15, 0.7},
                                                             {0.95, 0.5},
                                                             {0.1, 0.0},
                                                             {0.05, 0.0}}};

const char* ice_strategy(int run) {
  constexpr std::array ordinary{"leeway", "pushing", "wash"};
  return run == 9 ? "idle" : run == 16 ? "gives-up" : run == 22 ? "late" : ordinary.at(run % 3);
}

std::string trainee_id(int number) { return fmt::format("SIM-{:02}", number); }
std::string lifeboat_id(int trainee, int exercise) {
  return fmt::format("demo-lifeboat-{:02}-{}", trainee, exercise);
}

Command simulator(const char* name, const std::string& exercise, int trainee, int day, int seed) {
  return {system::installation() / "bin" / fmt::format("davit-{}-sim", name),
          "--exercise=" + exercise,
          "--trainee=" + trainee_id(trainee),
          fmt::format("--scenario=demo-{}", name),
          fmt::format("--started=2026-11-{:02}T{:02}:{:02}:00Z", day, 7 + trainee / 2,
                      trainee % 2 * 30),
          fmt::format("--seed={}", seed)};
}

std::vector<Command> timetable() {
  std::vector<Command> runs;
  for (int exercise = 1; exercise <= lifeboat_exercises; ++exercise) {
    for (int trainee = 1; trainee <= lifeboat_trainees; ++trainee) {
      const auto [skill, learning] = coxswains.at(trainee - 1);
      Command& run = runs.emplace_back(simulator("lifeboat", lifeboat_id(trainee, exercise),
                                                 trainee, 1 + exercise, 100 * exercise + trainee));
      run.insert(run.end(),
                 {fmt::format("--skill={}", skill), fmt::format("--learning={}", learning),
                  fmt::format("--practice={}", exercise - 1)});
    }
  }
  for (int run = 1; run <= ice_runs; ++run) {
    runs.push_back(simulator("ice", fmt::format("demo-ice-{:02}", run), run, 5, run));
    runs.back().push_back(fmt::format("--strategy={}", ice_strategy(run)));
  }
  return runs;
}

void run_simulators(const std::string& endpoint, const std::atomic<bool>& interrupted) {
  constexpr std::size_t stations = 4;
  std::vector<Command> runs = timetable();
  std::deque<system::Process> running;
  for (std::size_t started = 0, done = 0; done < runs.size(); ++done) {
    for (; started < runs.size() && running.size() < stations; ++started) {
      Command& run = runs[started];
      run.insert(run.end(),
                 {"--to=" + endpoint, fmt::format("--station=bridge-{}", started % stations + 1)});
      running.emplace_back(run);
    }
    const system::Exit exit = running.front().wait();
    if (interrupted) throw Error("the demo was interrupted");
    if (!exit.succeeded()) throw Error("{} {}", runs[done][0], exit.describe());
    running.pop_front();
    show_progress("Exercises recorded", static_cast<std::int64_t>(done) + 1, std::ssize(runs));
  }
}

void record_class(const std::filesystem::path& folder) {
  const std::atomic<bool>& interrupted = stop_on_signal();
  // A simulated trainee must never turn up later at a real hub on the same port.
  ::setenv("DAVIT_SPOOL", "", 1);
  pipeline::Background scoring(folder, tell);
  hub::Hub hub(folder, {.listen = "tcp://127.0.0.1:0", .on_trouble = tell, .on_work_owed = [&] {
                          scoring.wake();
                        }});
  const std::string endpoint = hub.endpoint();
  std::atomic<bool> finished = false;
  std::future<void> simulators = std::async(std::launch::async, [&] {
    const std::shared_ptr<void> on_exit(nullptr, [&](void*) { finished = true; });
    run_simulators(endpoint, interrupted);
  });
  hub.run(finished);
  simulators.get();
}

std::string coxswains_text(pipeline::Pipeline& pipeline) {
  std::vector<std::vector<std::string>> rows{
      {"Trainee", "Simulated as", "Competence by exercise", "Tasks passed"}};
  for (int trainee = 1; trainee <= lifeboat_trainees; ++trainee) {
    const Json history = debrief::trainee_view(pipeline, trainee_id(trainee))["history"];
    std::string path;
    std::string passed = "-";
    for (const Json& step : history) {
      path += fmt::format("{:>5}", percent(step["competence"]));
      passed = fmt::format("{} of {}", words(step["passes"]), words(step["results"]));
    }
    const auto [skill, learning] = coxswains.at(trainee - 1);
    rows.push_back({trainee_id(trainee),
                    skill > 0.5    ? "skilled"
                    : learning > 0 ? "a novice who learns"
                                   : "a novice who does not",
                    path, passed});
  }
  return "The lifeboat class\n\n" + columns(rows);
}

void enrol_class(store::Store& store) {
  std::string list = "trainee,name,class\n";
  for (int trainee = 1; trainee <= ice_runs; ++trainee) {
    const bool is_coxswain = trainee <= lifeboat_trainees;
    list += fmt::format("{},Simulated {} {},{}\n", trainee_id(trainee),
                        is_coxswain ? "coxswain" : "officer", trainee,
                        is_coxswain ? "Lifeboat and ice" : "Ice only");
  }
  records::import_class(store, {"the demo's class", list}, {}, "");
}

}  // namespace

void demo(const Common& common, const std::optional<debrief::ServerOptions>& web) {
  std::optional<system::ScratchFolder> scratch;
  const std::filesystem::path folder = common.data ? *common.data : scratch.emplace().path();
  const std::string notice = fmt::format(
      "Every trainee in this demo is simulated: {} coxswains do {} lifeboat exercises each, and {} "
      "officers\neach manage ice for thirty minutes. The hub, the sockets and the scoring are "
      "real.\n",
      lifeboat_trainees, lifeboat_exercises, ice_runs);
  common.json ? tell(notice) : print(notice + '\n');
  record_class(folder);

  store::Store store(folder);
  pipeline::Pipeline pipeline(store);
  while (pipeline.work_a_little(store::Stage::compact)) continue;
  for (const std::string& failure : pipeline.take_failures()) tell(failure);
  if (web) enrol_class(store);
  if (common.json) {
    show(true, debrief::exercises_view(store), exercises_text);
  } else {
    print(coxswains_text(pipeline) + '\n');
    show(false, debrief::cohort_view(pipeline, ice_scenario), cohort_text);
    print("\n");
    if (!web) show(false, debrief::exercise_view(pipeline, lifeboat_id(2, 2)), debrief_text);
  }
  tell(common.data ? fmt::format("Look further with `davit --data {} exercises`.", folder.string())
                   : "To keep this simulated class, run the demo with --data DIR.");
  if (web) serve_live_demo(pipeline, *web, common.json);
}

}  // namespace davit::cli
