#include "davit/table/table.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "davit/error.hpp"
#include "davit/wire/check.hpp"
#include "text.hpp"

namespace davit::table {
namespace {

/// Splits lines into rows, which may span lines inside quotes.
class Splitter {
 public:
  Splitter(char separator, std::function<void(Row&)> take) : take_(std::move(take)) {
    // Strict, because a quote left open would otherwise swallow the rows after it.
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser_, separator);
  }
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  ~Splitter() { csv_free(&parser_); }

  /// False if a quote is out of place.
  bool feed(std::string_view text, std::size_t line) {
    if (!in_row_) draft_.line = line;
    in_row_ = in_row_ || !trimmed(text).empty();
    return csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this) == text.size() &&
           deliver();
  }
  bool finish() { return csv_fini(&parser_, on_cell, on_row, this) == 0 && deliver(); }

  bool in_row() const { return in_row_; }
  std::size_t row_line() const { return draft_.line; }

 private:
  static void on_cell(void* data, std::size_t size, void* self) {
    std::string_view cell = trimmed({static_cast<const char*>(data), size});
    // The mark by which a spreadsheet, and Davit's own exports, keep a text from being a formula.
    if (cell.starts_with('\'') && starts_formula(cell.substr(1))) cell.remove_prefix(1);
    static_cast<Splitter*>(self)->draft_.cells.emplace_back(cell);
  }
  static void on_row(int /*ending*/, void* self) { static_cast<Splitter*>(self)->in_row_ = false; }

  /// Apart from the parser's callbacks, since an exception must not pass through C.
  bool deliver() {
    std::vector<std::string>& cells = draft_.cells;
    if (in_row_ || cells.empty()) return true;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    take_(draft_);
    cells.clear();
    return true;
  }

  csv_parser parser_{};
  std::function<void(Row&)> take_;
  Row draft_{};
  bool in_row_ = false;
};

bool goes_by(std::string_view heading, Names names) {
  const std::string plain = simplified(heading);
  return std::ranges::any_of(names, [&](auto name) { return simplified(name) == plain; });
}

}  // namespace

std::string simplified(std::string_view word) {
  std::string plain;
  for (const unsigned char c : word) {
    if (c >= 0x80 || std::isalnum(c) != 0) plain += static_cast<char>(std::tolower(c));
  }
  return plain;
}

system::File load(const std::filesystem::path& path) {
  constexpr std::size_t limit_mib = 256;
  return {path, system::read_file(path, limit_mib)};
}

Table::Table(system::File file, std::initializer_list<Names> required, Options options)
    : name_(file.name), options_(std::move(options)) {
  const auto has_all = [&](const Cells& cells) -> std::size_t {
    return std::ranges::all_of(required, [&](Names names) {
      return std::ranges::any_of(cells, [&](const auto& cell) { return goes_by(cell, names); });
    });
  };
  std::vector<std::string_view> wanted;
  for (const Names names : required) wanted.push_back(*names.begin());
  read(std::move(file), has_all, fmt::format("the columns \"{}\"", fmt::join(wanted, "\", \"")),
       [&](Row& row) {
         if (row.cells.empty()) return;
         row.cells.resize(headings_.size());
         rows_.push_back({row.line,
                          {std::make_move_iterator(row.cells.begin()),
                           std::make_move_iterator(row.cells.end())}});
       });
}

Table::Table(system::File file, const Scan& scan, Options options)
    : name_(file.name), options_(std::move(options)) {
  std::vector<std::size_t> blank_lines;
  read(
      std::move(file),
      [&](const Cells& cells) -> std::size_t {
        return std::ranges::count_if(cells, scan.is_known);
      },
      "a column for any of " + scan.wanted,
      [&](Row& row) {
        if (row.cells.empty()) return blank_lines.push_back(row.line);
        for (const std::size_t line : std::exchange(blank_lines, {}))
          scan.take(*this, {line, Cells(headings_.size())});
        row.cells.resize(headings_.size());
        scan.take(*this, row);
      });
}

void Table::read(system::File file, const std::function<std::size_t(const Cells&)>& fitness,
                 const std::string& wanted, const std::function<void(Row&)>& take) {
  constexpr std::size_t max_lines_above = 100;
  const std::string text = decode(std::move(file), options_.encoding);
  std::string_view rest = text;
  std::size_t line = 0;
  for (std::size_t best = 0; best == 0; ++line) {
    if (rest.empty() || line == max_lines_above)
      throw Error("{}:1: there is no header line with {}", name_, wanted);
    const std::string_view next = take_line(rest);
    for (const char separator : {',', ';', '\t', '|'}) {
      Splitter splitter(separator, [&](const Row& row) {
        if (fitness(row.cells) <= best) return;
        best = fitness(row.cells);
        separator_ = separator;
        headings_ = row.cells;
      });
      if (splitter.feed(next, 0)) splitter.finish();
    }
  }

  Splitter splitter(separator_, [&](Row& row) {
    if (row.cells.size() > headings_.size()) {
      throw Error(
          "{}:{}: the row has {} cells and the header {}. Put quotes round any cell that holds the "
          "separator",
          name_, row.line, row.cells.size(), headings_.size());
    }
    if (row.cells != headings_) take(row);
  });
  bool sound = true;
  while (sound && !rest.empty()) {
    const std::string_view next = take_line(rest);
    ++line;
    const bool is_comment = next.starts_with("# ") || next.starts_with("```");
    if (splitter.in_row() || !is_comment) sound = splitter.feed(next, line);
  }
  if (!sound || !splitter.finish()) {
    throw Error(R"({}:{}: a quote is out of place or never closed. Put the cell in quotes, and )"
                R"(write each " inside it as "")",
                name_, splitter.row_line());
  }
}

std::optional<Column> Table::find(Names names) const {
  // An earlier name is the better one, should a file use two of them for different things.
  for (const std::string_view name : names) {
    const auto matches = [&](const std::string& heading) { return goes_by(heading, {name}); };
    if (std::ranges::count_if(headings_, matches) > 1) {
      throw Error("{}: the header has the column \"{}\" twice. Keep one", name_, name);
    }
    const auto found = std::ranges::find_if(headings_, matches);
    if (found != headings_.end()) return found - headings_.begin();
  }
  return std::nullopt;
}

void Table::refuse(const Row& row, Column column, std::string_view problem) const {
  const std::string& cell = row.cells[column];
  throw Error("{}:{}: {}{} {}", name_, row.line, headings_[column],
              cell.empty() ? "" : fmt::format(" \"{:.80}\"", cell), problem);
}

const std::string& Table::id(const Row& row, Column column) const {
  if (const char* problem = wire::name_problem(row.cells[column])) refuse(row, column, problem);
  return row.cells[column];
}

std::optional<bool> result_in(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (const char* yes : {"pass", "passed", "p", "yes", "y", "true", "1", "1.0", "1,0", "✓", "✔"}) {
    if (lower == yes) return true;
  }
  for (const char* no : {"fail", "failed", "f", "no", "n", "false", "0", "0.0", "0,0", "✗", "✘"}) {
    if (lower == no) return false;
  }
  return std::nullopt;
}

std::optional<bool> Table::result(const Row& row, Column column) const {
  const std::optional<bool> passed = result_in(row.cells[column]);
  if (!passed &&
      !goes_by(row.cells[column], {"", "n/a", "#N/A", "null", "not attempted", "not measurable"})) {
    refuse(row, column, "is not a result. Write pass or fail, or leave it blank");
  }
  return passed;
}

}  // namespace davit::table
