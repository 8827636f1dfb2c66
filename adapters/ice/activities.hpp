#pragma once

#include <string>
#include <vector>

#include "davit/fram/profile.hpp"
#include "davit/telemetry/scene.hpp"
#include "rules.hpp"

namespace davit::ice {

/// The activities that the simulator sent, with functions under the model's ids where it has them.
std::vector<fram::Activity> reported_activities(const telemetry::Scene& scene,
                                                const fram::Model& model);

/// Activities inferred from the ship's motion, in the pattern of the paper's Table 1.
std::vector<fram::Activity> derived_activities(const telemetry::Track& ship, double end_s,
                                               const Rules& rules);

/// Makes a derived run's explanations name only what was measured.
void label_as_derived(fram::Profile& profile);

}  // namespace davit::ice
