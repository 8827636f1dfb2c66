#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "encounter.hpp"

namespace davit::lifeboat {

struct Touch {
  double t;
  const Entity* entity;
  std::optional<double> closing_mps;
  /// False if it rests on positions too coarse to be sure of it.
  bool certain;
};

/// The touches with the target or with any person that begin in `span`, its end excluded. They come
/// from contact messages if the exercise has any, else from the shapes. `target` may be null.
std::vector<Touch> find_touches(const Exercise& exercise, const Entity* target, Span span);

}  // namespace davit::lifeboat
