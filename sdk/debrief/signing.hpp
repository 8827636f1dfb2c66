#pragma once

#include "parts.hpp"

namespace davit::debrief {

/// The part of a debrief that a signature vouches for.
Json numbers_in(const Json& debrief);

/// The latest sign-off that stands, with what was signed and how `numbers` differ from it. Null if
/// there is none.
Json sign_off_of(Store& store, const pipeline::Decisions& decisions, const Json& numbers);

}  // namespace davit::debrief
