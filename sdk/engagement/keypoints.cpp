#include "davit/engagement/keypoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "davit/error.hpp"
#include "video_time.hpp"

namespace davit::engagement {

Keypoints read_keypoints(system::File file, const table::Options& options) {
  constexpr double max_pixels = 1e6;
  const std::initializer_list<table::Names> names{{"nose_x"},
                                                  {"nose_y"},
                                                  {"neck_x"},
                                                  {"neck_y"},
                                                  {"right_shoulder_x", "rshoulder_x"},
                                                  {"right_shoulder_y", "rshoulder_y"}};
  const table::Table table(std::move(file), names, options);
  std::vector<table::Column> columns;
  std::vector<std::vector<std::optional<double>>> values;
  for (const table::Names& name : names) {
    columns.push_back(table.column(name));
    values.push_back(table.numbers(columns.back()));
  }
  const std::optional<table::Column> time = table.find({"t", "time", "time_s", "t_s", "seconds"});
  const auto times = time ? table.numbers(*time) : std::vector<std::optional<double>>();

  std::vector<std::pair<Frame, const table::Row*>> rows;
  for (std::size_t i = 0; i < table.rows().size(); ++i) {
    const table::Row& row = table.rows()[i];
    if (time && !(times[i] >= 0 && times[i] <= max_video_s))
      table.refuse(row, *time, "must be seconds from the video's start");
    Posture posture{};
    bool is_whole = true;
    for (std::size_t j = 0; j < posture.size(); ++j) {
      posture[j] = values[j][i].value_or(0);
      if (!(std::abs(posture[j]) <= max_pixels))
        table.refuse(row, columns[j], "is no place in a picture");
      // OpenPose writes 0, 0 for a point that it did not find.
      if (!values[j][i] || (j % 2 == 1 && posture[j - 1] == 0 && posture[j] == 0)) is_whole = false;
    }
    // The table passes over blank rows, which are seconds too.
    const double t = time ? *times[i] : static_cast<double>(row.line - table.rows()[0].line);
    rows.push_back({{t, is_whole ? std::optional(posture) : std::nullopt}, &row});
  }
  if (rows.empty()) throw Error("{}: has headings but no frames", table.name());
  std::ranges::stable_sort(rows, {}, [](const auto& row) { return row.first.t; });
  Keypoints keypoints;
  for (const auto& [frame, row] : rows) {
    if (keypoints.empty() || keypoints.back().t != frame.t) {
      keypoints.push_back(frame);
    } else if (keypoints.back().posture != frame.posture) {
      table.refuse(*row, *time, "has another row already; give one video's keypoints a file");
    }
  }
  return keypoints;
}

std::string keypoints_csv(const Keypoints& keypoints) {
  std::string text = "t,nose_x,nose_y,neck_x,neck_y,right_shoulder_x,right_shoulder_y\n";
  for (const auto& [t, posture] : keypoints) {
    text += posture ? fmt::format("{},{}\n", t, fmt::join(*posture, ","))
                    : fmt::format("{},,,,,,\n", t);
  }
  return text;
}

double usual_step_s(const Keypoints& keypoints) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < keypoints.size(); ++i)
    steps.push_back(keypoints[i].t - keypoints[i - 1].t);
  if (steps.empty()) return 1;
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

}  // namespace davit::engagement
