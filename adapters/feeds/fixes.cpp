#include "fixes.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace davit::feeds {
namespace {

constexpr double day_s = 86'400;
constexpr const char* own_id = "own";

double to_ms(double seconds) { return std::round(seconds * 1000) / 1000; }

wire::Instant instant_of(double unix_s) {
  return wire::Instant(std::chrono::milliseconds(std::llround(unix_s * 1000)));
}

/// A logger may give only the time of day, which starts again at midnight.
double logged_between(double from_s, double to_s) {
  return from_s < day_s && to_s < day_s ? std::remainder(to_s - from_s, day_s) : to_s - from_s;
}

double apart_m(const Place& a, const Place& b) {
  return telemetry::length(telemetry::LocalFrame(a.lat_deg, a.lon_deg)(b.lat_deg, b.lon_deg));
}

bool is_same(const Place& a, const Place& b) {
  const double rounding_m =
      a.resolution_m == b.resolution_m ? 0 : 0.75 * std::max(a.resolution_m, b.resolution_m);
  return apart_m(a, b) <= rounding_m;
}

}  // namespace

void add_state(wire::Transcript& to, double t, const std::string& id, const Place& place,
               std::optional<double> heading_deg, std::optional<Point> velocity) {
  constexpr double smallest_that_matters_m = 0.02;
  std::optional<double> north_mps;
  std::optional<double> east_mps;
  if (velocity) std::tie(north_mps, east_mps) = std::pair(velocity->real(), velocity->imag());
  to.add(fb::CreateStateDirect(to.builder(), t, id.c_str(), {}, {}, heading_deg, north_mps,
                               east_mps, place.lat_deg, place.lon_deg,
                               place.resolution_m >= smallest_that_matters_m
                                   ? std::optional(std::min(place.resolution_m, 1e5))
                                   : std::nullopt));
}

template <class Value>
void Fixes::add(Instrument<Value>& instrument, std::optional<Reading<Value>> Fix::* slot,
                Value value) {
  const Reading<Value> reading{value, t(), logged_s_, true};
  instrument = {reading, instrument.leads || !latest_, true};
  if (open_.empty()) return;
  Fix& fix = open_.back();
  std::optional<Reading<Value>>& held = fix.*slot;
  if (fix.logged_s && logged_s_) {
    const auto apart_s = [&](std::optional<double> logged_s) {
      return std::abs(logged_between(*fix.logged_s, logged_s.value_or(0)));
    };
    if (apart_s(logged_s_) > fresh_s ||
        (held && (held->is_own || apart_s(held->logged_s) < apart_s(logged_s_))))
      return;
  } else if (held && (held->is_own || instrument.leads)) {
    return;
  }
  held = reading;
  instrument.is_unused = false;
}

void Fixes::add_heading(double degrees) { add(heading_, &Fix::heading, degrees); }
void Fixes::add_velocity(Point velocity) { add(velocity_, &Fix::velocity, velocity); }

template <class Value>
std::optional<Reading<Value>> Fixes::carried(Instrument<Value>& instrument, const Fix& fix) {
  auto& latest = instrument.latest;
  if (!latest) return std::nullopt;
  const bool just_came = latest->logged_s && fix.logged_s
                             ? std::abs(logged_between(*latest->logged_s, *fix.logged_s)) <= 1
                             : instrument.leads;
  if (std::exchange(instrument.is_unused, false) && just_came) latest->t = fix.t;
  if (std::abs(fix.t - latest->t) > fresh_s) return std::nullopt;
  return Reading<Value>{latest->value, latest->t, latest->logged_s};
}

double Fixes::now_s() {
  // The simulator's own clock stands still in a pause, and a logger's does not.
  if (clocked_ || !logged_s_ || (latest_ && !latest_->logged_s)) return t();
  if (latest_) return to_ms(t() + logged_between(*latest_->logged_s, *logged_s_));
  if (!first_logged_s_ && *logged_s_ > 1e8) epoch_s_ = logged_s_;
  if (!first_logged_s_) first_logged_s_ = logged_s_;
  return to_ms(logged_between(*first_logged_s_, *logged_s_));
}

double Fixes::guessed_time() {
  if (!latest_) return std::max(0.0, now_s());
  const double logged_s =
      latest_->logged_s && logged_s_ ? logged_between(*latest_->logged_s, *logged_s_) : 1;
  return to_ms(t() + logged_s);
}

double Fixes::clocked_time(double time_of_day_s, std::optional<double> day) {
  if (!clocked_) return guessed_time();
  const double step_s = std::remainder(time_of_day_s - *clocked_->time_of_day_s, day_s);
  // Receivers get dates wrong, so one counts only where the time of day has leapt too.
  if (day && epoch_s_ && std::abs(step_s) > 60) {
    const double dated_s = *day * day_s + time_of_day_s - *epoch_s_;
    if (dated_s > clocked_->t && dated_s < clocked_->t + 30 * day_s) return to_ms(dated_s);
  }
  return to_ms(clocked_->t + step_s);
}

bool Fixes::merge(const Fix& fix) {
  if (!latest_) return false;
  const bool both_clocked = fix.time_of_day_s && latest_->time_of_day_s;
  const bool is_repeat = latest_->types.find(fix.types) != std::string::npos;
  const bool is_same_instant = both_clocked ? fix.t == latest_->t
                                            : (!is_repeat && is_same(fix.place, latest_->place)) ||
                                                  (!fix.time_of_day_s && fix.t == latest_->t);
  if (!is_same_instant) return false;
  if (!is_repeat) latest_->types += fix.types;
  if (fix.time_of_day_s && !latest_->time_of_day_s) {
    // The clock knows better than the guess, if nothing has been said since that it contradicts.
    const double before_s = open_.size() > 1 ? open_[open_.size() - 2].t
                            : clocked_       ? clocked_->t
                                             : 0;
    if (clocked_ && !open_.empty() && fix.t > before_s) open_.back().t = latest_->t = fix.t;
    latest_->time_of_day_s = fix.time_of_day_s;
    clocked_ = latest_;
  }
  if (!open_.empty() && fix.place.resolution_m < open_.back().place.resolution_m)
    open_.back().place = fix.place;
  return true;
}

bool Fixes::follow_clock(Fix& fix) {
  // Fixes whose times were guessed too late give way.
  while (fix.time_of_day_s && clocked_ && open_.size() > 1 && open_.back().t >= fix.t) {
    open_.pop_back();
    latest_ = open_.back();
  }
  if (!latest_ || fix.t > t()) {
    if (std::exchange(stray_, std::nullopt)) output_.pass_over("a fix whose time ran backwards");
    return true;
  }
  if (stray_ && fix.t == stray_->t) return false;
  const bool is_borne_out = stray_ && fix.t > stray_->t && fix.t <= stray_->t + 60;
  if (fix.t >= t() - fresh_s && !is_borne_out) {
    if (fix.t < t()) output_.pass_over("a fix whose time ran backwards");
    return false;
  }
  if (!is_borne_out) {
    if (std::exchange(stray_, fix)) output_.pass_over("a fix whose time ran backwards");
    return false;
  }
  Fix first = *std::exchange(stray_, std::nullopt);
  const bool is_rewind = !has_sailed_on(first);
  // A clock that goes back before its start belongs to a simulator that has started again.
  const double shift_s = is_rewind ? std::max(0.0, -first.t) : t() + (fix.t - first.t) - first.t;
  flush();
  first.t = to_ms(first.t + shift_s);
  fix.t = to_ms(fix.t + shift_s);
  if (epoch_s_) *epoch_s_ -= shift_s;
  if (is_rewind) {
    output_.messages.add(fb::CreateRewind(output_.messages.builder(), first.t));
    wake_.erase(wake_.lower_bound(first.t), wake_.end());
  } else {
    output_.pass_over("a step back of the clock, while the ship sailed on");
  }
  open(std::move(first));
  return true;
}

bool Fixes::has_sailed_on(const Fix& fix) const {
  constexpr double farthest_m = 200;
  const auto then = wake_.lower_bound(fix.t);
  const double from_now_m = apart_m(fix.place, latest_->place);
  return then != wake_.end() && from_now_m < farthest_m &&
         from_now_m < apart_m(fix.place, then->second);
}

void Fixes::open(Fix fix) {
  constexpr std::size_t max_waiting = 10;
  const std::size_t kept = fix.time_of_day_s || !clocked_ ? 0 : max_waiting;
  while (open_.size() > kept) close_oldest();
  fix.heading = carried(heading_, fix);
  fix.velocity = carried(velocity_, fix);
  if (fix.time_of_day_s) clocked_ = fix;
  if (wake_.empty() || fix.t >= wake_.rbegin()->first + 1)
    wake_.emplace_hint(wake_.end(), fix.t, fix.place);
  if (wake_.begin()->first < fix.t - day_s) wake_.erase(wake_.begin());
  latest_ = fix;
  open_.push_back(std::move(fix));
}

void Fixes::add_position(std::string_view type, const Place& place,
                         std::optional<double> time_of_day_s, std::optional<double> day,
                         std::optional<Point> velocity) {
  Fix fix{time_of_day_s ? clocked_time(*time_of_day_s, day) : guessed_time(), place, time_of_day_s,
          logged_s_, std::string(type)};
  const bool is_first_clock = time_of_day_s && !clocked_;
  if (!merge(fix)) {
    if (!follow_clock(fix)) return;
    open(std::move(fix));
  }
  if (is_first_clock && dated_s_) add_date(0, *dated_s_);
  if (day && time_of_day_s) add_date(*day, *time_of_day_s);
  if (!velocity) return;
  // It came in the same sentence, so no other can be nearer.
  velocity_.latest = {*velocity, t(), logged_s_, true};
  velocity_.is_unused = false;
  if (!open_.empty()) open_.back().velocity = velocity_.latest;
}

void Fixes::add_date(double day, double time_of_day_s) {
  dated_s_ = day * day_s + time_of_day_s;
  if (!clocked_) return;
  // A receiver that has lost its fix may give any date and time.
  const double ahead_s = std::remainder(time_of_day_s - *clocked_->time_of_day_s, day_s);
  if (std::abs(ahead_s) > fresh_s) return;
  epoch_s_ = *dated_s_ - ahead_s - clocked_->t;
  if (!output_.started) output_.started = instant_of(*epoch_s_);
}

void Fixes::close_oldest() {
  wire::Transcript& out = output_.messages;
  if (!std::exchange(is_declared_, true))
    out.add(fb::CreateEntityDirect(out.builder(), own_id, fb::Role::own_ship));
  const Fix& fix = open_.front();
  add_state(out, fix.t, own_id, fix.place,
            fix.heading ? std::optional(fix.heading->value) : std::nullopt,
            fix.velocity ? std::optional(fix.velocity->value) : std::nullopt);
  open_.pop_front();
}

void Fixes::flush() {
  while (!open_.empty()) close_oldest();
  if (epoch_s_ && !output_.started) output_.started = instant_of(*epoch_s_);
}

}  // namespace davit::feeds
