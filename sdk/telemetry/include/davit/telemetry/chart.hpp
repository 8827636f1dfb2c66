#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "davit/telemetry/scene.hpp"

namespace davit::telemetry {

/// The name of the summary that holds a chart.
constexpr const char* chart_name = "chart";

/// The JSON that a debrief draws and replays. Points that a straight line stands in for are left
/// out, so its size follows the motion and not the rate of sending.
class Chart {
 public:
  /// A time and a value, which is NaN where there is no data.
  using Sample = std::array<double, 2>;

  /// Hulls, tracks, wind, contacts, controls and own ship's speed.
  explicit Chart(const Scene& scene);

  /// The time between the samples of a series that is worth drawing.
  double step_s() const { return step_s_; }

  /// `samples` are in order of time, and the line drawn stays within `tolerance` of them.
  void add_series(std::string_view name, std::span<const Sample> samples, double tolerance);
  void add_stretches(std::string_view name, std::span<const Span> stretches);
  void add_member(std::string_view name, std::string_view json);

  std::string json() const;

 private:
  void add_entities(const Scene& scene);
  void add_events(const Scene& scene);
  void add_controls(const Scene& scene);
  void add_speed(const Scene& scene);

  double step_s_;
  /// Each is `"name":value`.
  std::vector<std::string> members_;
  std::vector<std::string> series_;
  std::vector<std::string> stretches_;
};

}  // namespace davit::telemetry
