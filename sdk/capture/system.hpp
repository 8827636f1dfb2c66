#pragma once

#include <chrono>
#include <cstdint>

/// All that the SDK asks of the operating system, beyond sockets, a thread and the clock.
namespace davit::capture {

using Clock = std::chrono::steady_clock;

std::uint64_t random_run_id();
void nap();

}  // namespace davit::capture
