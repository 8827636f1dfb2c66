#include "davit/telemetry/track.hpp"

#include <algorithm>
#include <limits>

namespace davit::telemetry {
namespace {

/// How long a velocity or a heading can speak for the time after it.
constexpr double fresh_s = 2;

/// Rounded motion moves in whole multiples of one step, and flickers between neighbouring
/// multiples. Steady legs at round speeds also move in multiples, but do not flicker.
double rounding_step(const std::vector<double>& moves) {
  constexpr double smallest_that_matters_m = 0.02;
  constexpr int flickers_needed = 5;
  double step = std::numeric_limits<double>::infinity();
  for (const double move : moves) {
    if (std::abs(move) > 1e-6) step = std::min(step, std::abs(move));
  }
  if (step < smallest_that_matters_m) return 0;

  int flickers = 0;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (std::abs(std::remainder(moves[i], step)) > 0.05 * step) return 0;
    const auto same = [&](std::size_t j) { return std::abs(moves[i] - moves[j]) < step / 2; };
    if (i >= 2 && same(i - 2) && !same(i - 1)) ++flickers;
  }
  return flickers >= flickers_needed ? step : 0;
}

}  // namespace

void Track::add(double t, Pose pose, std::optional<Point> velocity_mps) {
  Point travelled;
  if (pose.heading_deg) last_heading_s_ = t;
  if (!empty()) {
    const Fix& last = fixes_.back();
    const double elapsed_s = t - last_s();
    travelled = last.travelled + (velocity_mps && last_velocity_mps_ && elapsed_s <= fresh_s
                                      ? (*velocity_mps + *last_velocity_mps_) * (elapsed_s / 2)
                                      : pose.position - last.pose.position);
    if (!pose.heading_deg && t - last_heading_s_ <= fresh_s) {
      pose.heading_deg = last.pose.heading_deg;
    }
  }
  times_.push_back(t);
  fixes_.push_back({pose, travelled});
  velocities_ += velocity_mps ? 1 : 0;
  last_velocity_mps_ = velocity_mps;
}

bool Track::is_fixed() const {
  return times_.size() == 1 && last_velocity_mps_.value_or(Point()) == Point();
}

std::pair<std::size_t, double> Track::locate(double t) const {
  if (t <= first_s()) return {0, 0};
  if (t >= last_s()) return {times_.size() - 1, 0};
  // Most tracks are evenly spaced, so a guess saves the search.
  auto i = static_cast<std::size_t>((t - first_s()) / (last_s() - first_s()) *
                                    static_cast<double>(times_.size() - 1));
  if (times_[i] > t || times_[i + 1] <= t) {
    i = std::ranges::upper_bound(times_, t) - times_.begin() - 1;
  }
  return {i, (t - times_[i]) / (times_[i + 1] - times_[i])};
}

Pose Track::at(double t) const {
  const auto [i, share] = locate(t);
  Pose pose = fixes_[i].pose;
  if (share == 0) return pose;
  const Pose& next = fixes_[i + 1].pose;
  pose.position += share * (next.position - pose.position);
  if (pose.heading_deg && next.heading_deg) {
    *pose.heading_deg += share * turn_deg(*pose.heading_deg, *next.heading_deg);
  }
  return pose;
}

bool Track::covers(double t, double hole_s) const {
  constexpr double rounding_s = 1e-3;
  if (is_fixed()) return true;
  if (t < first_s() - rounding_s || t > last_s() + rounding_s) return false;
  const auto [i, share] = locate(t);
  return share == 0 || times_[i + 1] - times_[i] <= hole_s + rounding_s;
}

Point Track::travel(double from_s, double to_s) const {
  const auto travelled = [this](double t) {
    const auto [i, share] = locate(t);
    const Point before = fixes_[i].travelled;
    return share == 0 ? before : before + share * (fixes_[i + 1].travelled - before);
  };
  return travelled(to_s) - travelled(from_s);
}

double Track::resolution_m() const {
  std::vector<double> north;
  std::vector<double> east;
  for (std::size_t i = 1; i < fixes_.size(); ++i) {
    const Point move = fixes_[i].pose.position - fixes_[i - 1].pose.position;
    north.push_back(move.real());
    east.push_back(move.imag());
  }
  return std::max({rounding_step(north), rounding_step(east), admitted_m_.value_or(0)});
}

std::pair<double, double> window_around(double t, double width_s, double first_s, double last_s) {
  const double from_s = std::max(first_s, std::min(t - width_s / 2, last_s - width_s));
  return {from_s, std::min(from_s + width_s, last_s)};
}

}  // namespace davit::telemetry
