#pragma once

#include <chrono>
#include <cstdint>

#include "davit/wire/instant.hpp"

/// All that the SDK asks of the operating system, beyond sockets and a thread.
namespace davit::capture {

using Clock = std::chrono::steady_clock;

std::uint64_t random_run_id();
wire::Instant wall_clock();
void nap();

}  // namespace davit::capture
