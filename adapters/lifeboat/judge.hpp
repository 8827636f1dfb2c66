#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assignments.hpp"
#include "davit/plugin.h"

namespace davit::lifeboat {

struct Measure {
  const char* name;
  Limit limit;
  davit_verdict verdict;
  std::optional<double> value;
  std::optional<double> t;
  /// In an instructor's words, with knots for speeds.
  std::string note;
};

struct Result {
  davit_verdict verdict;
  std::string reason;
  std::vector<Measure> measures;
};

/// Applies an assignment's rule, which it must have.
Result judge(const Exercise& exercise, const Assignment& assignment);

}  // namespace davit::lifeboat
