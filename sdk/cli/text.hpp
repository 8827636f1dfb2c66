#pragma once

#include <string>

#include "davit/debrief/views.hpp"

/// The views as text for people.
namespace davit::cli {

using debrief::Json;

std::string exercises_text(const Json& view);
std::string debrief_text(const Json& view);
std::string trainee_text(const Json& view);
std::string cohort_text(const Json& view);

/// Prints a view as JSON, or else as `text` words it.
void show(bool as_json, const Json& view, std::string (*text)(const Json&));

// Each of these gives "-" for null.
std::string words(const Json& value);
std::string decimals(const Json& number, int places);
/// "14:20", for 860 seconds.
std::string clock(const Json& seconds);
/// Never rounded to 0% or 100%, which the model does not claim.
std::string percent(const Json& probability);
std::string start_time(const Json& started);

/// "not attempted" for not_attempted; what needs attention is in capitals.
std::string verdict_words(const Json& verdict);
std::string warnings_text(const Json& view);

}  // namespace davit::cli
