#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "cohort_text.hpp"
#include "console.hpp"
#include "engagement_text.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

std::string limit_words(const Json& measure) {
  static const std::map<std::string, std::string> bounds{
      {"<=", "at most"}, {"<", "under"}, {">=", "at least"}};
  const auto bound = bounds.find(measure["comparison"]);
  const std::string whose = measure["source"] == "davit"    ? "Davit's"
                            : measure["source"] == "centre" ? "the centre's"
                                                            : words(measure["source"]);
  if (bound == bounds.end()) return fmt::format("none allowed ({})", whose);
  return fmt::format("{} {} ({})", bound->second, Quantity(measure["name"])(measure["limit"]),
                     whose);
}

std::string task_text(const Json& task) {
  std::string text = words(task["task"]);
  if (!task["target"].is_null()) {
    text += fmt::format(" ({}, {} to {})", words(task["target"]), clock(task["start_s"]),
                        clock(task["end_s"]));
  }
  text += ": " + verdict_words(task["verdict"]);
  if (const Json& overruled = task["override"]; !overruled.is_null()) {
    text += fmt::format(", decided by {}: {}\n  The machine's verdict: {}", words(overruled["by"]),
                        words(overruled["reason"]), verdict_words(task["machine_verdict"]));
  }
  if (task["judge"] == "reported") text += ", as reported with the data";
  if (!task["reason"].is_null()) text += " - " + words(task["reason"]);

  Rows rows;
  for (const Json& m : task["measures"]) {
    const Quantity quantity(m["name"]);
    rows.push_back({m["verdict"] == "not_measurable" ? "?" : verdict_words(m["verdict"]),
                    quantity.label, clock(m["t"]), limit_words(m),
                    m["note"].is_null() ? quantity(m["value"]) : words(m["note"])});
  }
  return fmt::format("\n{}\n{}", text, columns(rows, "  "));
}

/// The peak of a concentration series in each of sixty slices of time.
std::string sparkline(const Json& samples, double end_s) {
  constexpr std::array bars{"_", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr int slices = 60;
  std::string line;
  double current = 0;
  auto next = samples.begin();
  for (int slice = 1; slice <= slices; ++slice) {
    double peak = current;
    for (; next != samples.end() && (*next)[0] <= end_s * slice / slices; ++next) {
      peak = std::max(peak, current = (*next)[1]);
    }
    line += bars.at(std::lround(std::ceil(std::clamp(peak, 0.0, 10.0) * 0.8)));
  }
  return line;
}

std::string metrics_text(const Json& view) {
  static const std::vector<std::pair<std::string, std::string>> known{
      {"lttc_s", "longest time clear (LTTC)"},
      {"lttc_from_s", "  starting at"},
      {"clear_total_s", "all time clear"},
      {"mean_concentration_tenths", "mean ice in the zone"},
      {"peak_concentration_tenths", "most ice in the zone"},
      {"lowest_rio", "lowest POLARIS risk index outcome"},
      {"over_speed_s", "time over the speed limit"},
      {"speed_limit_mps", "  which was"},
      {"duration_s", "length of the run"}};
  Json rest = view["metrics"];
  Rows rows;
  const auto add = [&](const std::string& name, const std::string& label) {
    const Quantity quantity(name);
    const Json& value = view["metrics"][name];
    rows.push_back(
        {label, quantity.unit == "s" && !value.is_null() ? clock(value) : quantity(value)});
  };
  for (const auto& [name, label] : known) {
    if (rest.erase(name) > 0) add(name, label);
  }
  for (const auto& metric : rest.items()) add(metric.key(), Quantity(metric.key()).label);
  if (view["series"].contains("concentration_tenths")) {
    rows.push_back(
        {"ice over time (_ is clear)", sparkline(view["series"]["concentration_tenths"],
                                                 view["metrics"].value("duration_s", 0.0))});
  }
  return rows.empty() ? "" : "\nMeasurements\n" + columns(rows, "  ");
}

std::string competence_text(const Json& competence) {
  if (competence["after"].is_null()) return "";
  return fmt::format("\nCompetence: {} before, {} after; {} of {} tasks passed so far\n",
                     percent(competence["before"]), percent(competence["after"]),
                     words(competence["passes"]), words(competence["results"]));
}

std::string other_scores_text(const Json& scorers) {
  std::string text;
  for (const auto& scorer : scorers.items()) {
    Rows rows;
    for (const auto& score : scorer.value().items())
      rows.push_back({score.key(), words(score.value())});
    text += fmt::format("\n{}\n{}", scorer.key(), columns(rows, "  "));
  }
  return text;
}

std::string bookmarks_text(const Json& bookmarks) {
  Rows rows;
  for (const Json& bookmark : bookmarks)
    rows.push_back({clock(bookmark["t"]), words(bookmark["text"])});
  return rows.empty() ? "" : "\nBookmarks\n" + columns(rows, "  ");
}

std::string provenance_text(const Json& provenance) {
  Rows rows;
  for (const Json& step : provenance) {
    std::vector<std::string> hashes{fmt::format("plugin {:.12}", words(step["sha256"]))};
    for (const auto& rule : step["rules"].items()) {
      hashes.push_back(fmt::format("{} {:.12}", rule.key(), words(rule.value())));
    }
    rows.push_back({words(step["plugin"]), fmt::to_string(fmt::join(hashes, ", "))});
  }
  return rows.empty() ? "" : "\nScored by (SHA-256)\n" + columns(rows, "  ");
}

}  // namespace

std::string debrief_text(const Json& view) {
  std::string text = fmt::format(
      "Exercise {}\n{}", words(view["exercise"]),
      columns({{"trainee", trainee_words(view)},
               {"scenario", fmt::format("{} ({})", words(view["scenario"]), words(view["kind"]))},
               {"started (UTC)", start_time(view["started"])},
               {"state", fmt::format("{}; {} messages, {} lost", state_words(view),
                                     words(view["messages"]), words(view["lost"]))}},
              "  "));
  for (const Json& task : view["tasks"]) text += task_text(task);
  return text + metrics_text(view) + competence_text(view["competence"]) + advice_text(view) +
         anomaly_text(view["anomaly"]) + other_scores_text(view["other_scores"]) +
         engagement_text(view["engagement"]) + bookmarks_text(view["bookmarks"]) +
         decisions_text(view) + warnings_text(view) + provenance_text(view["provenance"]);
}

}  // namespace davit::cli
