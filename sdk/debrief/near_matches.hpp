#pragma once

#include <string>
#include <string_view>

#include "davit/store/queries.hpp"

namespace davit::debrief {

/// `there is no trainee "T-01"; did you mean T-001?`, from that field of the stored exercises.
std::string not_found(store::Store& store, std::string_view what, std::string_view typed,
                      std::string store::Exercise::* field);

}  // namespace davit::debrief
