#pragma once

#include <string>
#include <vector>

#include "davit/wire/records.hpp"

namespace davit::telemetry {

/// Reduces a recorded exercise, in place, to what an adapter may rely on, and returns a warning
/// for each kind of thing that it had to leave out or mend. Afterwards:
///  - every message is of a known type, is on one of `topics`, and passes `wire::check`;
///  - what a rewind replaced is gone;
///  - every state is of a declared entity, and each entity's states rise strictly in time;
///  - all states have metres, or all have degrees;
///  - begin is first and end is last. A missing end is made up, as aborted.
std::vector<std::string> screen(wire::Records& exercise, const std::vector<std::string>& topics);

}  // namespace davit::telemetry
