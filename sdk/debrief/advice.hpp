#pragma once

#include "parts.hpp"

/// What an instructor would work out from the numbers.
namespace davit::debrief {

/// {task, passes, results, measure} for each task that a trainee has passed or failed. `measure` is
/// the one that they failed most.
Json results_by_task(Store& store, const std::string& trainee);

/// The task with the lowest share of passes, up to and including the exercise `last` if one is
/// given; of equals, the one failed most lately. Null if none was ever failed.
Json weakest_task(Store& store, const std::string& trainee, const std::string& last = "");

/// Whether a debrief's run kept the zone clear for long or not, beside its cohort; null if unknown.
Json performance_of(Store& store, const Json& debrief);

}  // namespace davit::debrief
