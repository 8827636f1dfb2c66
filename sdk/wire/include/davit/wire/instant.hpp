#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string_view>

/// Wall-clock times as RFC 3339 text. Nothing here allocates, since publishing calls it.
namespace davit::wire {

using Instant = std::chrono::sys_time<std::chrono::milliseconds>;

inline Instant now() {
  return std::chrono::floor<Instant::duration>(std::chrono::system_clock::now());
}

struct ParsedInstant {
  Instant instant;
  /// A time of day came with no offset, and was taken as UTC.
  bool assumed_utc;
};

/// Also accepts a bare date, as 00:00 UTC, and a time with no seconds.
std::optional<ParsedInstant> parse_instant(std::string_view text) noexcept;

/// "2027-01-04T09:00:00.000Z" with a closing NUL. Such texts sort as their instants do.
std::array<char, 64> format_instant(Instant instant) noexcept;

}  // namespace davit::wire
