#pragma once

#include "parts.hpp"

namespace davit::debrief {

/// Takes other trainees out of a debrief: whose it was before a reassignment, and any id or name
/// from the class list that someone typed in a note, a reason or a bookmark. The audit trail keeps
/// them.
void hide_classmates(Store& store, Json& debrief);

/// An exercise's id, which may have been made from that of a trainee whom it no longer belongs to.
std::string without_former_trainees(Store& store, const std::string& exercise);

}  // namespace davit::debrief
