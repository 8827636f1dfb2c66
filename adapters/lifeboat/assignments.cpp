#include "assignments.hpp"

#include <algorithm>

#include "manoeuvre.hpp"

namespace davit::lifeboat {
namespace {

// Beyond these, trying every matching is too slow, and persons are taken as they were named.
constexpr std::size_t max_person_tasks = 6;
constexpr std::size_t max_persons = 12;

/// A simulator that waits for the person it named sets the second task late, or sets both at once.
/// If both pickups then fall in one task's time, the line between them goes after the first.
void share_time(const std::vector<Encounter>& persons, Assignment& first, Assignment& second) {
  std::vector<Span> holds;
  for (const Encounter& person : persons) {
    const auto found = trace(person, *first.rule, {first.span.from_s, second.span.to_s});
    if (found && found->completed) holds.push_back(*found->hold);
  }
  std::ranges::sort(holds, {}, &Span::from_s);
  if (holds.size() < 2 || holds[0].to_s > holds[1].from_s) return;

  const bool both_in_first = holds[1].from_s + first.rule->hold.value <= first.span.to_s;
  const bool set_together = first.span.seconds() < first.rule->hold.value;
  if (both_in_first || set_together) first.span.to_s = second.span.from_s = holds[0].to_s;
}

/// How plainly the boat went for this person during this task.
double claim(const Encounter& person, const Assignment& assignment) {
  const auto found = trace(person, *assignment.rule, assignment.span);
  if (!found || found->judged_attempt == 0) return 0;
  if (found->completed) return 1000;
  return (found->hold ? 10 : 0) + 1 / (1 + found->gap_m.value);
}

/// The best way to give each task a different person. A task may also keep a target that has no
/// track, which is the choice numbered after the persons.
struct Matching {
  std::vector<std::vector<double>> claims;
  std::vector<std::size_t> best;
  double best_total = -1;

  void extend(std::vector<std::size_t>& chosen, double total) {
    if (chosen.size() == claims.size()) {
      if (total > best_total) std::tie(best, best_total) = std::pair(chosen, total);
      return;
    }
    const std::vector<double>& row = claims[chosen.size()];
    for (std::size_t choice = 0; choice < row.size(); ++choice) {
      if (choice + 1 < row.size() && std::ranges::count(chosen, choice) > 0) continue;
      chosen.push_back(choice);
      extend(chosen, total + row[choice]);
      chosen.pop_back();
    }
  }
};

}  // namespace

std::vector<Assignment> find_assignments(const Scene& scene, const Rubric& rubric) {
  const std::vector<const fb::Task*> tasks = scene.all<fb::Task>();
  std::vector<Assignment> assignments;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const std::string_view given = wire::text(tasks[i]->task());
    const Rule* rule = rubric.find(given);
    const std::string name(rule != nullptr ? rule->task : given);
    const bool is_last = i + 1 == tasks.size();
    const double from_s = *tasks[i]->t();
    const double to_s = is_last ? std::max(from_s, scene.end_s) : *tasks[i + 1]->t();
    const bool repeated = std::erase_if(assignments, [&](auto& a) { return a.task == name; }) > 0;
    assignments.push_back({name,
                           rule,
                           wire::text(tasks[i]->target()),
                           {from_s, to_s},
                           is_last && scene.aborted,
                           repeated});
  }
  return assignments;
}

void match_persons(const Exercise& exercise, std::vector<Assignment>& assignments) {
  std::vector<Assignment*> tasks;
  for (Assignment& a : assignments) {
    if (a.rule != nullptr && a.rule->any_person) tasks.push_back(&a);
  }
  const std::vector<const Entity*> afloat = exercise.scene.tracked(fb::Role::person);
  if (afloat.size() < 2 || afloat.size() > max_persons || tasks.size() > max_person_tasks) return;
  std::vector<Encounter> persons;
  persons.reserve(afloat.size());
  for (const Entity* person : afloat) persons.emplace_back(exercise, *person);

  for (std::size_t i = 1; i < tasks.size(); ++i) {
    if (tasks[i - 1]->span.to_s == tasks[i]->span.from_s) {
      share_time(persons, *tasks[i - 1], *tasks[i]);
    }
  }

  // The name settles it unless the boat plainly went for another: within about 9 m.
  constexpr double named = 0.1;
  constexpr double barred = -1e6;
  Matching matching;
  for (const Assignment* task : tasks) {
    std::vector<double>& row = matching.claims.emplace_back();
    bool is_afloat = false;
    for (const Encounter& person : persons) {
      const bool is_named = person.other().id == task->target;
      row.push_back(claim(person, *task) + (is_named ? named : 0));
      is_afloat = is_afloat || is_named;
    }
    row.push_back(is_afloat ? barred : named);
  }
  std::vector<std::size_t> chosen;
  matching.extend(chosen, 0);
  for (std::size_t i = 0; i < matching.best.size(); ++i) {
    if (matching.best[i] < afloat.size()) tasks[i]->target = afloat[matching.best[i]]->id;
  }
}

}  // namespace davit::lifeboat
