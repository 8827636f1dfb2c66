#pragma once

#include "assignments.hpp"
#include "davit/telemetry/chart.hpp"

namespace davit::lifeboat {

/// Adds the gap and the speed as the rubric measures them, to each task's target in turn.
void chart_tasks(const Exercise& exercise, const std::vector<Assignment>& assignments,
                 telemetry::Chart& chart);

}  // namespace davit::lifeboat
