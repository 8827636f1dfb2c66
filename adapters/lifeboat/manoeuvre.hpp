#pragma once

#include <optional>

#include "encounter.hpp"

namespace davit::lifeboat {

/// A value and its moment.
struct Reading {
  double value;
  double t;
};

/// What the boat did about one target during one task.
struct Manoeuvre {
  int attempts_made = 0;
  /// Counted from 1; 0 if the boat never came near.
  int judged_attempt = 0;
  double judged_attempt_s = 0;

  /// The judged attempt's longest hold, and whether it was long enough.
  std::optional<Span> hold;
  bool completed = false;

  /// The closest and the slowest: in the hold, or failing that in the judged attempt.
  Reading gap_m;
  Reading speed_mps;

  /// Set if a long enough hold, sooner than any that was seen, could lie in a hole or be masked by
  /// coarse positions. It is the earliest attempt that this could have been.
  std::optional<int> hidden_in_attempt;
  /// At its closest, the gap is less certain than the stop zone is wide.
  bool coarse = false;
};

/// Nothing if the two tracks share no data in the span.
std::optional<Manoeuvre> trace(const Encounter& encounter, const Rule& rule, Span span);

}  // namespace davit::lifeboat
