#include "davit/table/writer.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "text.hpp"

namespace davit::table {

Writer& Writer::text(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // A spreadsheet that is set to another separator starts a cell there too.
    const bool may_start_cell =
        i == 0 || std::string_view(";\t\r\n").find(text[i - 1]) != std::string_view::npos;
    if (may_start_cell && starts_formula(text.substr(i))) safe += '\'';
    safe += text[i];
  }
  if (safe.find_first_of(",;\"\t\r\n#") == std::string::npos) {
    line_ += safe;
  } else {
    const std::size_t start = line_.size();
    line_.resize(start + 2 * safe.size() + 2);
    line_.resize(start + csv_write(&line_[start], line_.size() - start, safe.data(), safe.size()));
  }
  line_ += ',';
  return *this;
}

Writer& Writer::text_or_number(std::string_view text) {
  const std::string_view size = text.substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(size.begin(), size.end(), value);
  if (error != std::errc() || end != size.end() || !std::isfinite(value) || size.starts_with('-'))
    return this->text(text);
  line_.append(text) += ',';
  return *this;
}

Writer& Writer::number(std::optional<double> value) {
  if (value) line_ += fmt::to_string(*value);
  line_ += ',';
  return *this;
}

void Writer::end_row() {
  line_.back() = '\n';
  out_ << line_;
  line_.clear();
}

}  // namespace davit::table
