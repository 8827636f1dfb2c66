#pragma once

#include <functional>
#include <string>
#include <vector>

#include "davit/store/callings.hpp"
#include "davit/store/retention.hpp"

/// The steps of erasing a trainee. They find tables by their columns `exercise` and `trainee`, so
/// that a table added later is not forgotten.
namespace davit::store {

constexpr const char* erased = "[erased]";

/// The exercises that were once a trainee's, and are now someone else's.
std::vector<std::string> former_exercises(Store& store, std::string_view trainee);

/// Deletes a trainee, their exercises and all that follows from those. Returns the cohorts that
/// have lost a run.
std::vector<CohortId> delete_trainee(Write& write, std::string_view trainee,
                                     const Callings& callings);

/// In rows only; its recordings still name it as before.
void rename_exercise(Write& write, std::string_view from, std::string_view to);

/// Takes them out of remarks, reasons and messages about others.
void redact_texts(Write& write, const Callings& callings);

/// Passes the signed debriefs that may name them through `redact`, and returns how many changed.
std::int64_t redact_signed(Write& write,
                           const std::function<std::string(const std::string& json)>& redact);

}  // namespace davit::store
