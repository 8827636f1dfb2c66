#pragma once

#include "davit/engagement/training.hpp"
#include "examples.hpp"

namespace davit::engagement {

/// What movement features, or a longer vote, must add to the score to be kept.
constexpr double least_gain = 0.005;

/// The best of the grid, and how it did on the folds.
struct Choice {
  Setting setting;
  int smoothing = 1;
  /// The share of frames that it got right, with those of state 0 weighted.
  double score = 0;
  double accuracy = 0;
};

/// Searches by successive halving: every setting is tried on a thinned copy of each fold, and
/// ever fewer on ever more frames. `rows` are the examples' standardised features.
Choice search(const Examples& examples, const std::vector<Features>& rows,
              const std::vector<Split>& folds, const Training& training);

}  // namespace davit::engagement
