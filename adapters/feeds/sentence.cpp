#include "sentence.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "davit/wire/instant.hpp"

namespace davit::feeds {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// From degrees and minutes run together, as in 4807.038.
std::optional<double> degrees_in(std::optional<double> packed, std::string_view side,
                                 std::string_view sides, double most) {
  if (!packed || *packed < 0 || side.size() != 1 || sides.find(side) == nowhere)
    return std::nullopt;
  const double whole = std::floor(*packed / 100);
  const double minutes = *packed - 100 * whole;
  const double degrees = whole + minutes / 60;
  // A writer that rounds 59.9996 minutes may give 60.000.
  if (minutes > 60 || degrees > most) return std::nullopt;
  return side[0] == sides[0] ? degrees : -degrees;
}

std::optional<double> unix_seconds(std::string_view text) {
  const std::optional<double> number = number_in(text);
  if (!number || *number < 1e8 || *number > 1e14) return std::nullopt;
  return *number > 1e11 ? *number / 1000 : *number;
}

std::optional<double> logged_in(std::string_view prefix) {
  for (const std::string_view tag : {"\\c:", ",c:"}) {
    if (const std::size_t at = prefix.find(tag); at != nowhere) {
      const std::string_view rest = prefix.substr(at + tag.size());
      return unix_seconds(rest.substr(0, rest.find_first_of(",*\\")));
    }
  }
  prefix = prefix.substr(0, prefix.find('\\'));
  prefix.remove_prefix(std::min(prefix.find_first_of(digits), prefix.size()));
  const std::string_view word = prefix.substr(0, prefix.find_first_not_of("0123456789-+:.TZ"));
  const std::string_view words =
      prefix.substr(0, prefix.find_first_not_of("0123456789-+:.TZ", word.size() + 1));
  const std::string at_epoch = "1970-01-01T" + std::string(word);
  for (std::string_view candidate : {words, word, std::string_view(at_epoch)}) {
    candidate = candidate.substr(0, candidate.find_last_not_of(": -") + 1);
    if (const auto parsed = wire::parse_instant(candidate); parsed && candidate.size() > 10) {
      return std::chrono::duration<double>(parsed->instant.time_since_epoch()).count();
    }
  }
  return unix_seconds(word);
}

Sentence sentence_in(std::string_view text) {
  const std::size_t star = text.find('*');
  const std::string_view body = text.substr(0, star);
  const std::string_view given = star != nowhere ? text.substr(star + 1, 2) : "";
  unsigned stated = 0;
  const char* end = std::from_chars(given.data(), given.data() + given.size(), stated, 16).ptr;
  if (end == given.data()) return {trimmed(body), Sentence::Checksum::absent};
  const unsigned sum = std::accumulate(body.begin(), body.end(), 0U,
                                       [](unsigned s, unsigned char c) { return s ^ c; });
  return {body, sum == stated ? Sentence::Checksum::right : Sentence::Checksum::wrong};
}

}  // namespace

std::optional<double> number_in(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  return error == std::errc() && end == text.data() + text.size() && std::abs(value) < 1e15
             ? std::optional(value)
             : std::nullopt;
}

Sentence::Sentence(std::string_view body, Checksum checksum) : checksum_(checksum) {
  fields_.reserve(20);
  for (std::size_t comma = 0; comma != nowhere; body.remove_prefix(comma + 1)) {
    comma = body.find(',');
    fields_.push_back(trimmed(body.substr(0, comma)));
  }
}

std::string_view Sentence::type() const {
  return text(0).size() == 5 && !text(0).starts_with('P') ? text(0).substr(2) : std::string_view();
}

std::optional<double> Sentence::number(std::size_t field) const { return number_in(text(field)); }

std::optional<double> Sentence::easterly(std::size_t field) const {
  const std::optional<double> size = number(field);
  return size && text(field + 1) == "W" ? -*size : size;
}

std::optional<Place> Sentence::place(std::size_t field) const {
  const auto lat_deg = degrees_in(number(field), text(field + 1), "NS", 90);
  const auto lon_deg = degrees_in(number(field + 2), text(field + 3), "EW", 180);
  if (!lat_deg || !lon_deg) return std::nullopt;
  const auto places = [&](std::string_view number) {
    return number.size() - std::min(number.find('.'), number.size() - 1) - 1;
  };
  constexpr double minute_m = 1852;
  return Place{*lat_deg, *lon_deg,
               minute_m / std::pow(10, std::max(places(text(field)), places(text(field + 2))))};
}

std::optional<double> Sentence::time_of_day(std::size_t field) const {
  const std::string_view time = text(field);
  if (std::min(time.find_first_not_of(digits), time.size()) != 6) return std::nullopt;
  const double hours = *number_in(time.substr(0, 2));
  const double minutes = *number_in(time.substr(2, 2));
  const std::optional<double> seconds = number_in(time.substr(4));
  if (hours > 23 || minutes > 59 || !seconds || *seconds >= 61) return std::nullopt;
  return 3600 * hours + 60 * minutes + *seconds;
}

Line split_line(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  std::size_t start = line.find_first_of("$!");
  if (start == nowhere || trimmed(line).starts_with('#')) return {};
  Line split{start > 0 ? logged_in(line.substr(0, start)) : std::nullopt, {}};
  while (start != nowhere) {
    const std::size_t next = line.find_first_of("$!", start + 1);
    const std::string_view text = line.substr(start + 1, next - start - 1);
    split.sentences.push_back(
        sentence_in(text.substr(0, text.find_first_of(std::string_view("\\\0\"", 3)))));
    start = next;
  }
  return split;
}

}  // namespace davit::feeds
