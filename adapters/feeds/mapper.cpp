#include "mapper.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "davit/error.hpp"
#include "davit/telemetry/limits.hpp"
#include "davit/wire/check.hpp"

namespace davit::feeds {
namespace {

using Number = std::optional<double>;

Number read(const Row& row, const Field& field) {
  double sum = 0;
  for (const std::string& name : field.names) {
    const Number value = row.number(name);
    if (!value) return std::nullopt;
    sum += *value;
  }
  if (field.names.empty()) return std::nullopt;
  return sum / static_cast<double>(field.names.size()) * field.scale + field.offset;
}

struct Position {
  Number north_m, east_m, lat_deg, lon_deg;

  Position from(const std::optional<telemetry::LocalFrame>& origin) const {
    // One that is out of range is left for the check to name.
    if (!origin || !lat_deg || !lon_deg || std::abs(*lat_deg) > 90) return *this;
    const telemetry::Point point = (*origin)(*lat_deg, *lon_deg);
    return {point.real(), point.imag(), {}, {}};
  }
};

}  // namespace

Mapper::Mapper(const Mapping& mapping, Output& output) : mapping_(mapping), output_(output) {}

template <class Table>
void Mapper::add(flatbuffers::Offset<Table> body) {
  draft_.add(body);
  const wire::Records drafted = draft_.take();
  const wire::Record record(drafted.data());
  // A live feed's clock may pass a day, since the operator's runs count from their own starts.
  if (const auto fault = wire::check(record.message());
      fault && fault->field != std::string_view("t")) {
    throw Error("{} {}", fault->field, fault->problem);
  }
  output_.messages.add(record);
}

void Mapper::add_scene(double t) {
  for (const wire::Record record : wire::Each{mapping_.fixed.scene}) {
    const fb::Message& message = record.message();
    if (const auto* task = message.body_as_Task()) {
      if (*task->t() > tasks_set_s_ && *task->t() <= t) output_.messages.add(record);
    } else if (last_s_) {
      continue;
    } else if (const auto* state = message.body_as_State()) {
      const Position p =
          Position{state->north_m(), state->east_m(), state->lat_deg(), state->lon_deg()}.from(
              mapping_.origin);
      add(fb::CreateStateDirect(draft_.builder(), 0, state->id()->c_str(), p.north_m, p.east_m,
                                state->heading_deg(), {}, {}, p.lat_deg, p.lon_deg));
    } else {
      if (const auto* entity = message.body_as_Entity()) declared_.insert(entity->id()->str());
      output_.messages.add(record);
    }
  }
  tasks_set_s_ = std::max(tasks_set_s_, t);
}

Number Mapper::time_of(const Row& row, Number arrived_s) {
  Number clock_s = mapping_.t.names.empty() ? arrived_s
                   : mapping_.t_is_date     ? std::nullopt
                                            : read(row, mapping_.t);
  if (const auto date = mapping_.t_is_date ? row.date(mapping_.t.names.front()) : std::nullopt) {
    if (!output_.started) output_.started = date;
    clock_s = std::chrono::duration<double>(date->time_since_epoch()).count();
  }
  if (!clock_s || !std::isfinite(*clock_s)) {
    output_.pass_over("a record with no time");
    return std::nullopt;
  }
  if (!zero_s_) zero_s_ = clock_s;
  const auto since_zero = [&](double seconds) {
    return std::round((seconds - *zero_s_) * 1e6) / 1e6;
  };
  constexpr double disorder_s = 1;
  const double t = since_zero(*clock_s);
  if (t >= last_s_.value_or(0) - disorder_s) {
    stray_s_.reset();
    if (t >= 0) return t;
  } else if (stray_s_ && *clock_s > *stray_s_ && *clock_s < *stray_s_ + 60) {
    // A clock that goes back before its start belongs to a simulator that has started again.
    zero_s_ = std::min(*zero_s_, *stray_s_);
    tasks_set_s_ = since_zero(*stray_s_);
    last_s_ = tasks_set_s_;
    stray_s_.reset();
    add(fb::CreateRewind(draft_.builder(), last_s_));
    weather_ = {};
    tasks_.erase(tasks_.upper_bound(*last_s_), tasks_.end());
    return since_zero(*clock_s);
  } else {
    stray_s_ = clock_s;
  }
  output_.pass_over("a record whose time ran backwards");
  return std::nullopt;
}

void Mapper::add_position(const Row& row, const TrackFields& track, double t) {
  const Position given{read(row, track.north_m), read(row, track.east_m), read(row, track.lat_deg),
                       read(row, track.lon_deg)};
  if (!given.north_m && !given.east_m && !given.lat_deg && !given.lon_deg) return;
  const std::string id = track.id.empty() ? row.text(track.id_field) : track.id;
  flatbuffers::FlatBufferBuilder& b = draft_.builder();
  if (!declared_.contains(id)) {
    if (const char* problem = wire::name_problem(id))
      throw Error("the id in \"{}\" {}", track.id_field, problem);
    if (declared_.size() >= telemetry::max_entities)
      throw Error("there are more than the limit of {} entities", telemetry::max_entities);
    const Number length_m = read(row, track.length_m);
    const Number beam_m = read(row, track.beam_m);
    add(fb::CreateEntityDirect(b, id.c_str(), track.role, length_m, beam_m));
    declared_.insert(id);
  }
  Number north_mps = read(row, track.north_mps);
  Number east_mps = read(row, track.east_mps);
  if (const Number speed = read(row, track.speed_mps), course = read(row, track.course_deg);
      speed && course) {
    const telemetry::Point velocity = *speed * telemetry::along(*course);
    north_mps = velocity.real();
    east_mps = velocity.imag();
  }
  const Number heading_deg = read(row, track.heading_deg);
  const Position p = given.from(mapping_.origin);
  add(fb::CreateStateDirect(b, t, id.c_str(), p.north_m, p.east_m, heading_deg, north_mps, east_mps,
                            p.lat_deg, p.lon_deg));
}

void Mapper::add_conditions(const Row& row, double t) {
  const Mapping& m = mapping_;
  const auto has_any = [](const auto& values) {
    return std::ranges::any_of(values, &Number::has_value);
  };
  if (const std::array now{read(row, m.wind_from_deg), read(row, m.wind_mps),
                           read(row, m.wave_height_m)};
      has_any(now) && now != weather_) {
    add(fb::CreateEnvironment(draft_.builder(), t, now[0], now[1], now[2]));
    weather_ = now;
  }
  const std::array levers{read(row, m.throttle), read(row, m.rudder_deg), read(row, m.bow_thruster),
                          read(row, m.stern_thruster), read(row, m.shaft_rpm)};
  if (has_any(levers))
    add(fb::CreateControls(draft_.builder(), t, levers[0], levers[1], levers[2], levers[3],
                           levers[4]));
}

void Mapper::add_task(const Row& row, double t) {
  if (mapping_.task_field.empty()) return;
  std::pair<std::string, std::string> now{
      row.text(mapping_.task_field),
      mapping_.target_field.empty() ? "" : row.text(mapping_.target_field)};
  for (const auto& [task, target] : mapping_.fixed.tasks) {
    if (now.second.empty() && task == now.first) now.second = target;
  }
  if (now.first.empty() || (!tasks_.empty() && now == tasks_.rbegin()->second)) return;
  if (now.second.empty())
    throw Error("the task \"{:.80}\" has no target; map one, or give it one in a [[task]]",
                now.first);
  add(fb::CreateTaskDirect(draft_.builder(), t, now.first.c_str(), now.second.c_str()));
  tasks_.emplace(t, std::move(now));
}

void Mapper::take(const Row& row, Number arrived_s) {
  const Number t = time_of(row, arrived_s);
  if (!t) return;
  add_scene(*t);
  last_s_ = std::max(*t, last_s_.value_or(0));
  add_task(row, *t);
  for (const TrackFields& track : mapping_.tracks) {
    if (track.each.empty()) {
      add_position(row, track, *t);
    } else {
      row.each(track.each, [&](const Row& item) { add_position(item, track, *t); });
    }
  }
  add_conditions(row, *t);
}

}  // namespace davit::feeds
