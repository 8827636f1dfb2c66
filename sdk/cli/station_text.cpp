#include <fmt/format.h>

#include "console.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

std::string activity_words(const Json& station) {
  if (station["state"] == "starting") return "starts with the next message";
  if (station["state"] == "waiting")
    return station["sending"] == true ? "sending, not recording" : "waiting";
  if (station["paused"] == true) return "recording, paused";
  return station["sending"] == true ? "recording" : "waiting, may be paused";
}

std::string hub_words(const Json& status) {
  if (status["hub_running"] == false) return "No hub is running.";
  if (status["hub_trouble"].is_null()) return "The hub is running.";
  return fmt::format("THE HUB CANNOT RECORD: {}.\nSimulators keep their messages until it can.",
                     words(status["hub_trouble"]));
}

std::string stations_text(const Json& stations) {
  Rows rows{{"Station", "State", "Trainee", "Scenario", "Elapsed", "Task", "Msg/s", "Silent",
             "Lost", "Exercise"}};
  std::string problems;
  for (const Json& s : stations) {
    const Json& last = s["last_exercise"];
    rows.push_back(
        {words(s["station"]), activity_words(s), words(s["trainee"]), words(s["scenario"]),
         clock(s["elapsed_s"]), words(s["task"]), decimals(s["rate_hz"], 0), clock(s["silent_s"]),
         words(s["lost"]),
         s["exercise"].is_null() && !last.is_null()
             ? fmt::format("last: {} ({})", words(last["exercise"]), words(last["state"]))
             : words(s["exercise"])});
    if (!s["problem"].is_null())
      problems += fmt::format("{}: {}\n", words(s["station"]), words(s["problem"]));
  }
  return columns(rows) + problems;
}

}  // namespace

std::string station_text(const Json& view) { return stations_text(Json::array({view})); }

std::string status_text(const Json& view) {
  return fmt::format("{} Free disk: {:.1f} GB. Exercises unassigned: {}; unsigned: {}.\n\n{}",
                     hub_words(view), view["free_disk_bytes"].get<double>() / 1e9,
                     words(view["unassigned"]), words(view["unsigned"]),
                     view["stations"].empty() ? "No station has connected yet.\n"
                                              : stations_text(view["stations"]));
}

std::string scenarios_text(const Json& view) {
  if (view.empty()) return "No scenario files. Add one with `davit scenario add`.\n";
  Rows rows{{"Scenario", "Kind", "Duration", "Rubric", "Tasks"}};
  for (const Json& scenario : view) {
    std::vector<std::string> tasks;
    for (const Json& task : scenario["tasks"])
      tasks.push_back(fmt::format("{} ({})", words(task["task"]), words(task["target"])));
    rows.push_back({words(scenario["scenario"]), words(scenario["kind"]),
                    clock(scenario["duration_s"]), words(scenario["rubric"]),
                    fmt::to_string(fmt::join(tasks, ", "))});
  }
  return columns(rows);
}

}  // namespace davit::cli
