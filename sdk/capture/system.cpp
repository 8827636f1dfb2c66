#include "system.hpp"

#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace davit::capture {

namespace fs = std::filesystem;

std::uint64_t random_run_id() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

fs::path path_from_utf8(const char* text) { return std::u8string(text, text + std::strlen(text)); }

#ifdef _WIN32

std::optional<fs::path> path_from_environment(const char* name) {
  const wchar_t* value = ::_wgetenv(fs::path(name).c_str());
  return value != nullptr ? std::optional(fs::path(value)) : std::nullopt;
}

fs::path usual_spool_folder() {
  const fs::path home = path_from_environment("LOCALAPPDATA").value_or("");
  return home.empty() ? home : home / "Davit" / "spool";
}

Claim::Claim(const fs::path& path)
    : handle_(reinterpret_cast<std::intptr_t>(::CreateFileW(
          path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr))) {}

Claim::~Claim() {
  if (is_ours()) ::CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

#else

std::optional<fs::path> path_from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional(fs::path(value)) : std::nullopt;
}

fs::path usual_spool_folder() {
  const fs::path state = path_from_environment("XDG_STATE_HOME").value_or("");
  if (!state.empty()) return state / "davit/spool";
  const fs::path home = path_from_environment("HOME").value_or("");
  return home.empty() ? home : home / ".local/state/davit/spool";
}

Claim::Claim(const fs::path& path)
    : handle_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  if (!is_ours() || ::flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) == 0) return;
  ::close(static_cast<int>(handle_));
  handle_ = -1;
}

Claim::~Claim() {
  if (is_ours()) ::close(static_cast<int>(handle_));
}

#endif

}  // namespace davit::capture
