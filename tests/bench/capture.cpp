// One simulator: its rate to disk, the cost of a call, the size stored, and the wait for a score.

#include <algorithm>
#include <csignal>
#include <random>

#include "baselines.hpp"
#include "davit/store/recordings.hpp"
#include "davit/wire/transcript.hpp"
#include "programs.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;

void await_idle(Centre& centre) {
  if (!eventually([&] { return store::count_jobs(centre.store, store::Stage::compact) == 0; }))
    throw Error("the hub is still at work");
}

/// From the first call until the last message is acknowledged. With an argument, the stream is cut
/// into exercises of that many minutes, which the hub scores meanwhile on the same cores.
void simulator_to_disk(benchmark::State& state) {
  while (state.KeepRunning()) {
    double baseline_rate = 0;
    {
      const system::ScratchFolder folder;
      PlainRecorder recorder(folder.path() / "rows.db");
      Fleet fleet;
      const Clock::time_point start = Clock::now();
      for (; Clock::now() - start < sustained; baseline_rate += 6000) {
        for (int i = 0; i < 6000; ++i) recorder.send(fleet.next());
      }
      recorder.finish();
      baseline_rate /= seconds_since(start);
    }

    Centre centre;
    const Server hub(centre.data);
    Capture capture("bench", hub.endpoint(), waiting);
    const bool is_scored = state.range(0) > 0;
    const int ticks = 3600 * static_cast<int>(is_scored ? state.range(0) : 30);
    Fleet fleet;
    double sent = 0;
    const Clock::time_point start = Clock::now();
    for (int number = 0; Clock::now() - start < sustained; ++number, sent += 6.0 * ticks) {
      // No adapter serves the kind "unscored".
      fleet.begin(capture, std::to_string(number), is_scored ? "lifeboat" : "unscored");
      fleet.sail(capture, ticks);
      require(capture.end(fleet.t()));
    }
    require(capture.close(1min));
    const double seconds = seconds_since(start);
    if (std::stod(centre.sql("SELECT total(messages) FROM recording").at(0)) < sent)
      throw Error("messages are missing");
    state.SetIterationTime(seconds);
    state.counters = {{"per_second", sent / seconds},
                      {"baseline", baseline_rate},
                      {"times", sent / seconds / baseline_rate}};
  }
}

/// Frames of `entities` calls at 60 Hz. A thread that `sleeps` between them wakes to cold caches.
/// Each time includes one reading of the clock. Returns the median and the 99th percentile.
template <class Publish>
std::pair<double, double> call_ns(std::size_t entities, bool sleeps, Publish publish) {
  Fleet fleet(entities);
  std::vector<double> times;
  const Clock::time_point start = Clock::now();
  for (int frame = 0; frame < 60 * sustained.count(); ++frame) {
    const Clock::time_point due = start + frame * 16'667us;
    if (sleeps) std::this_thread::sleep_until(due);
    while (Clock::now() < due) continue;
    for (std::size_t i = 0; i < entities; ++i) {
      const Fleet::State next = fleet.next();
      const Clock::time_point before = Clock::now();
      publish(next);
      const Clock::time_point after = Clock::now();
      times.push_back(std::chrono::duration<double, std::nano>(after - before).count());
    }
  }
  std::ranges::sort(times);
  return {times[times.size() / 2], times[times.size() * 99 / 100]};
}

void publish_call(benchmark::State& state, bool sleeps) {
  while (state.KeepRunning()) {
    PlainRecorder recorder;
    const auto [baseline_p50, baseline_p99] =
        call_ns(state.range(0), sleeps, [&](const Fleet::State& s) { recorder.send(s); });
    recorder.finish();

    const Centre centre;
    const Server hub(centre.data);
    Capture capture("bench", hub.endpoint());
    Fleet(state.range(0)).begin(capture, "run", "lifeboat");
    const auto [p50, p99] = call_ns(state.range(0), sleeps,
                                    [&](const Fleet::State& s) { require(s.publish(capture)); });
    state.SetIterationTime(std::chrono::duration<double>(sustained).count());
    state.counters = {{"p50_ns", p50},
                      {"p99_ns", p99},
                      {"baseline_p50_ns", baseline_p50},
                      {"baseline_p99_ns", baseline_p99},
                      {"times", baseline_p99 / p99}};
  }
}

/// Ten minutes, sent a frame or so at a time and then compacted.
void stored_size(benchmark::State& state, Fleet::Precision precision) {
  while (state.KeepRunning()) {
    const Clock::time_point start = Clock::now();
    Centre centre;
    const Server hub(centre.data);
    Capture capture("bench", hub.endpoint(), waiting);
    Fleet fleet(6, precision);
    fleet.begin(capture, "run", "lifeboat");
    for (int second = 0; second < 600; ++second) {
      fleet.sail(capture, 60);
      require(capture.flush(1min));
    }
    require(capture.end(fleet.t()));
    require(capture.close(1min));
    await_idle(centre);

    const wire::Records records = store::unpack(
        store::load_recording(centre.store, *store::recording_of(centre.store, "run")));
    const auto messages = static_cast<double>(store::tally(records).messages);
    const double bytes = std::stod(centre.sql("SELECT total(length(data)) FROM chunk").at(0));
    const auto baseline = static_cast<double>(zstd_size(records));
    state.SetIterationTime(seconds_since(start));
    state.counters = {{"bytes_each", bytes / messages},
                      {"baseline_bytes_each", baseline / messages},
                      {"share", bytes / baseline}};
  }
}

/// Thirty minutes each: a ship that changes speed now and then; or four reported outcomes.
void store_earlier_runs(Centre& centre, const std::string& kind, std::size_t count) {
  std::mt19937 random(1);
  int number = 0;
  const auto make = [&](const std::filesystem::path&) {
    wire::Transcript run;
    flatbuffers::FlatBufferBuilder& b = run.builder();
    const std::string id = fmt::format("earlier-{}", ++number);
    run.add(fb::CreateBeginDirect(b, id.c_str(), fmt::format("T-{}", number % 1000).c_str(),
                                  "bench", kind.c_str(), "2026-01-01"));
    if (kind == "ice") {
      run.add(fb::CreateEntityDirect(b, "ship", fb::Role::own_ship, 75, 18));
      double north_m = 0;
      for (int t = 0; t <= 1800; t += 15)
        run.add(fb::CreateStateDirect(b, t, "ship", north_m += random() % 3 == 0 ? 20 : 10, 0, 0));
    } else {
      for (const char* task : {"LR", "PIW1", "PIW2", "FRC"})
        run.add(fb::CreateOutcomeDirect(b, 1800, task, random() % 3 != 0));
    }
    run.add(fb::CreateEnd(b, 1800));
    return run.take();
  };
  records::import_each(centre.pipeline, records::Paths(count), make,
                       [](std::size_t, std::size_t) {});
}

/// From the call that ends thirty minutes of six entities until a reader of the store finds them
/// scored. The argument is how many earlier runs the scenario has.
void end_to_score(benchmark::State& state, const std::string& kind) {
  Centre centre;
  store_earlier_runs(centre, kind, state.range(0));
  const Server hub(centre.data);
  Capture capture("bench", hub.endpoint(), waiting);
  Fleet fleet;
  double worst_s = 0;
  for (int count = 0; state.KeepRunning(); ++count) {
    const std::string id = std::to_string(count);
    fleet.begin(capture, id, kind);
    std::size_t target = 0;
    for (const char* task : {"LR", "PIW1", "PIW2", "FRC"}) {
      require(capture.task(fleet.t(), task, fleet.id(++target)));
      // In small batches, so that it lies in the store raw, as a live exercise does.
      for (int second = 0; second < 450; ++second) {
        fleet.sail(capture, 60);
        require(capture.flush(1min));
      }
    }
    await_idle(centre);

    const Clock::time_point start = Clock::now();
    require(capture.end(fleet.t()));
    if (!eventually([&] { return store::find_exercise(centre.store, id)->state == "scored"; }))
      throw Error("the exercise was not scored");
    const double seconds = seconds_since(start);
    state.SetIterationTime(seconds);
    state.counters["worst_ms"] = 1000 * (worst_s = std::max(worst_s, seconds));
  }
}

/// How much of its latest time a simulator loses when it is killed with no hub there.
void lost_in_a_crash(benchmark::State& state) {
  std::mt19937 random(1);
  double worst_s = 0;
  while (state.KeepRunning()) {
    Centre centre;
    const std::string endpoint = "ipc://" + (centre.scratch.path() / "hub").string();
    const Clock::time_point start = Clock::now();
    Program simulator({"davit-counter", endpoint, "run", "published"});
    std::this_thread::sleep_for(std::chrono::milliseconds(500 + random() % 200));
    simulator.signal(SIGKILL);
    const double lived_s = seconds_since(start);
    const double published = std::stod(lines_of(simulator.wait().out).back());
    const RunningHub hub(centre.data, {.listen = endpoint});
    require(davit_deliver(endpoint.c_str(), nullptr, 60'000));
    const double stored = centre.exercises().at(0)["messages"].get<double>() - 2;
    const double lost_s = std::max(0.0, published - stored) / published * lived_s;
    state.SetIterationTime(lost_s);
    state.counters["worst_ms"] = 1000 * (worst_s = std::max(worst_s, lost_s));
  }
}

}  // namespace

void add_capture_benchmarks() {
  timed("publish_call/busy/entities", publish_call, false)->Arg(20)->Arg(200)->Iterations(1);
  timed("publish_call/sleeping/entities", publish_call, true)->Arg(20)->Iterations(1);
  timed("stored_size/floats", stored_size, Fleet::Precision::floats)->Iterations(1);
  timed("stored_size/doubles", stored_size, Fleet::Precision::doubles)->Iterations(1);
  timed("stored_size/millimetres", stored_size, Fleet::Precision::millimetres)->Iterations(1);
  timed("end_to_score/lifeboat/earlier", end_to_score, "lifeboat")->Arg(10'000)->Iterations(5);
  timed("end_to_score/ice/earlier", end_to_score, "ice")->Arg(10'000)->Iterations(5);
  timed("lost_in_a_crash", lost_in_a_crash)->Iterations(30);
  // Last, since it leaves the disk busy for a while.
  timed("simulator_to_disk/scored_minutes", simulator_to_disk)->Arg(0)->Arg(30)->Iterations(1);
}

}  // namespace davit::test
