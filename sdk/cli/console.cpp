#include "console.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <mutex>

#include "davit/error.hpp"
#include "davit/system/files.hpp"

namespace davit::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::mutex error_mutex;
bool progress_is_showing = false;

void clear_progress() {
  if (progress_is_showing) std::fputs("\r\033[K", stderr);
  progress_is_showing = false;
}

std::size_t width(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe(text);
  for (std::size_t i = 0; i < safe.size(); ++i) {
    const auto c = static_cast<unsigned char>(safe[i]);
    if ((c < 0x20 && c != '\n') || c == 0x7F) safe[i] = '?';
    // The C1 controls, U+0080 to U+009F.
    if (c == 0xC2 && (safe[i + 1] & 0xE0) == 0x80) safe.replace(i, 2, "?");
  }
  return safe;
}

void print(std::string_view text) {
  const std::lock_guard lock(error_mutex);
  clear_progress();
  std::cout << text << std::flush;
}

void tell(std::string_view line) {
  const std::lock_guard lock(error_mutex);
  clear_progress();
  std::fprintf(stderr, "%s\n", printable(line).c_str());
}

void tell_failure(const char* message) noexcept {
  try {
    tell(std::string("davit: ") + message);
  } catch (const std::exception&) {
    std::fputs("davit: out of memory\n", stderr);
  }
}

void finish_output() {
  if (!std::cout.flush()) throw Error("cannot write the output: {}", system::last_cause());
}

void show_progress(std::string_view doing, std::int64_t done, std::int64_t total) {
  static const bool is_terminal = ::isatty(STDERR_FILENO) != 0;
  static Clock::time_point next = Clock::now() + (is_terminal ? 300ms : 1s);
  const std::lock_guard lock(error_mutex);
  if (Clock::now() < next) return;
  next = Clock::now() + (is_terminal ? 100ms : 3s);
  clear_progress();
  fmt::print(stderr, "{}: {} of {}{}", doing, done, total, is_terminal ? "" : "\n");
  progress_is_showing = is_terminal;
}

std::string columns(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    // A row's last cell may run on, and does not widen its column.
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], width(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      if (i + 1 < row.size()) line.append(widths[i] + 2 - width(row[i]), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace davit::cli
