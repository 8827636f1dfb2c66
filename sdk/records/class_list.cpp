#include <strings.h>

#include <set>

#include "consignment.hpp"
#include "davit/error.hpp"
#include "davit/store/trainees.hpp"
#include "davit/wire/check.hpp"

namespace davit::records {
namespace {

/// Spells a class as it was first spelt, so that "SPRING" and "Spring" are one.
std::string spelling_of(std::string name, std::vector<std::string>& classes) {
  if (name.size() > 1 && name.ends_with('.')) name.pop_back();
  for (const std::string& known : classes) {
    if (::strcasecmp(known.c_str(), name.c_str()) == 0) return known;
  }
  return classes.emplace_back(name);
}

std::map<std::string, store::Trainee> read_class(const table::Table& list, table::Column id,
                                                 const std::string& class_name,
                                                 std::vector<std::string> classes,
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
  for (const table::Row& row : list.rows()) {
    const auto cell = [&](std::optional<table::Column> column,
                          const std::string& otherwise = "") -> std::string {
      const char* text = optional_id(list, row, column);
      return text != nullptr ? text : otherwise;
    };
    const std::string joined =
        cell(first) + (cell(first).empty() || cell(last).empty() ? "" : " ") + cell(last);
    const store::Trainee trainee{list.id(row, id), cell(name, joined),
                                 spelling_of(cell(group, class_name), classes), cell(background)};
    if (trainees.try_emplace(trainee.id, trainee).first->second != trainee) {
      list.refuse(row, id, "is listed twice, with different details. Keep one row");
    }
  }
  return trainees;
}

}  // namespace

Enrolled import_class(store::Store& store, system::File file, const table::Options& options,
                      const std::string& class_name) {
  if (const char* problem = wire::name_problem(class_name); problem && !class_name.empty()) {
    throw Error("the class's name {}", problem);
  }
  const table::Names id{"trainee", "trainee id", "id", "student id"};
  const table::Table list(std::move(file), {id}, options);
  if (list.rows().empty()) throw Error("{}: has a header and no rows", list.name());
  Enrolled enrolled;
  const auto trainees =
      read_class(list, list.column(id), class_name, store::class_names(store), enrolled.notes);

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
