#pragma once

#include <deque>
#include <string>

#include "davit/feeds/decoder.hpp"
#include "davit/telemetry/geometry.hpp"
#include "sentence.hpp"

namespace davit::feeds {

/// Velocities are north and east, in m/s.
using telemetry::Point;

void add_state(wire::Transcript& to, double t, const std::string& id, const Place& place,
               std::optional<double> heading_deg, std::optional<Point> velocity);

template <class Value>
struct Reading {
  Value value;
  /// The fix that it came with or after.
  double t;
  std::optional<double> logged_s;
  /// It came for this fix, and is not just the one before.
  bool is_own = false;
};

template <class Value>
struct Instrument {
  std::optional<Reading<Value>> latest;
  /// It spoke before the first fix, so each reading is taken to be for the fix that follows.
  bool leads = false;
  bool is_unused = false;
};

/// Merges what own ship's instruments say about one instant into one state, and keeps the clock.
///
/// A fix stays open until the next begins, so that the heading and the speed that follow it can
/// join it. A time that falls back is a stray until a second fix bears it out; then it is a rewind
/// if the ship went back too, and else the clock was only reset and time runs on.
class Fixes {
 public:
  explicit Fixes(Output& output) : output_(output) {}

  /// When the sentences that follow were logged or received, if that is known.
  void set_logged(std::optional<double> seconds) { logged_s_ = seconds; }

  /// `day` counts from 1970.
  void add_position(std::string_view type, const Place& place, std::optional<double> time_of_day_s,
                    std::optional<double> day = {}, std::optional<Point> velocity = {});
  void add_date(double day, double time_of_day_s);
  void add_heading(double degrees);
  void add_velocity(Point velocity);
  void flush();

  /// The time for whatever is reported now. Negative if the log has gone back before its start.
  double now_s();

  /// The latest of each, if it is recent.
  std::optional<Place> place() const {
    return latest_ ? std::optional(latest_->place) : std::nullopt;
  }
  std::optional<double> heading_deg() const { return recent(heading_); }
  std::optional<Point> velocity() const { return recent(velocity_); }

 private:
  struct Fix {
    double t;
    Place place;
    std::optional<double> time_of_day_s;
    std::optional<double> logged_s;
    /// The types of the sentences that have given it.
    std::string types;
    std::optional<Reading<double>> heading;
    std::optional<Reading<Point>> velocity;
  };

  template <class Value>
  void add(Instrument<Value>& instrument, std::optional<Reading<Value>> Fix::* slot, Value value);
  template <class Value>
  std::optional<Value> recent(const Instrument<Value>& instrument) const {
    return instrument.latest && t() - instrument.latest->t <= fresh_s
               ? std::optional(instrument.latest->value)
               : std::nullopt;
  }
  template <class Value>
  std::optional<Reading<Value>> carried(Instrument<Value>& instrument, const Fix& fix);

  double t() const { return latest_ ? latest_->t : 0; }
  double guessed_time();
  double clocked_time(double time_of_day_s, std::optional<double> day);
  bool merge(const Fix& fix);
  /// False if the fix is not to be believed, or not yet.
  bool follow_clock(Fix& fix);
  /// Whether a fix from an earlier time lies nearer to where the ship is than to where it was then.
  bool has_sailed_on(const Fix& fix) const;
  void open(Fix fix);
  void close_oldest();

  static constexpr double fresh_s = 2;

  Output& output_;
  std::optional<double> logged_s_;
  std::optional<double> first_logged_s_;
  /// More than one only while fixes with no clock wait to see what the next with a clock says.
  std::deque<Fix> open_;
  std::optional<Fix> latest_;
  std::optional<Fix> clocked_;
  std::optional<Fix> stray_;
  /// Where own ship has been, by time.
  std::map<double, Place> wake_;
  /// Unix seconds at t = 0.
  std::optional<double> epoch_s_;
  /// The latest date and time, in Unix seconds.
  std::optional<double> dated_s_;
  Instrument<double> heading_;
  Instrument<Point> velocity_;
  bool is_declared_ = false;
};

}  // namespace davit::feeds
