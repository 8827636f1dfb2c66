#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "davit/telemetry/geometry.hpp"

namespace davit::telemetry {

struct Span {
  double from_s;
  double to_s;

  double seconds() const { return to_s - from_s; }
};

struct Pose {
  Point position;
  std::optional<double> heading_deg;
};

/// An entity's motion, readable at any time and so the same at any sending rate. Between fixes it
/// is linear; outside them it stays at the nearest. All but `add` and `empty` need one fix.
class Track {
 public:
  /// `t` must be later than any before it.
  void add(double t, Pose pose, std::optional<Point> velocity_mps);

  /// The finest that is admitted counts, since radar is finest at the close range that is judged.
  void admit_resolution(double step_m) {
    admitted_m_ = std::min(step_m, admitted_m_.value_or(step_m));
  }

  bool empty() const { return times_.empty(); }
  double first_s() const { return times_.front(); }
  double last_s() const { return times_.back(); }
  const std::vector<double>& fix_times() const { return times_; }

  /// Placed once and at rest, as a mooring or a zone is, and so known at all times.
  bool is_fixed() const;
  bool reports_velocity() const { return velocities_ == times_.size(); }

  Pose at(double t) const;

  /// Whether `t` is at a fix, or between two that are at most `hole_s` apart.
  bool covers(double t, double hole_s) const;

  /// The time of the last fix at or before `t`; failing that, of the first.
  double fix_before(double t) const { return times_[locate(t).first]; }

  /// The way made good between two times: from velocities where they were sent, else from
  /// positions.
  Point travel(double from_s, double to_s) const;

  /// The size of the steps to which the source rounds positions; 0 if none shows or is admitted.
  double resolution_m() const;

 private:
  struct Fix {
    Pose pose;
    Point travelled;
  };

  /// The fix at or before `t`, and how far `t` lies towards the next, from 0 to 1.
  std::pair<std::size_t, double> locate(double t) const;

  std::vector<double> times_;
  std::vector<Fix> fixes_;
  std::size_t velocities_ = 0;
  std::optional<Point> last_velocity_mps_;
  double last_heading_s_ = 0;
  std::optional<double> admitted_m_;
};

/// The `width_s` around `t`, slid to lie within `first_s` to `last_s`, and cut only if it must be.
std::pair<double, double> window_around(double t, double width_s, double first_s, double last_s);

}  // namespace davit::telemetry
