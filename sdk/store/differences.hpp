#pragma once

#include <cstdint>
#include <span>

/// A column of words, most of them doubles, as small whole numbers.
namespace davit::store {

using Column = std::span<std::uint64_t>;

/// What each word is expected to be, from those before it.
enum class Forecast : std::uint8_t {
  /// Every word is the first.
  constant,
  level,
  line,
  parabola,
  /// The last, and the mean of the last 16 steps. It suits steady motion with noise.
  drift
};

/// How a column was reduced.
struct Reduction {
  Forecast forecast;
  /// If not 0, the words were decimals with one place fewer than this, and are now whole numbers.
  std::uint8_t decimals;
  /// Low bits that were zero in every word, as in a double made from a float.
  std::uint8_t shift;

  bool is_sound() const;
};

/// Both work in place, on a column that is not empty. Once reduced, every word but the first is
/// the forecast's miss, with its sign in the lowest bit.
Reduction reduce(Column column);
void restore(Column column, Reduction reduction);

}  // namespace davit::store
