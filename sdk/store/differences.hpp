#pragma once

#include <cstdint>
#include <span>

/// A column of words, most of them doubles, as small whole numbers.
namespace davit::store {

using Column = std::span<std::uint64_t>;

/// How a column was reduced.
struct Reduction {
  /// 0 if every word is the same. Otherwise differences were taken this many times, and that many
  /// words at the start are not differences.
  std::uint8_t order;
  /// If not 0, the words were decimals with one place fewer than this, and are now whole numbers.
  std::uint8_t decimals;
  /// Low bits that were zero in every word, as in a double made from a float.
  std::uint8_t shift;
  /// How many low bytes of a difference are noise, and how many bytes the largest needs.
  std::uint8_t noisy_bytes;
  std::uint8_t bytes;

  bool suits(std::size_t rows) const;
};

/// Both work in place, on a column that is not empty.
Reduction reduce(Column column);
void restore(Column column, Reduction reduction);

}  // namespace davit::store
