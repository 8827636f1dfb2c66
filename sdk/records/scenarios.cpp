#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "davit/error.hpp"
#include "davit/fram/model.hpp"
#include "davit/records/records.hpp"
#include "davit/store/names.hpp"

namespace davit::records {
namespace {

/// An adapter knows its FRAM model as KIND.xfmv.
void add_model(pipeline::Pipeline& pipeline, const std::string& kind, const system::File& model,
               store::Rules& files) {
  const std::string name = kind + ".xfmv";
  if (!store::rules_in_force(pipeline.store()).contains(name))
    throw Error("the kind \"{}\" has no FRAM model to replace", kind);
  fram::read_xfmv(model.name, model.content);
  files[name] = store::rule_file(model.content);
}

}  // namespace

std::string add_scenario(pipeline::Pipeline& pipeline, const system::File& file,
                         const std::function<system::File(const std::string& path)>& rubric_at) {
  const telemetry::Scenario scenario = telemetry::read_scenario(file.name, file.content);
  std::string name =
      !scenario.name.empty() ? scenario.name : std::filesystem::path(file.name).stem().string();
  store::require_name(file.name + ": the scenario's name", name);

  pipeline::Rubric rubric;
  try {
    rubric = pipeline.read_rubric(scenario.kind, scenario.rubric.empty()
                                                     ? std::nullopt
                                                     : std::optional(rubric_at(scenario.rubric)));
    if (const Settings keys(file.name, file.content); keys.has("model")) {
      add_model(pipeline, scenario.kind, rubric_at(keys.text("model")), rubric.files);
    }
  } catch (const Error& error) {
    throw Error("{}: {}", file.name, error.what());
  }
  if (const auto listed = nlohmann::json::parse(rubric.tasks_json); listed.is_array()) {
    const std::vector<std::string> tasks = listed;
    for (const telemetry::Scenario::Task& own : scenario.tasks) {
      const auto is_it = [&](const std::string& task) {
        return ::strcasecmp(task.c_str(), own.task.c_str()) == 0;
      };
      if (std::ranges::any_of(tasks, is_it)) continue;
      throw Error("{}: the task \"{}\" is not in the rubric, which has {}", file.name, own.task,
                  tasks.empty() ? "none" : fmt::to_string(fmt::join(tasks, ", ")));
    }
  }

  rubric.files[store::scenario_file] = store::rule_file(file.content);
  store::Write write(pipeline.store());
  store::save_scenario(write, name, rubric.files);
  write.commit();
  return name;
}

}  // namespace davit::records
