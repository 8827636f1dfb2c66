#include "needs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "angles.hpp"
#include "assignments.hpp"

namespace davit::lifeboat {
namespace {

using Lacks = std::vector<std::string>;

struct Needs {
  /// What every measure lacks, and then what each kind lacks besides.
  Lacks all;
  Lacks distance;
  Lacks speed;
  Lacks wind;
  Lacks parallel;
};

double middle_s(Span span) { return (span.from_s + span.to_s) / 2; }

void add_holes(const Entity& entity, const Method& method, Span span, Lacks& lacks) {
  const std::vector<double> times = grid(span);
  const auto covered =
      std::ranges::count_if(times, [&](double t) { return entity.track.covers(t, method.hole_s); });
  if (10 * covered < 9 * std::ssize(times)) {
    lacks.push_back(
        fmt::format("a state of \"{}\" at least every {:g} s", entity.id, method.hole_s));
  }
}

void add_pair(const Exercise& exercise, const Entity& target, const Rule& rule, Span span,
              Needs& needs) {
  const Encounter encounter(exercise, target);
  const double zone_m = rule.gap.for_boat(exercise.boat.length_m).value;
  const bool is_coarse = encounter.gap_doubt_m(middle_s(span)) > zone_m;
  add_holes(target, exercise.method, span, needs.all);
  for (const Entity* entity : {&exercise.boat, &target}) {
    const double step_m = entity->track.resolution_m();
    if (is_coarse && step_m > zone_m / 2) {
      needs.distance.push_back(
          fmt::format("positions of \"{}\" finer than {:.3g} m", entity->id, step_m));
    }
    if (!has_heading(*entity, middle_s(span))) {
      const std::string lack = fmt::format("heading_deg of \"{}\"", entity->id);
      if (is_coarse && entity->shape.size() > 1) needs.distance.push_back(lack);
      if (entity == &target) needs.parallel.push_back(lack);
    }
    if (encounter.speed_doubt_mps() > rule.stop_speed.value / 2 && step_m > 0 &&
        !entity->track.reports_velocity()) {
      needs.speed.push_back(fmt::format("north_mps and east_mps of \"{}\"", entity->id));
    }
  }
}

Needs needs_of(const Scene& scene, const Method& method, const Rule& rule, const Assignment* set) {
  Needs needs;
  const std::vector<const Entity*> boats = scene.tracked(fb::Role::own_ship);
  const auto weather = scene.all<fb::Environment>();
  const bool has_wind = std::ranges::any_of(weather, [&](const fb::Environment* report) {
    return report->wind_from_deg() ||
           report->wind_mps().value_or(method.calm_mps) < method.calm_mps;
  });
  if (!has_wind) needs.wind.emplace_back("wind_from_deg");
  if (set == nullptr) needs.all.push_back(fmt::format("a task message for {}", rule.task));
  if (boats.size() != 1) {
    needs.all.emplace_back("the states of exactly one entity with the role own_ship");
    return needs;
  }
  const Exercise exercise{scene, method, *boats[0]};
  const Span span = set != nullptr ? set->span : Span{0, scene.end_s};
  if (exercise.boat.shape.size() < 3)
    needs.all.push_back(fmt::format("length_m and beam_m of \"{}\"", exercise.boat.id));
  add_holes(exercise.boat, method, span, needs.all);
  if (!has_heading(exercise.boat, middle_s(span))) {
    needs.parallel.push_back(fmt::format("heading_deg of \"{}\"", exercise.boat.id));
    if (!off_the_wind(exercise, span).calm) needs.wind.push_back(needs.parallel.back());
  }
  if (set == nullptr) return needs;
  if (const Entity* target = exercise.target_of(set->target)) {
    add_pair(exercise, *target, rule, span, needs);
  } else {
    needs.all.push_back(fmt::format("an entity \"{}\" with states", set->target));
  }
  return needs;
}

}  // namespace

std::string boat_problem(const std::vector<const Entity*>& boats) {
  if (boats.empty()) return "no entity with the role own_ship has a track";
  if (boats.size() > 1) return "more than one entity has the role own_ship";
  if (boats[0]->shape.size() < 3) return "the boat has no length_m and beam_m, and no outline";
  return {};
}

std::string needs_json(const Scene& scene, const Rubric& rubric) {
  const std::vector<Assignment> assignments = find_assignments(scene, rubric);
  nlohmann::json list = nlohmann::json::array();
  for (const Rule& rule : rubric.rules) {
    const auto is_its = [&](const fb::Outcome* outcome) {
      return rubric.find(wire::text(outcome->task())) == &rule;
    };
    if (std::ranges::any_of(scene.all<fb::Outcome>(), is_its)) {
      list.push_back({{"task", rule.task}, {"measure", "outcome"}, {"lacks", Lacks()}});
      continue;
    }
    const auto set = std::ranges::find(assignments, &rule, &Assignment::rule);
    const Needs n =
        needs_of(scene, rubric.method, rule, set != assignments.end() ? &*set : nullptr);
    const auto add = [&](const char* measure, std::initializer_list<const Lacks*> kinds) {
      Lacks lacks = n.all;
      for (const Lacks* kind : kinds) lacks.insert(lacks.end(), kind->begin(), kind->end());
      list.push_back({{"task", rule.task}, {"measure", measure}, {"lacks", lacks}});
    };
    add("gap_m", {&n.distance});
    add("stop_speed_mps", {&n.speed});
    add("hold_s", {&n.distance, &n.speed});
    add("approach_deg", {&n.wind});
    add("heading_deg", {rule.heading_off_target ? &n.parallel : &n.wind});
    scene.all<fb::Contact>().empty() ? add("contact_mps", {&n.distance}) : add("contact_mps", {});
    add("attempts", {});
  }
  return list.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace davit::lifeboat
