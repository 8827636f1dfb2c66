// Many simulators in real time, with the console open.

#include <arpa/inet.h>
#include <unistd.h>

#include <deque>
#include <future>

#include "fleet.hpp"
#include "programs.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;

double peak_memory_mb(int process) {
  const std::string status = read_all(fmt::format("/proc/{}/status", process));
  return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1e6;
}

/// Asks the hub's own page for what the console shows.
double status_ms(const Server& hub) {
  const Clock::time_point start = Clock::now();
  const system::Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{AF_INET,
                            htons(std::stoi(hub.url().substr(hub.url().rfind(':') + 1))),
                            {htonl(INADDR_LOOPBACK)},
                            {}};
  const std::string_view request = "GET /api/status HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n";
  std::string answer;
  if (::connect(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) ==
          0 &&
      ::write(socket.number(), request.data(), request.size()) > 0) {
    std::array<char, 1 << 16> block{};
    for (ssize_t size = 0; (size = ::read(socket.number(), block.data(), block.size())) > 0;)
      answer.append(block.data(), size);
  }
  if (answer.find(" 200 ") != 8) throw Error("the page did not answer");
  return 1000 * seconds_since(start);
}

/// Each of 20 entities at 60 Hz, and never waiting. The memory includes scoring them all
/// afterwards.
void many_stations(benchmark::State& state) {
  while (state.KeepRunning()) {
    Centre centre;
    const Server hub(centre.data);
    std::deque<std::pair<Capture, Fleet>> stations;
    for (int i = 0; i < state.range(0); ++i) {
      auto& [capture, fleet] =
          stations.emplace_back(Capture(fmt::format("bridge-{}", i), hub.endpoint()), Fleet(20));
      fleet.begin(capture, std::to_string(i), "lifeboat");
    }
    const Clock::time_point start = Clock::now();
    const int ticks = 60 * 30;
    auto answers = std::async(std::launch::async, [&] {
      std::vector<double> times;
      for (; Clock::now() < start + ticks * 16'667us; std::this_thread::sleep_for(1s))
        times.push_back(status_ms(hub));
      std::ranges::sort(times);
      return times;
    });
    for (int tick = 0; tick < ticks; ++tick) {
      std::this_thread::sleep_until(start + tick * 16'667us);
      for (auto& [capture, fleet] : stations) fleet.sail(capture, 1);
    }
    const Clock::time_point last_sent = Clock::now();
    state.SetIterationTime(seconds_since(start));
    for (auto& [capture, fleet] : stations) require(capture.end(fleet.t()));
    if (!eventually([&] { return centre.sql("SELECT 1 FROM recording WHERE open").empty(); }))
      throw Error("the hub fell behind");
    const double behind_s = seconds_since(last_sent);
    const std::vector<double> page_ms = answers.get();
    if (!eventually([&] { return store::count_jobs(centre.store, store::Stage::compact) == 0; }))
      throw Error("not all were scored");

    const double sent = static_cast<double>(state.range(0)) * (20.0 * ticks + 23);
    state.counters = {
        {"lost", sent - std::stod(centre.sql("SELECT total(messages) FROM exercise_status").at(0))},
        {"hub_mb", peak_memory_mb(hub.id())},
        {"behind_ms", 1000 * behind_s},
        {"page_ms", page_ms[page_ms.size() / 2]},
        {"page_worst_ms", page_ms.back()}};
  }
}

}  // namespace

void add_station_benchmarks() { timed("stations", many_stations)->Arg(200)->Iterations(1); }

}  // namespace davit::test
