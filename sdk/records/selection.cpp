// Choosing the exercises of an export.

#include <algorithm>

#include "davit/error.hpp"
#include "davit/records/exports.hpp"
#include "davit/store/names.hpp"
#include "davit/store/trainees.hpp"

namespace davit::records {

std::set<std::string> trainees_in(store::Store& store, const Selection& selection) {
  const auto& [named, trainee, scenario, class_name] = selection;
  if (!trainee.empty() && !store::find_trainee(store, trainee))
    throw Unknown("{}", store::not_found(store, store::Named::trainee, trainee));
  if (class_name.empty()) return trainee.empty() ? std::set<std::string>() : std::set{trainee};
  std::set<std::string> members;
  for (const store::Trainee& one : store::all_trainees(store)) {
    if (one.class_name == class_name) members.insert(one.id);
  }
  if (members.empty())
    throw Unknown("there is no class \"{}\"; `davit class` lists them", class_name);
  if (trainee.empty()) return members;
  if (!members.contains(trainee))
    throw Error(R"("{}" is not in the class "{}")", trainee, class_name);
  return {trainee};
}

Exercises select(pipeline::Pipeline& pipeline, const Selection& selection) {
  store::Store& store = pipeline.store();
  pipeline.catch_up();
  const store::Snapshot snapshot(store);
  const auto& [named, trainee, scenario, class_name] = selection;
  const std::set<std::string> trainees = trainees_in(store, selection);
  if (!scenario.empty() && !store::has_scenario(store, scenario))
    throw Unknown("{}", store::not_found(store, store::Named::scenario, scenario));

  Exercises exercises;
  for (const std::string& id : std::set(named.begin(), named.end()))
    exercises.push_back(store::get_exercise(store, id));
  if (named.empty() && trainees.empty())
    exercises = store::list_exercises(store, {.scenario = scenario});
  for (const std::string& one : named.empty() ? trainees : std::set<std::string>())
    std::ranges::move(store::list_exercises(store, {.trainee = one}),
                      std::back_inserter(exercises));
  std::ranges::stable_sort(exercises, {}, &store::Exercise::started);
  std::erase_if(exercises, [&](const store::Exercise& e) {
    return e.state == "recording" || (!trainees.empty() && !trainees.contains(e.trainee)) ||
           (!selection.scenario.empty() && e.scenario != selection.scenario);
  });
  return exercises;
}

}  // namespace davit::records
