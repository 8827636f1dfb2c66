#pragma once

#include <string>

#include "encounter.hpp"

namespace davit::lifeboat {

/// Why the rubric cannot be applied to any task; empty if it can.
std::string boat_problem(const std::vector<const Entity*>& boats);

/// For each measure of each task, what the data lacks to settle it: the JSON of the "needs" report.
std::string needs_json(const Scene& scene, const Rubric& rubric);

}  // namespace davit::lifeboat
