#include <fmt/format.h>

#include <cmath>

#include "console.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

std::string interval_text(const Json& advice) {
  std::string text;
  for (const Json& c : advice["competences"]) {
    const std::string range = fmt::format("{} to {}", percent(c["low"]), percent(c["high"]));
    text += text.empty()
                ? fmt::format(
                      "  Likely range: {} (90%), since the model's own numbers are {}\n", range,
                      advice["calibrated"] == true ? "fitted to limited data" : "only estimates")
                : fmt::format("  {}: {} ({})\n", words(c["name"]), percent(c["after"]), range);
  }
  for (const Json& diagnosis : advice["diagnoses"]) {
    std::vector<std::string> states;
    for (const auto& state : diagnosis["states"].items())
      states.push_back(state.key() + ' ' + percent(state.value()));
    text += fmt::format("  Their {} is not recorded; the results suggest {}\n",
                        words(diagnosis["fact"]), fmt::join(states, ", "));
  }
  return text;
}

std::string tasks_text(const Json& advice) {
  Rows rows{{"Task", "Pass next time", "Last result", "Moved competence"}};
  for (const Json& next : advice["next"]) {
    std::vector<std::string>& row = rows.emplace_back();
    row = {words(next["task"]), percent(next["chance"])};
    for (const Json& result : advice["results"]) {
      if (result["task"] != next["task"]) continue;
      row.push_back(verdict_words(result["verdict"]));
      row.push_back(fmt::format(
          "{:+} points{}{}", std::lround(100 * result["change"].get<double>()),
          advice["competences"].size() > 1 ? " of " + words(result["competence"]) : "",
          result["surprising"] == true ? "; surprising: its chance was " + percent(result["chance"])
                                       : ""));
    }
  }
  return columns(rows, "  ");
}

std::string measure_text(const Json& measures) {
  if (measures.empty()) return "";
  const Json& worst = measures[0];
  const auto share = [](const Json& of) {
    return percent(of["fails"].get<double>() / of["results"].get<double>());
  };
  return fmt::format(
      "Fails most on: {}, {} of {} times ({}){}\n", Quantity(worst["measure"]).label,
      words(worst["fails"]), words(worst["results"]), share(worst),
      worst["class"].is_null() ? "" : "; the rest of the class, " + share(worst["class"]));
}

std::string practise_text(const Json& task) {
  if (task.is_null()) return "";
  if (task["results"] == 0)
    return fmt::format("Practise next: {}, which has not been tried\n", words(task["task"]));
  return fmt::format(
      "Practise next: {}, passed {} of {}{}\n", words(task["task"]), words(task["passes"]),
      words(task["results"]),
      task["measure"].is_null() ? "" : "; most often failed on " + Quantity(task["measure"]).label);
}

}  // namespace

std::string advice_text(const Json& view) {
  const Json& advice = view["advice"];
  if (advice.is_null()) return practise_text(view["practise"]);
  return interval_text(advice) + tasks_text(advice) + measure_text(advice["measures"]) +
         practise_text(view["practise"]) +
         fmt::format("Would tell the most about them: {}\n", words(advice["most_informative"]));
}

}  // namespace davit::cli
