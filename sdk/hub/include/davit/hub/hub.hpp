#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "davit/telemetry/limits.hpp"

namespace davit::hub {

struct Options {
  /// Where the capture SDK connects. Port 0 takes any. Beyond loopback and ipc://, a station needs
  /// a key from `add_key`.
  std::string listen = "tcp://127.0.0.1:5570";
  std::vector<std::string> also_listen;
  /// Simulators' plain PUB sockets.
  std::vector<std::string> subscribe;

  /// After this silence an open exercise is scored as aborted; later data reopens it. The SDK
  /// pings through a pause, so it gets seconds. A PUB socket does not, so it gets longer.
  std::chrono::milliseconds sdk_silence = std::chrono::seconds(10);
  std::chrono::milliseconds pub_silence = std::chrono::hours(1);

  std::int64_t max_stations = 1000;
  std::int64_t max_exercise_bytes = telemetry::max_exercise_bytes;

  /// Called on the hub's thread, after the commit that they describe.
  std::function<void(const std::string&)> on_news = [](const std::string&) {};
  std::function<void(const std::string&)> on_trouble = [](const std::string&) {};
  std::function<void()> on_work_owed = [] {};
};

/// Receives, stores and acknowledges, for any number of stations. All that has arrived is
/// committed in one transaction, and nothing is acknowledged before that is on disk.
class Hub {
 public:
  /// Throws if the folder already has a hub, or an endpoint cannot be used.
  Hub(const std::filesystem::path& data_folder, Options options);
  ~Hub();

  /// With the ports that were really taken, `listen` first.
  const std::vector<std::string>& endpoints() const;
  const std::string& endpoint() const { return endpoints().front(); }

  /// Serves until `stop` is set, then stores what is in hand and returns.
  void run(const std::atomic<bool>& stop);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace davit::hub
