#pragma once

#include <string>
#include <vector>

#include "davit/debrief/views.hpp"

/// The views as text for people.
namespace davit::cli {

using debrief::Json;
using Rows = std::vector<std::vector<std::string>>;

std::string exercises_text(const Json& view);
std::string debrief_text(const Json& view);
std::string trainee_text(const Json& view);
std::string class_text(const Json& view);
std::string cohort_text(const Json& view);
std::string check_text(const Json& view);
std::string status_text(const Json& view);
std::string station_text(const Json& view);
std::string scenarios_text(const Json& view);
std::string removed_text(const Json& view);
std::string audit_text(const Json& view);
/// The rows that one decision added.
std::string decided_text(const Json& view);
/// A debrief's sign-off and decisions.
std::string decisions_text(const Json& debrief);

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
/// An exercise's state, and whether it was aborted.
std::string state_words(const Json& exercise);
/// The id of a view's trainee, and their name if it is known.
std::string trainee_words(const Json& view);
/// From a debrief or a trainee's view.
std::string advice_text(const Json& view);

/// The probabilities that learning moved, and how well each model predicts.
std::string fit_text(const Json& view);
std::string validation_text(const Json& models);

/// A name such as "stop_speed_mps", split into words for people and the unit that it ends with.
struct Quantity {
  std::string label;
  std::string unit;

  explicit Quantity(const std::string& name);
  /// A value, with speeds in knots.
  std::string operator()(const Json& number) const;
};

}  // namespace davit::cli
