#pragma once

#include <functional>

#include "destination.hpp"

namespace davit::capture {

/// Delivers the spools that dead runs left for a hub, for as long as `goes_on`, and deletes them.
/// Returns how many are still undelivered, not counting those in other hands.
int deliver_spools(const Destination& destination, const std::function<bool()>& goes_on);

}  // namespace davit::capture
