#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "console.hpp"
#include "text.hpp"

namespace davit::cli {

using Rows = std::vector<std::vector<std::string>>;

void show(bool as_json, const Json& view, std::string (*text)(const Json&)) {
  print(as_json ? view.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'
                : printable(text(view)));
}

std::string words(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_number_float()) return fmt::format("{:g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string decimals(const Json& number, int places) {
  return number.is_null() ? "-" : fmt::format("{:.{}f}", number.get<double>(), places);
}

std::string clock(const Json& seconds) {
  if (seconds.is_null()) return "-";
  const long whole = std::lround(seconds.get<double>());
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::string percent(const Json& probability) {
  if (probability.is_null()) return "-";
  const long whole = std::lround(100 * probability.get<double>());
  return whole < 1 ? "<1%" : whole > 99 ? ">99%" : fmt::format("{}%", whole);
}

std::string start_time(const Json& started) {
  if (started.is_null()) return "-";
  const std::string text = started;
  return fmt::format("{} {}", text.substr(0, 10), text.substr(11, 5));
}

std::string verdict_words(const Json& verdict) {
  std::string text = words(verdict);
  std::ranges::replace(text, '_', ' ');
  return text == "fail" ? "FAIL" : text == "flag" ? "FLAG" : text;
}

std::string warnings_text(const Json& view) {
  std::string text = view["warnings"].empty() ? "" : "\nWarnings\n";
  for (const Json& warning : view["warnings"]) text += fmt::format("  {}\n", words(warning));
  return text;
}

std::string exercises_text(const Json& view) {
  if (view.empty()) return "No exercises yet. Run `davit serve`, or `davit import` some files.\n";
  Rows rows{{"Exercise", "Trainee", "Scenario", "Started (UTC)", "State", "Messages", "Lost"}};
  for (const Json& e : view) {
    rows.push_back({words(e["exercise"]), words(e["trainee"]), words(e["scenario"]),
                    start_time(e["started"]), words(e["state"]), words(e["messages"]),
                    words(e["lost"])});
  }
  return columns(rows);
}

std::string trainee_text(const Json& view) {
  const std::string title = fmt::format("Trainee {}\n\n", words(view["trainee"]));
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
  return title + columns(rows) + warnings_text(view);
}

std::string cohort_text(const Json& view) {
  const Json& runs = view["runs"];
  if (runs.empty()) {
    return fmt::format("Scenario {} has no runs with a FRAM instantiation.\n{}",
                       words(view["scenario"]), warnings_text(view));
  }
  Rows rows{{"Exercise", "Trainee", "Activities", "Verdict", "Score", "Similarity", "Outside 2σ",
             "Zone clear", "Onset"}};
  Rows reasons;
  for (const Json& run : runs) {
    rows.push_back({words(run["exercise"]), words(run["trainee"]), words(run["activities"]),
                    verdict_words(run["verdict"]), decimals(run["score"], 1),
                    decimals(run["mean_similarity"], 3), run["two_sigma"] == true ? "yes" : "",
                    clock(run["metrics"].value("lttc_s", Json())),
                    run["onset_s"].is_null() ? "" : clock(run["onset_s"])});
    if (!run["explanation"].is_null()) {
      reasons.push_back(
          {words(run["exercise"]), verdict_words(run["verdict"]), words(run["explanation"])});
    }
  }
  return fmt::format(
      "Scenario {}: {}\n\n{}{}{}", words(view["scenario"]), counted(runs.size(), "run"),
      columns(rows),
      reasons.empty() ? "" : "\nWhy (unusual is not the same as bad)\n" + columns(reasons, "  "),
      warnings_text(view));
}

}  // namespace davit::cli
