#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "encounter.hpp"

namespace davit::lifeboat {

/// A task as it was last set.
struct Assignment {
  /// As the rubric spells it, if it has a rule.
  std::string task;
  /// Null if the rubric has none.
  const Rule* rule;
  std::string_view target;
  Span span;
  /// The exercise was aborted during it.
  bool aborted;
  /// It had been set before, so an outcome from before its start no longer counts.
  bool repeated;
};

/// In order of time.
std::vector<Assignment> find_assignments(const Scene& scene, const Rubric& rubric);

/// Gives each `any_person` task the person whom the boat went for during it, whichever one the
/// simulator named.
void match_persons(const Exercise& exercise, std::vector<Assignment>& assignments);

}  // namespace davit::lifeboat
