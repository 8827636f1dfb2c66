#include "davit/telemetry/chart.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "davit/telemetry/json.hpp"
#include "davit/telemetry/log.hpp"

namespace davit::telemetry {
namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A time, then values.
template <std::size_t Size>
using Row = std::array<double, Size>;

/// Keeps the rows that lines between the others would miss by more than `tolerance`, in one pass.
/// This is the swinging door: each row since the last one kept narrows the slopes that may follow.
template <std::size_t Size>
std::vector<Row<Size>> thin(std::span<const Row<Size>> rows, const Row<Size>& tolerance) {
  if (rows.empty()) return {};
  std::vector<Row<Size>> kept{rows.front()};
  Row<Size> least;
  Row<Size> most;
  const auto open_door = [&] {
    least.fill(-infinity);
    most.fill(infinity);
  };
  const auto passes = [&](const Row<Size>& row) {
    const Row<Size>& from = kept.back();
    const double seconds = row[0] - from[0];
    for (std::size_t i = 1; i < Size; ++i) {
      if (std::isnan(row[i]) && std::isnan(from[i])) continue;
      const double slope = (row[i] - from[i]) / seconds;
      const bool fits = slope >= least[i] && slope <= most[i];
      if (!fits) return false;
      least[i] = std::max(least[i], slope - tolerance[i] / seconds);
      most[i] = std::min(most[i], slope + tolerance[i] / seconds);
    }
    return true;
  };
  open_door();
  std::size_t last_kept = 0;
  for (std::size_t i = 1; i < rows.size();) {
    if (passes(rows[i])) {
      ++i;
      continue;
    }
    last_kept = last_kept == i - 1 ? i++ : i - 1;
    kept.push_back(rows[last_kept]);
    open_door();
  }
  if (last_kept != rows.size() - 1) kept.push_back(rows.back());
  return kept;
}

/// A list of lists of numbers, each to the hundredth.
template <std::size_t Size>
std::string json_of(const std::vector<Row<Size>>& rows) {
  fmt::memory_buffer json;
  for (const Row<Size>& row : rows) {
    char before = '[';
    for (const double value : row) {
      json.push_back(std::exchange(before, ','));
      if (std::isfinite(value * 100)) {
        fmt::format_to(fmt::appender(json), FMT_COMPILE("{}"), std::round(value * 100) / 100 + 0.0);
      } else {
        json.append(std::string_view("null"));
      }
    }
    json.append(std::string_view(&row == &rows.back() ? "]" : "],"));
  }
  return fmt::format("[{}]", std::string_view(json.data(), json.size()));
}

/// Headings run on past 360 and below 0, so that a line between two turns the short way.
std::vector<Row<4>> poses_of(const Track& track, double step_s) {
  std::vector<Row<4>> poses;
  double heading_deg = 0;
  for (const double t : track.fix_times()) {
    if (!poses.empty() && t < poses.back()[0] + step_s - 1e-6 && t != track.last_s()) continue;
    const Pose pose = track.at(t);
    if (pose.heading_deg) heading_deg += turn_deg(heading_deg, *pose.heading_deg);
    poses.push_back(
        {t, pose.position.real(), pose.position.imag(), pose.heading_deg ? heading_deg : none});
  }
  return poses;
}

std::string entity_json(const Scene& scene, const Entity& entity, double step_s) {
  const bool is_floe = entity.role == fb::Role::floe;
  const double metres = is_floe ? 0.25 : 0.04;
  std::vector<Row<2>> outline;
  outline.reserve(entity.shape.size());
  for (const Point corner : entity.shape) outline.push_back({corner.real(), corner.imag()});
  const double recovered_s = scene.recovered_s(entity);
  return fmt::format(
      R"({{"id":{},"role":"{}","fixed":{},"recovered_s":{},"outline":{},"track":{}}})",
      quoted(entity.id), entity.role <= fb::Role::MAX ? fb::EnumNameRole(entity.role) : "other",
      entity.track.is_fixed(), recovered_s < infinity ? fmt::to_string(recovered_s) : "null",
      json_of(outline),
      json_of(thin<4>(poses_of(entity.track, step_s), {0, metres, metres, is_floe ? 2 : 0.5})));
}

}  // namespace

Chart::Chart(const Scene& scene) : step_s_(std::max(0.2, scene.end_s / 18'000)) {
  add_member("end_s", fmt::to_string(scene.end_s));
  add_entities(scene);
  add_events(scene);
  add_controls(scene);
  add_speed(scene);
}

void Chart::add_entities(const Scene& scene) {
  // A crowded scene shares out this many poses, so that the chart stays quick to load.
  constexpr double max_poses = 150'000;
  double tracked_s = 0;
  for (const Entity& entity : scene.entities) {
    if (!entity.track.empty()) tracked_s += entity.track.last_s() - entity.track.first_s();
  }
  std::vector<std::string> entities;
  for (const Entity& entity : scene.entities) {
    if (entity.track.empty()) continue;
    const bool is_own = entity.role == fb::Role::own_ship;
    entities.push_back(
        entity_json(scene, entity, is_own ? step_s_ : std::max(step_s_, tracked_s / max_poses)));
  }
  add_member("entities", fmt::format("[{}]", fmt::join(entities, ",")));
}

void Chart::add_events(const Scene& scene) {
  std::vector<Row<4>> weather;
  Row<4> now{0, none, none, none};
  for (const fb::Environment* report : scene.all<fb::Environment>()) {
    now = {*report->t(), report->wind_from_deg().value_or(now[1]),
           report->wind_mps().value_or(now[2]), report->wave_height_m().value_or(now[3])};
    if (weather.empty() || now[0] >= weather.back()[0] + 1) weather.push_back(now);
    std::copy(now.begin() + 1, now.end(), weather.back().begin() + 1);
  }
  add_member("weather", json_of(weather));

  // A simulator may report one long touch at every frame.
  std::vector<std::string> contacts;
  std::map<std::string_view, double> last_s;
  for (const fb::Contact* contact : scene.all<fb::Contact>()) {
    const std::string_view id = wire::text(contact->id());
    double& before_s = last_s.try_emplace(id, -infinity).first->second;
    if (*contact->t() - std::exchange(before_s, *contact->t()) < 2) continue;
    contacts.push_back(fmt::format("[{},{}]", *contact->t(), quoted(id)));
  }
  add_member("contacts", fmt::format("[{}]", fmt::join(contacts, ",")));
}

void Chart::add_controls(const Scene& scene) {
  const auto add = [&](const char* name, auto lever, double tolerance) {
    std::vector<Sample> samples;
    for (const fb::Controls* controls : scene.controls) {
      const std::optional<double> value = (controls->*lever)();
      const double t = *controls->t();
      if (!value) continue;
      if (!samples.empty() && t < samples.back()[0] + step_s_ - 1e-6) {
        // A simulator that sends only changes will not say again where a quick sweep ended.
        if (t >= samples.back()[0]) samples.back()[1] = *value;
        continue;
      }
      // A lever stays where it was put until it is moved.
      if (!samples.empty() && t > samples.back()[0] + 2 * step_s_) {
        samples.push_back({t - step_s_, samples.back()[1]});
      }
      samples.push_back({t, *value});
    }
    if (samples.empty()) return;
    if (scene.end_s > samples.back()[0]) samples.push_back({scene.end_s, samples.back()[1]});
    add_series(name, samples, tolerance);
  };
  add("throttle", &fb::Controls::throttle, 0.02);
  add("shaft_rpm", &fb::Controls::shaft_rpm, 1);
  add("rudder_deg", &fb::Controls::rudder_deg, 0.5);
  add("bow_thruster", &fb::Controls::bow_thruster, 0.02);
  add("stern_thruster", &fb::Controls::stern_thruster, 0.02);
}

void Chart::add_speed(const Scene& scene) {
  const std::vector<const Entity*> ships = scene.tracked(fb::Role::own_ship);
  if (ships.size() != 1 || ships[0]->track.fix_times().size() < 2) return;
  const Track& track = ships[0]->track;
  const Log log(track, 1);
  std::vector<Sample> samples;
  for (int i = 0; track.first_s() + i * step_s_ <= track.last_s(); ++i) {
    const double t = track.first_s() + i * step_s_;
    samples.push_back({t, log.speed_mps(t)});
  }
  add_series("speed_mps", samples, 0.01);
}

void Chart::add_series(std::string_view name, std::span<const Sample> samples, double tolerance) {
  series_.push_back(fmt::format("{}:{}", quoted(name), json_of(thin<2>(samples, {0, tolerance}))));
}

void Chart::add_stretches(std::string_view name, std::span<const Span> stretches) {
  std::vector<Row<2>> rows;
  for (const Span& span : stretches) rows.push_back({span.from_s, span.to_s});
  stretches_.push_back(fmt::format("{}:{}", quoted(name), json_of(rows)));
}

void Chart::add_member(std::string_view name, std::string_view json) {
  members_.push_back(fmt::format("{}:{}", quoted(name), json));
}

std::string Chart::json() const {
  return fmt::format(R"({{{},"series":{{{}}},"stretches":{{{}}}}})", fmt::join(members_, ","),
                     fmt::join(series_, ","), fmt::join(stretches_, ","));
}

}  // namespace davit::telemetry
