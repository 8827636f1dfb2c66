#include "differences.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace davit::store {
namespace {

constexpr std::size_t max_order = 3;
constexpr std::array powers_of_ten{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

std::uint64_t zigzag(std::uint64_t n) { return (n << 1) ^ (0 - (n >> 63)); }
std::uint64_t unzigzag(std::uint64_t n) { return (n >> 1) ^ (0 - (n & 1)); }

// A negative number is the complement of its size, so that -0.0 survives.
std::uint64_t whole_of(std::uint64_t word, double scale) {
  const double size = std::abs(std::bit_cast<double>(word)) * scale;
  const auto whole = static_cast<std::int64_t>(size < 1e15 ? std::floor(size + 0.5) : 0);
  return static_cast<std::uint64_t>(whole) ^ (0 - (word >> 63));
}

std::uint64_t decimal_of(std::uint64_t whole, double scale) {
  const auto size = static_cast<std::int64_t>(whole ^ (0 - (whole >> 63)));
  return std::bit_cast<std::uint64_t>(static_cast<double>(size) / scale) | (whole >> 63 << 63);
}

/// Makes whole numbers of a column whose every value has a few decimal places.
std::uint8_t clear_decimals(Column column) {
  for (std::size_t places = 0; places < powers_of_ten.size(); ++places) {
    const double scale = powers_of_ten[places];
    const auto survives = [scale](std::uint64_t word) {
      return decimal_of(whole_of(word, scale), scale) == word;
    };
    if (!survives(column.back()) || !std::ranges::all_of(column, survives)) continue;
    for (std::uint64_t& word : column) word = whole_of(word, scale);
    return places + 1;
  }
  return 0;
}

/// The order whose differences are smallest in a sample, and their mean size in bits.
std::pair<std::size_t, std::size_t> best_order(Column column) {
  if (column.size() <= 2 * max_order) return {1, 0};
  std::array<std::size_t, max_order> bits{};
  std::size_t samples = 0;
  for (std::size_t i = max_order; i < column.size(); i += 3 + column.size() / 24, ++samples) {
    const std::uint64_t a = column[i] - column[i - 1];
    const std::uint64_t b = column[i - 1] - column[i - 2];
    const std::uint64_t c = column[i - 2] - column[i - 3];
    bits[0] += std::bit_width(zigzag(a));
    bits[1] += std::bit_width(zigzag(a - b));
    bits[2] += std::bit_width(zigzag(a - 2 * b + c));
  }
  const auto* least = std::ranges::min_element(bits);
  return {least - bits.begin() + 1, *least / samples};
}

}  // namespace

bool Reduction::suits(std::size_t rows) const {
  return order <= std::min(max_order, rows) && decimals <= powers_of_ten.size() && shift < 64 &&
         noisy_bytes <= bytes && bytes <= 8;
}

Reduction reduce(Column column) {
  std::uint64_t changed = 0;
  for (const std::uint64_t word : column) changed |= word ^ column.front();
  if (changed == 0) return {};

  Reduction reduction{.decimals = clear_decimals(column)};
  if (reduction.decimals == 0) reduction.shift = std::countr_zero(changed | column.front());
  if (reduction.shift > 0) {
    for (std::uint64_t& word : column) word >>= reduction.shift;
  }
  const auto [order, mean_bits] = best_order(column);
  for (std::size_t pass = 1; pass <= order; ++pass) {
    for (std::size_t i = column.size() - 1; i >= pass; --i) column[i] -= column[i - 1];
  }
  std::uint64_t used = 0;
  for (std::uint64_t& word : column.subspan(order)) used |= word = zigzag(word);
  reduction.order = order;
  reduction.bytes = (std::bit_width(used) + 7) / 8;
  reduction.noisy_bytes = std::min<std::size_t>(mean_bits / 8, reduction.bytes);
  return reduction;
}

void restore(Column column, Reduction reduction) {
  if (reduction.order == 0) {
    std::ranges::fill(column, std::uint64_t{column.front()});
    return;
  }
  for (std::uint64_t& word : column.subspan(reduction.order)) word = unzigzag(word);
  for (std::size_t pass = reduction.order; pass >= 1; --pass) {
    const Column rest = column.subspan(pass - 1);
    std::partial_sum(rest.begin(), rest.end(), rest.begin());
  }
  if (reduction.decimals > 0) {
    for (std::uint64_t& word : column)
      word = decimal_of(word, powers_of_ten[reduction.decimals - 1]);
  } else if (reduction.shift > 0) {
    for (std::uint64_t& word : column) word <<= reduction.shift;
  }
}

}  // namespace davit::store
