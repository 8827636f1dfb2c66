#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <condition_variable>
#include <thread>

#include "commands.hpp"
#include "console.hpp"
#include "davit/capture.h"
#include "davit/pipeline/background.hpp"
#include "signals.hpp"
#include "text.hpp"

namespace davit::cli {

namespace {

/// A simulator on this machine may have died while no hub was there to take its last messages.
void deliver_spools(const std::stop_token& stop, const std::vector<std::string>& endpoints) {
  const davit_options keyless{.size = sizeof keyless, .key_file = ""};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stop.stop_requested()) {
    for (const std::string& endpoint : endpoints) davit_deliver(endpoint.c_str(), &keyless, 1000);
    stopped.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
  }
}

}  // namespace

void serve(const Common& common, hub::Options options, debrief::ServerOptions web) {
  const std::atomic<bool>& stop = stop_on_signal();
  const auto log = spdlog::stderr_logger_mt("hub");
  log->set_pattern("%Y-%m-%d %H:%M:%S %l: %v");
  options.on_news = [&](const std::string& news) { log->info(printable(news)); };
  options.on_trouble = [&](const std::string& trouble) { log->warn(printable(trouble)); };

  const std::filesystem::path folder = common.data_folder();
  std::optional<pipeline::Background> scoring;
  options.on_work_owed = [&] { scoring->wake(); };
  hub::Hub hub(folder, options);
  web.on_trouble = options.on_trouble;
  const debrief::Server server(folder, std::move(web));
  scoring.emplace(folder, options.on_trouble);

  const std::jthread courier(deliver_spools, hub.endpoints());

  for (const std::string& endpoint : hub.endpoints())
    log->info("listening on {}, recording to {}", endpoint, folder.string());
  for (const std::string& endpoint : options.subscribe) log->info("subscribed to {}", endpoint);
  show(common.json, {{"listen", hub.endpoint()}, {"url", server.url()}},
       [](const Json& view) { return fmt::format("Open {}\n", words(view["url"])); });
  hub.run(stop);
  log->info("stopped");
}

}  // namespace davit::cli
