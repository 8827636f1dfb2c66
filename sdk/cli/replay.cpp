#include <thread>

#include "commands.hpp"
#include "console.hpp"
#include "davit/capture.hpp"
#include "davit/error.hpp"
#include "davit/store/chunks.hpp"
#include "davit/telemetry/lines.hpp"
#include "davit/wire/check.hpp"
#include "text.hpp"

namespace davit::cli {

void replay(const Common& common, const Replay& options) {
  using Seconds = std::chrono::duration<double>;
  // The whole file is read first, so that a bad one sends nothing.
  std::vector<wire::Records> exercises;
  std::int64_t total = 0;
  telemetry::read_exercises(options.file, [&](wire::Records exercise) {
    total += store::tally(exercise).messages;
    exercises.push_back(std::move(exercise));
  });

  const auto timeout = std::chrono::ceil<std::chrono::milliseconds>(Seconds(options.timeout_s));
  Capture capture(
      options.station, options.to,
      {.wait_ms = static_cast<std::uint32_t>(timeout.count()), .backlog_bytes = 16 << 20});
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    const std::string cause = Capture::last_error();
    capture.close(std::chrono::milliseconds(100));
    throw Error("{}: {}", options.file.string(), cause);
  };
  require(capture.is_open());

  std::int64_t sent = 0;
  for (const wire::Records& exercise : exercises) {
    const auto start = std::chrono::steady_clock::now();
    for (const wire::Record record : wire::Each{exercise}) {
      if (const auto t = wire::time_of(record.message()); t && options.speed > 0) {
        std::this_thread::sleep_until(start + Seconds(*t / options.speed));
      }
      require(capture.publish(record.bytes()) == DAVIT_OK);
      if (++sent % 256 == 0) show_progress("Sending messages", sent, total);
    }
    require(capture.flush(timeout) == DAVIT_OK);
  }
  require(capture.close(timeout) == DAVIT_OK);
  show(common.json, {{"exercises", exercises.size()}, {"messages", total}}, [](const Json& view) {
    return fmt::format("The hub has {} of {} on disk.\n", counted(view["messages"], "message"),
                       counted(view["exercises"], "exercise"));
  });
}

}  // namespace davit::cli
