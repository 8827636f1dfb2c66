#include "system.hpp"

#include <random>
#include <thread>

namespace davit::capture {

std::uint64_t random_run_id() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

void nap() { std::this_thread::sleep_for(std::chrono::microseconds(500)); }

}  // namespace davit::capture
