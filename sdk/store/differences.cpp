#include "differences.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace davit::store {
namespace {

constexpr std::size_t drift_steps = 16;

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

/// For the word at `i`, which is not the first. Sums wrap round, which loses nothing.
template <Forecast forecast>
std::uint64_t expected(Column x, std::size_t i) {
  if (forecast == Forecast::drift && i > drift_steps) {
    return x[i - 1] + (static_cast<std::int64_t>(x[i - 1] - x[i - 1 - drift_steps]) >> 4);
  }
  if (forecast == Forecast::parabola && i >= 3) return 3 * (x[i - 1] - x[i - 2]) + x[i - 3];
  if ((forecast == Forecast::line || forecast == Forecast::parabola) && i >= 2)
    return 2 * x[i - 1] - x[i - 2];
  return x[i - 1];
}

struct Method {
  Forecast forecast;
  /// The size of its misses in a sample, in bits.
  std::size_t (*cost)(Column);
  void (*apply)(Column);
  void (*undo)(Column);
};

template <Forecast forecast>
constexpr Method method{forecast,
                        [](Column x) {
                          std::size_t bits = 0;
                          for (std::size_t i = x.size() - 1, step = 5 + x.size() / 96; i > 0;
                               i -= std::min(i, step)) {
                            bits += std::bit_width(zigzag(x[i] - expected<forecast>(x, i)));
                          }
                          return bits;
                        },
                        [](Column x) {
                          for (std::size_t i = x.size() - 1; i > 0; --i)
                            x[i] = zigzag(x[i] - expected<forecast>(x, i));
                        },
                        [](Column x) {
                          for (std::size_t i = 1; i < x.size(); ++i)
                            x[i] = unzigzag(x[i]) + expected<forecast>(x, i);
                        }};

constexpr std::array methods{method<Forecast::level>, method<Forecast::line>,
                             method<Forecast::parabola>, method<Forecast::drift>};

}  // namespace

bool Reduction::is_sound() const {
  return forecast <= Forecast::drift && decimals <= powers_of_ten.size() && shift < 64;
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
  std::array<std::size_t, methods.size()> costs{};
  std::ranges::transform(methods, costs.begin(), [&](const Method& m) { return m.cost(column); });
  const Method& best = methods[std::ranges::min_element(costs) - costs.begin()];
  best.apply(column);
  reduction.forecast = best.forecast;
  return reduction;
}

void restore(Column column, Reduction reduction) {
  if (reduction.forecast == Forecast::constant) {
    std::ranges::fill(column, std::uint64_t{column.front()});
    return;
  }
  std::ranges::find(methods, reduction.forecast, &Method::forecast)->undo(column);
  if (reduction.decimals > 0) {
    for (std::uint64_t& word : column)
      word = decimal_of(word, powers_of_ten[reduction.decimals - 1]);
  } else if (reduction.shift > 0) {
    for (std::uint64_t& word : column) word <<= reduction.shift;
  }
}

}  // namespace davit::store
