#pragma once

#include "norms.hpp"

namespace davit::fram {

/// Fills in why and from when a run stands out. `notable` is the score from which a channel
/// counts, so that one which can date the change may speak for one that cannot.
void explain(const Norms& norms, std::size_t run, const Timeline& timeline,
             const std::vector<Deviation>& deviations, double notable, Judgement& judgement);

}  // namespace davit::fram
