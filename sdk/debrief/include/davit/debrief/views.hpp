#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "davit/pipeline/pipeline.hpp"

/// Each view as JSON, written once for everything that shows it. Those that take a pipeline first
/// bring the scores up to date. An unknown id is an error that suggests near matches.
namespace davit::debrief {

using Json = nlohmann::ordered_json;

Json exercises_view(store::Store& store);
Json exercise_view(pipeline::Pipeline& pipeline, const std::string& exercise);
Json trainee_view(pipeline::Pipeline& pipeline, const std::string& trainee);

/// An unknown scenario has no runs, and a warning.
Json cohort_view(pipeline::Pipeline& pipeline, const std::string& scenario);

}  // namespace davit::debrief
