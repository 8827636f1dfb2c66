#include "davit/wire/instant.hpp"

#include <cstdio>

namespace davit::wire {
namespace {

namespace chrono = std::chrono;

/// Reads from the front of a text, and remembers whether anything was amiss.
struct Reader {
  std::string_view rest;
  bool good = true;

  bool at_digit() const { return !rest.empty() && rest[0] >= '0' && rest[0] <= '9'; }

  bool skip(std::string_view one_of) {
    if (rest.empty() || one_of.find(rest[0]) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }

  void expect(std::string_view one_of) { good = skip(one_of) && good; }

  int number(int digits, int most) {
    int value = 0;
    for (; digits > 0 && at_digit(); --digits, rest.remove_prefix(1)) {
      value = value * 10 + (rest[0] - '0');
    }
    good = good && digits == 0 && value <= most;
    return value;
  }
};

chrono::milliseconds time_of_day(Reader& in) {
  chrono::milliseconds time = chrono::hours(in.number(2, 23));
  in.expect(":");
  time += chrono::minutes(in.number(2, 59));
  if (in.skip(":")) time += chrono::seconds(in.number(2, 60));
  if (in.skip(".")) {
    for (int weight = 100; in.at_digit(); weight /= 10) {
      time += chrono::milliseconds(weight * in.number(1, 9));
    }
  }
  return time;
}

chrono::minutes offset(Reader& in) {
  if (in.rest.empty() || in.skip("Zz")) return {};
  const int sign = in.rest[0] == '-' ? -1 : 1;
  in.expect("+-");
  chrono::minutes ahead = chrono::hours(in.number(2, 23));
  if (in.skip(":") || in.at_digit()) ahead += chrono::minutes(in.number(2, 59));
  return sign * ahead;
}

}  // namespace

std::optional<ParsedInstant> parse_instant(std::string_view text) noexcept {
  Reader in{text};
  const int year = in.number(4, 9998);
  in.expect("-");
  const int month = in.number(2, 12);
  in.expect("-");
  const chrono::year_month_day date = chrono::year(year) / month / in.number(2, 31);
  if (!in.good || !date.ok() || year == 0) return std::nullopt;

  ParsedInstant parsed{chrono::sys_days(date), false};
  if (in.skip("Tt ")) {
    parsed.instant += time_of_day(in);
    parsed.assumed_utc = in.rest.empty();
    parsed.instant -= offset(in);
  }
  return in.good && in.rest.empty() ? std::optional(parsed) : std::nullopt;
}

std::array<char, 64> format_instant(Instant instant) noexcept {
  const auto midnight = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(midnight);
  const auto ms = static_cast<unsigned>((instant - midnight).count());
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02u:%02u:%02u.%03uZ",
                static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                static_cast<unsigned>(date.day()), ms / 3600000, ms / 60000 % 60, ms / 1000 % 60,
                ms % 1000);
  return text;
}

}  // namespace davit::wire
