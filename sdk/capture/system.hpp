#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

/// All that the SDK asks of the operating system, beyond sockets, threads, files and the clock.
namespace davit::capture {

using Clock = std::chrono::steady_clock;

std::uint64_t random_run_id();
void nap();

std::filesystem::path path_from_utf8(const char* text);
std::optional<std::filesystem::path> path_from_environment(const char* name);

/// This user's place for spools; empty if they have none.
std::filesystem::path usual_spool_folder();

/// A file that one holder at a time can have, and that the system frees if the holder dies.
class Claim {
 public:
  explicit Claim(const std::filesystem::path& path);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  bool is_ours() const { return handle_ != -1; }

 private:
  std::intptr_t handle_;
};

}  // namespace davit::capture
