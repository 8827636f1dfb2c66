#pragma once

#include <string>
#include <string_view>

#include "davit/store/store.hpp"

/// Answers to a mistyped name.
namespace davit::store {

enum class Named { exercise, trainee, scenario, station };

/// `there is no trainee "T-01"; did you mean T-001?`
std::string not_found(Store& store, Named what, std::string_view typed);

}  // namespace davit::store
