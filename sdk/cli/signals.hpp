#pragma once

#include <atomic>
#include <csignal>

namespace davit::cli {

/// From now on, Ctrl-C and SIGTERM set the flag instead of ending the program.
inline const std::atomic<bool>& stop_on_signal() {
  static std::atomic<bool> stop = false;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { stop = true; });
  // A log that nobody reads any more must not end a recording.
  std::signal(SIGPIPE, SIG_IGN);
  return stop;
}

}  // namespace davit::cli
