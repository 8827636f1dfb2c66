// A simulator's own log in a table, through a mapping.

#include <unordered_map>

#include "davit/error.hpp"
#include "mapper.hpp"

namespace davit::feeds {
namespace {

class TableRow : public Row {
 public:
  /// Reads each column as a whole, and so may throw for any row.
  TableRow(const table::Table& table, const Mapping& mapping) : table_(table) {
    for (const std::string& name : mapping.names) {
      const std::optional<table::Column> column = table.find({name});
      if (!column)
        throw Error("{}: has no column \"{}\", which the mapping names", table.name(), name);
      columns_[name].number = *column;
    }
    if (mapping.t_is_date) dates_ = table.dates(columns_[mapping.t.names.front()].number);
    for (const std::string& name : mapping.number_names)
      columns_[name].numbers = table.numbers(columns_[name].number);
  }

  std::optional<double> number(const std::string& field) const override {
    return columns_.at(field).numbers[at];
  }
  std::optional<wire::Instant> date(const std::string& /*field*/) const override {
    return dates_[at];
  }
  std::string text(const std::string& field) const override {
    return table_.rows()[at].cells[columns_.at(field).number];
  }
  void each(const std::string& field,
            const std::function<void(const Row&)>& /*visit*/) const override {
    throw Error("\"{}\" cannot be a list in a table; give each entity a row, and map `id_field`",
                field);
  }

  std::size_t at = 0;

 private:
  struct Column {
    table::Column number;
    std::vector<std::optional<double>> numbers;
  };

  const table::Table& table_;
  std::unordered_map<std::string, Column> columns_;
  std::vector<std::optional<wire::Instant>> dates_;
};

}  // namespace

Output MappingFile::read_track(const std::filesystem::path& path,
                               const table::Options& options) const {
  const Mapping& m = *mapping_;
  if (m.t.names.empty())
    throw Error("{}: a log needs a time in each row; map `t` in [fields]", path.string());
  const table::Table table(table::load(path), {{m.t.names.front()}}, options);
  if (table.rows().empty()) throw Error("{}: has a header and no rows", table.name());
  TableRow row(table, m);
  Output output;
  Mapper mapper(m, output);
  try {
    for (; row.at < table.rows().size(); ++row.at) mapper.take(row, std::nullopt);
  } catch (const Error& error) {
    throw Error("{}:{}: {}", table.name(), table.rows()[row.at].line, error.what());
  }
  return output;
}

}  // namespace davit::feeds
