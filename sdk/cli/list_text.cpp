#include <fmt/format.h>

#include <map>

#include "console.hpp"
#include "text.hpp"

namespace davit::cli {

std::string removed_text(const Json& view) {
  return fmt::format("Removed {}.\n", words(view["removed"]));
}

std::string exercises_text(const Json& view) {
  if (view.empty())
    return "No exercises. Record some with `davit serve`, or `davit import` some files.\n";
  Rows rows{
      {"Exercise", "Trainee", "Scenario", "Started (UTC)", "State", "Signed", "Messages", "Lost"}};
  for (const Json& e : view) {
    rows.push_back({words(e["exercise"]), words(e["trainee"]), words(e["scenario"]),
                    start_time(e["started"]), state_words(e), e["signed"] == true ? "yes" : "",
                    words(e["messages"]), words(e["lost"])});
  }
  return columns(rows);
}

std::string trainee_text(const Json& view) {
  const std::string title = fmt::format("Trainee {}\n\n", trainee_words(view));
  if (view["history"].empty()) {
    return title + "No task has been passed or failed yet.\n" + warnings_text(view);
  }
  Rows rows{{"Exercise", "Started (UTC)", "Competence", "Passed so far", "Tasks"}};
  for (const Json& e : view["history"]) {
    std::vector<std::string> tasks;
    for (const auto& task : e["tasks"].items()) {
      tasks.push_back(fmt::format("{} {}", task.key(), verdict_words(task.value())));
    }
    rows.push_back({words(e["exercise"]), start_time(e["started"]), percent(e["competence"]),
                    fmt::format("{} of {}", words(e["passes"]), words(e["results"])),
                    fmt::to_string(fmt::join(tasks, ", "))});
  }
  return title + columns(rows) + advice_text(view) + warnings_text(view);
}

std::string class_text(const Json& view) {
  if (view["trainees"].empty()) return "No trainees. Add a class list with `davit import class`.\n";
  static const std::map<std::string, std::string> concerns{
      {"low_competence", "competence under 50%"},
      {"fell", "competence fell"},
      {"flagged", "an unusual run"},
      {"unsettled", "a task to mark by eye"}};
  Rows rows{{"Trainee", "Name", "Class", "Exercises", "Passed", "Competence", "Needs attention"}};
  for (const Json& t : view["trainees"]) {
    std::vector<std::string> why;
    for (const Json& concern : t["attention"]) why.push_back(concerns.at(concern));
    rows.push_back({words(t["trainee"]), words(t["name"]), words(t["class"]), words(t["exercises"]),
                    fmt::format("{} of {}", words(t["passes"]), words(t["results"])),
                    percent(t["competence"]), fmt::to_string(fmt::join(why, "; "))});
  }
  return columns(rows);
}

}  // namespace davit::cli
