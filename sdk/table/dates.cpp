#include <date/date.h>

#include <map>
#include <sstream>

#include "davit/table/table.hpp"
#include "text.hpp"

namespace davit::table {
namespace {

using wire::Instant;
using Formats = std::initializer_list<const char*>;

std::optional<std::chrono::milliseconds> time_of_day(const std::string& text) {
  if (text.empty()) return std::chrono::milliseconds(0);
  for (const char* format : {"%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"}) {
    std::istringstream in(text + '|');
    std::chrono::milliseconds time{};
    if (date::from_stream(in, format, time) && in.get() == '|') return time;
  }
  return std::nullopt;
}

std::optional<Instant> read_as(const std::string& text, Formats formats) {
  for (const std::string_view format : formats) {
    std::istringstream in(text + '|');
    date::year_month_day day{};
    std::string rest;
    if (!date::from_stream(in, std::string(format).c_str(), day) || !std::getline(in, rest, '|')) {
      continue;
    }
    if (rest.starts_with(',') || rest.starts_with('T')) rest[0] = ' ';
    const auto time = time_of_day(std::string(trimmed(rest)));
    const bool is_separate = rest.empty() || rest[0] == ' ';
    if (time && is_separate && day.year() >= date::year(1900)) return date::sys_days(day) + *time;
  }
  return std::nullopt;
}

/// What a text means to someone who puts the day first, and to someone who puts the month first.
struct Readings {
  std::optional<Instant> day_first;
  std::optional<Instant> month_first;
};

Readings readings_of(const std::string& text) {
  std::optional<Instant> plain;
  if (const auto parsed = wire::parse_instant(text)) {
    plain = parsed->instant;
  } else {
    plain = read_as(text, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%2m%2d", "%d.%m.%Y", "%d.%m.%y",
                           "%d %b %Y", "%d %b %y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%b %d %Y",
                           "%a, %d %b %Y", "%a %d %b %Y", "%a, %b %d, %Y"});
  }
  if (plain) return {plain, plain};
  return {read_as(text, {"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"}),
          read_as(text, {"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"})};
}

}  // namespace

std::vector<std::optional<Instant>> Table::dates(Column column) const {
  std::map<std::string_view, Readings> known;
  DateOrder order = options_.date_order;
  for (const Row& row : rows_) {
    const std::string& text = row.cells[column];
    if (text.empty() || known.contains(text)) continue;
    const auto [day_first, month_first] = known[text] = readings_of(text);
    if (!day_first && !month_first) {
      const bool is_serial = text.find_first_not_of("0123456789.,") == std::string::npos &&
                             std::min(text.find_first_of(".,"), text.size()) == 5;
      refuse(row, column,
             is_serial ? "looks like a spreadsheet's day number. Format the column as dates, and "
                         "save it again"
                       : "is not a date. Write it as 2027-01-31");
    }
    if (order == DateOrder::unstated && !(day_first && month_first)) {
      order = day_first ? DateOrder::day_first : DateOrder::month_first;
    }
  }

  std::vector<std::optional<Instant>> instants;
  for (const Row& row : rows_) {
    std::optional<Instant>& instant = instants.emplace_back();
    if (row.cells[column].empty()) continue;
    const auto& [day_first, month_first] = known.at(row.cells[column]);
    if (order == DateOrder::unstated && day_first != month_first) {
      refuse(row, column,
             "is ambiguous: the day or the month could be first. Say which with --date-order dmy "
             "or --date-order mdy");
    }
    instant = order == DateOrder::month_first ? month_first : day_first;
    if (!instant) {
      refuse(row, column,
             "has its day and month the other way round from the other dates, or from "
             "--date-order. Write them all as 2027-01-31");
    }
  }
  return instants;
}

}  // namespace davit::table
