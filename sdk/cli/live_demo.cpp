#include "live_demo.hpp"

#include <array>
#include <future>

#include "console.hpp"
#include "davit/error.hpp"
#include "davit/hub/hub.hpp"
#include "davit/pipeline/background.hpp"
#include "davit/records/records.hpp"
#include "davit/records/stations.hpp"
#include "davit/system/process.hpp"
#include "signals.hpp"

namespace davit::cli {
namespace {

using namespace std::chrono_literals;

struct Bridge {
  const char* station;
  const char* sends;
};

constexpr std::array<Bridge, 2> bridges{{{"bridge-1", "all"}, {"bridge-2", "motion"}}};
/// About an hour on each bridge, so that a demo left running does not fill the disk.
constexpr int max_runs = 16;

void keep_simulators_running(const std::string& endpoint, const std::string& scenario,
                             const std::atomic<bool>& stop) {
  std::array<std::optional<system::Process>, bridges.size()> running;
  for (int seed = 1; !stop; std::this_thread::sleep_for(100ms)) {
    for (std::size_t i = 0; i < bridges.size(); ++i) {
      if (stop || seed > max_runs || (running[i] && running[i]->is_running())) continue;
      running[i].emplace(std::vector<std::string>{
          system::installation() / "bin/davit-lifeboat-sim", "--to=" + endpoint, "--speed=1",
          "--skill=0.8", "--trainee=SIM-13", "--scenario=" + scenario,
          fmt::format("--seed={}", seed++), fmt::format("--station={}", bridges[i].station),
          fmt::format("--send={}", bridges[i].sends)});
    }
  }
}

}  // namespace

void serve_live_demo(pipeline::Pipeline& pipeline, debrief::ServerOptions web, bool json) {
  const std::atomic<bool>& stop = stop_on_signal();
  store::Store& store = pipeline.store();
  const std::string scenario = records::add_scenario(
      pipeline,
      store::read_rule(system::installation() / "share/davit/scenarios/sample-lifeboat.toml"),
      store::read_rule);
  records::assign(store, bridges.back().station, {.scenario = scenario});
  {
    pipeline::Background scoring(store.folder(), tell);
    hub::Hub hub(store.folder(), {.listen = "tcp://127.0.0.1:0",
                                  .on_trouble = tell,
                                  .on_work_owed = [&] { scoring.wake(); }});
    web.on_trouble = tell;
    const debrief::Server server(store.folder(), std::move(web));
    const std::string invitation =
        "\nTwo simulators are now running live; bridge-2 waits for you to start its run. Ctrl-C "
        "ends the demo.\nOpen " +
        server.url();
    json ? tell(invitation) : print(invitation + '\n');
    std::future<void> simulators = std::async(std::launch::async, keep_simulators_running,
                                              hub.endpoint(), scenario, std::cref(stop));
    hub.run(stop);
    simulators.get();
  }
  for (const Bridge& bridge : bridges) {
    if (store::recording_source(store, bridge.station))
      records::stop_run(pipeline, bridge.station, true);
  }
}

}  // namespace davit::cli
