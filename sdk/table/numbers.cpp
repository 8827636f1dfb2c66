#include <algorithm>
#include <charconv>
#include <cmath>

#include "davit/table/table.hpp"

namespace davit::table {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// Without the thousands marks that can be nothing else; and empty if it only says "no value".
std::string compact(std::string text) {
  for (const std::string_view absent :
       {"NaN", "nan", "-nan", "NA", "N/A", "n/a", "#N/A", "null", "NULL"}) {
    if (text == absent) return {};
  }
  if (const std::string_view minus = "\u2212"; text.starts_with(minus))
    text.replace(0, minus.size(), "-");
  for (const std::string_view mark : {" ", "'", "\u00A0", "\u202F"}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != nowhere;) {
      const std::size_t after = at + mark.size();
      const std::size_t digits = text.find_first_not_of("0123456789", after);
      if (std::min(digits, text.size()) - after != 3) return text;
      text.erase(at, mark.size());
    }
  }
  return text.starts_with('+') ? text.substr(1) : text;
}

/// Whether a number with one mark in it, such as 1,234, could be a whole one.
bool could_be_thousands(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t mark = text.find_first_of(".,");
  return mark >= 1 && mark <= 3 && text[0] != '0' && text.size() == mark + 4;
}

/// The decimal mark that this number alone proves, if any.
std::optional<char> proven_mark(std::string_view text) {
  const std::size_t first = text.find_first_of(".,");
  const std::size_t last = text.find_last_of(".,");
  if (first == nowhere || (first == last && could_be_thousands(text))) return std::nullopt;
  const bool repeats = first != last && text[first] == text[last];
  return repeats ? (text[last] == '.' ? ',' : '.') : text[last];
}

std::optional<double> plain_number(std::string text, char decimal_mark) {
  const char thousands_mark = decimal_mark == '.' ? ',' : '.';
  for (std::size_t at = 0; (at = text.find(thousands_mark)) != nowhere; text.erase(at, 1)) {
    const std::size_t digits = std::min(text.find_first_of(".,", at + 1), text.size()) - at - 1;
    if (digits != 3) return std::nullopt;
  }
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole_text = error == std::errc() && end == text.data() + text.size();
  return is_whole_text && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Also m:ss and h:mm:ss, as seconds.
std::optional<double> number(const std::string& text, char decimal_mark) {
  const std::size_t colon = text.rfind(':');
  if (colon == nowhere) return plain_number(text, decimal_mark);
  if (std::ranges::count(text, ':') > 2 || text.find('-') != nowhere) return std::nullopt;
  const auto sixties = number(text.substr(0, colon), decimal_mark);
  const auto units = plain_number(text.substr(colon + 1), decimal_mark);
  return sixties && units && *units < 60 ? std::optional(*sixties * 60 + *units) : std::nullopt;
}

}  // namespace

std::vector<std::optional<double>> Table::numbers(Column column) const {
  std::vector<std::string> texts;
  std::optional<char> mark;
  bool all_marked = true;
  for (const Row& row : rows_) {
    const std::string& text = texts.emplace_back(compact(row.cells[column]));
    if (!mark) mark = proven_mark(text);
    all_marked = all_marked && (text.empty() || text.find_first_of(".,") != nowhere);
  }

  std::vector<std::optional<double>> values(rows_.size());
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const std::string& text = texts[i];
    if (text.empty()) continue;
    // Where semicolons separate cells, 1.234 among whole numbers is as doubtful as 1,234.
    const bool doubtful = text.find(',') != nowhere ||
                          (separator_ == ';' && !all_marked && text.find('.') != nowhere);
    if (!mark && doubtful) {
      refuse(rows_[i], column,
             "could have a decimal mark or a thousands mark. Save numbers without thousands marks, "
             "and decimals with other than three places");
    }
    values[i] = number(text, mark.value_or('.'));
    if (!values[i]) refuse(rows_[i], column, "is not a number");
  }
  return values;
}

}  // namespace davit::table
