#pragma once

#include <string>
#include <string_view>

#include "davit/store/store.hpp"

/// Answers to a name that is mistyped, or unfit.
namespace davit::store {

/// Throws unless `name` is fit to be an id. `what` begins the message.
void require_name(std::string_view what, std::string_view name);

enum class Named { exercise, trainee, scenario, station };

/// `there is no trainee "T-01"; did you mean T-001?`
std::string not_found(Store& store, Named what, std::string_view typed);

}  // namespace davit::store
