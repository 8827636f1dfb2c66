#include <set>

#include "consignment.hpp"
#include "davit/error.hpp"
#include "davit/store/letters.hpp"
#include "davit/store/names.hpp"
#include "davit/store/trainees.hpp"

namespace davit::records {
namespace {

/// The rows before a footer, which is a total or a sentence such as "Printed 4 Jan 2027".
std::span<const table::Row> body_of(const table::Table& list, table::Column id,
                                    std::vector<std::string>& notes) {
  const auto has_space = [&](const table::Row& row) {
    return row.cells[id].find(' ') != std::string::npos;
  };
  const auto is_footer = [&](const table::Row& row) {
    const std::string word = table::simplified(row.cells[0].substr(0, row.cells[0].find(' ')));
    const bool is_alone = std::ranges::count(row.cells, "") + 1 == std::ssize(row.cells);
    return word == "total" || word == "totals" ||
           (is_alone && row.cells.size() > 1 && has_space(row) && !has_space(list.rows()[0]));
  };
  std::span body(list.rows());
  for (; body.size() > 1 && is_footer(body.back()); body = body.first(body.size() - 1))
    notes.push_back(fmt::format("{}:{}: was taken for a footer, and not for a trainee", list.name(),
                                body.back().line));
  return body;
}

std::map<std::string, store::Trainee> read_class(store::Store& store, const table::Table& list,
                                                 table::Column id, const std::string& class_name,
                                                 std::vector<std::string>& notes) {
  const auto name = list.find({"name", "full name", "trainee name"});
  const auto first = list.find({"first name", "given name", "forename"});
  const auto last = list.find({"last name", "family name", "surname"});
  const auto group = list.find({"class", "group", "course"});
  const auto background = list.find({"background"});
  const std::set<std::optional<table::Column>> used{id, name, first, last, group, background};
  for (table::Column column = 0; column < list.headings().size(); ++column) {
    if (used.contains(column) || list.headings()[column].empty()) continue;
    notes.push_back(
        fmt::format("{}: the column \"{}\" was not used", list.name(), list.headings()[column]));
  }

  std::map<std::string, store::Trainee> trainees;
  Roll roll(store);
  Spellings classes(store::class_names(store));
  for (const table::Row& row : body_of(list, id, notes)) {
    const auto cell = [&](std::optional<table::Column> column,
                          const std::string& otherwise = "") -> std::string {
      const char* text = optional_id(list, row, column);
      return text != nullptr ? text : otherwise;
    };
    const std::string joined =
        cell(first) + (cell(first).empty() || cell(last).empty() ? "" : " ") + cell(last);
    std::string own_class = cell(group, class_name);
    if (own_class.size() > 1 && own_class.ends_with('.')) own_class.pop_back();
    const store::Trainee trainee{roll.id_of(list.id(row, id)), cell(name, joined),
                                 classes.of(own_class), cell(background)};
    if (const auto known =
            trainee.id != row.cells[id] ? store::find_trainee(store, trainee.id) : std::nullopt;
        known && !known->name.empty() && !trainee.name.empty() &&
        store::folded(known->name) != store::folded(trainee.name)) {
      list.refuse(row, id,
                  fmt::format("differs only in letter case or form from \"{}\", who has another "
                              "name. Give one of them another id",
                              trainee.id));
    }
    if (trainees.try_emplace(trainee.id, trainee).first->second != trainee) {
      list.refuse(row, id, "is listed twice, with different details. Keep one row");
    }
  }
  roll.note_respelt(notes);
  return trainees;
}

}  // namespace

Enrolled import_class(store::Store& store, system::File file, const table::Options& options,
                      const std::string& class_name) {
  if (!class_name.empty()) store::require_name("the class's name", class_name);
  const table::Names id{"trainee",   "trainee id",     "id",         "student id",
                        "id number", "student number", "employee id"};
  const table::Table list(std::move(file), {id}, options);
  if (list.rows().empty()) throw Error("{}: has a header and no rows", list.name());
  Enrolled enrolled;
  const auto trainees = read_class(store, list, list.column(id), class_name, enrolled.notes);

  store::Write write(store);
  for (const auto& [trainee_id, trainee] : trainees) {
    const std::optional<store::Trainee> before = store::find_trainee(store, trainee_id);
    store::list_trainee(write, trainee);
    ++(!before                                            ? enrolled.added
       : before == store::find_trainee(store, trainee_id) ? enrolled.unchanged
                                                          : enrolled.changed);
  }
  write.commit();
  return enrolled;
}

}  // namespace davit::records
