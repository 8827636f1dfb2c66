#include "script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace davit::test {
namespace {

constexpr double degree = std::numbers::pi / 180;

std::string state_of(const Script& script, const Actor& actor, double t) {
  const Place turn = std::polar(1.0, script.turned_deg * degree);
  Place place = actor.path(t) * turn + script.moved;
  if (const double step = script.rounding_m; step > 0) {
    place = step * Place(std::round(place.real() / step), std::round(place.imag() / step));
  }
  std::string line = fmt::format(R"({{"type":"state","t":{},"id":"{}",)", t, actor.id);
  if (const auto origin = script.origin_deg) {
    // The lengths of a degree at 60 degrees north, from the tables.
    line += fmt::format(R"("lat_deg":{},"lon_deg":{})", origin->real() + place.real() / 111'412,
                        std::remainder(origin->imag() + place.imag() / 55'800, 360));
  } else {
    line += fmt::format(R"("north_m":{},"east_m":{})", place.real(), place.imag());
  }
  if (actor.heading_deg) {
    line += fmt::format(R"(,"heading_deg":{})", *actor.heading_deg + script.turned_deg);
  }
  if (script.with_velocities) {
    const Place velocity = (actor.path(t + 1e-4) - actor.path(t - 1e-4)) * turn / 2e-4;
    line += fmt::format(R"(,"north_mps":{},"east_mps":{})", velocity.real(), velocity.imag());
  }
  return line + "}\n";
}

}  // namespace

Path through(std::map<double, Place> places) {
  return [places = std::move(places)](double t) {
    const auto next = places.upper_bound(t);
    if (next == places.begin()) return next->second;
    const auto& [from_s, from] = *std::prev(next);
    if (next == places.end()) return from;
    return from + (next->second - from) * ((t - from_s) / (next->first - from_s));
  };
}

void Script::set_task(double t, const std::string& task, const std::string& target) {
  events.emplace(t, fmt::format(R"("type":"task","task":"{}","target":"{}")", task, target));
}

Actor& Script::actor(const std::string& id) { return *std::ranges::find(actors, id, &Actor::id); }

std::string Script::lines() const {
  std::string text = fmt::format(
      R"({{"type":"begin","exercise":"{}","trainee":"{}","scenario":"{}","kind":"{}","started":"{}"}})"
      "\n",
      exercise, trainee, scenario, kind, started);
  for (const Actor& a : actors) {
    text += fmt::format("{{\"type\":\"entity\",\"id\":\"{}\",\"role\":\"{}\"{}{}}}\n", a.id, a.role,
                        a.shape.empty() ? "" : ",", a.shape);
  }
  if (wind_from_deg) {
    text +=
        fmt::format("{{\"type\":\"environment\",\"t\":0,\"wind_from_deg\":{},\"wind_mps\":{}}}\n",
                    *wind_from_deg + turned_deg, wind_mps);
  }
  auto event = events.begin();
  for (int i = 0; i / rate_hz <= end_s; ++i) {
    const double t = i / rate_hz;
    for (; event != events.end() && event->first <= t; ++event) {
      text += fmt::format("{{\"t\":{},{}}}\n", event->first, event->second);
    }
    for (const Actor& a : actors) text += a.seen(t) ? state_of(*this, a, t) : "";
  }
  return text + fmt::format("{{\"type\":\"end\",\"t\":{}{}}}\n", end_s,
                            aborted ? R"(,"aborted":true)" : "");
}

Script good_stop(const std::string& task) {
  Script script;
  script.actors = {{"boat", "own_ship", R"("length_m":9,"beam_m":3)",
                    through({{0, -75}, {30, 0}, {50, 0}, {80, 75}})}};
  if (task == "LR") {
    script.actors.push_back({"target", "life_raft", R"("length_m":4,"beam_m":4)", at({0, 15.5})});
  } else if (task == "FRC") {
    script.actors.push_back({"target", "rescue_craft", R"("length_m":7,"beam_m":2.6)", at({0, 3})});
  } else {
    script.actors.push_back({"target", "person", "", at({0, 3})});
  }
  script.set_task(0, task, "target");
  return script;
}

std::string activity_log(int cycles, const std::function<bool(int)>& acts,
                         const std::function<bool(int)>& sleeps) {
  std::string log = "Time (s),Activity,Active Function,Downstream Function,Aspect of Function\n";
  for (int cycle = 0; cycle < cycles; ++cycle) {
    if (sleeps && sleeps(cycle)) continue;
    const auto add = [&](int after_s, const char* coupling) {
      log += fmt::format("{},,{},I\n", 30 * cycle + after_s, coupling);
    };
    add(0, "f1,f4");
    add(0, "f2,f4");
    if (cycle > 0 && acts(cycle - 1)) add(0, "f3,f4");
    add(2, "f4,f5");
    add(4, "f5,f1");
    add(4, "f5,f2");
    if (acts(cycle)) add(4, "f5,f3");
  }
  return log;
}

}  // namespace davit::test
