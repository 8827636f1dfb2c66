#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "commands.hpp"
#include "console.hpp"
#include "davit/pipeline/background.hpp"
#include "signals.hpp"
#include "text.hpp"

namespace davit::cli {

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

  log->info("listening on {}, recording to {}", hub.endpoint(), folder.string());
  for (const std::string& endpoint : options.subscribe) log->info("subscribed to {}", endpoint);
  show(common.json, {{"listen", hub.endpoint()}, {"url", server.url()}},
       [](const Json& view) { return fmt::format("Open {}\n", words(view["url"])); });
  hub.run(stop);
  log->info("stopped");
}

}  // namespace davit::cli
