#include "onset.hpp"

#include <algorithm>
#include <numeric>

namespace davit::fram {
namespace {

/// Twice the log-likelihood ratio that one change needs, and what a second must add.
constexpr double convincing = 10;
constexpr double second_change = 8;
constexpr std::size_t bins = 120;

/// The bins from `first` up to `last`.
struct Window {
  std::size_t first;
  std::size_t last;
};

/// The window that `gain` says is most unlike the rest, if any convincingly is. It may run to the
/// end, but not from the start: that would be the same change seen from the other side.
template <class Gain>
std::optional<Window> likeliest(Gain gain) {
  double best = convincing;
  std::optional<Window> found;
  for (std::size_t first = 1; first < bins; ++first) {
    for (std::size_t last = first + 1; last <= bins; ++last) {
      const double value = gain(Window{first, last}) - (last < bins ? second_change : 0);
      if (value > best) std::tie(best, found) = std::pair(value, Window{first, last});
    }
  }
  if (!found) return found;
  // The median of the start's likelihood misses by less than its peak does.
  std::vector<double> weights(found->last);
  for (std::size_t first = 1; first < found->last; ++first) {
    weights[first] = weights[first - 1] + std::exp((gain(Window{first, found->last}) - best) / 2);
  }
  found->first = std::ranges::lower_bound(weights, weights.back() / 2) - weights.begin();
  return found;
}

/// Of a window and the rest, the one that is much the odder.
std::optional<Window> odder(Window window, double inside, double outside) {
  if (inside > 2 * outside) return window;
  return outside > 2 * inside ? std::optional(Window{0, window.first}) : std::nullopt;
}

}  // namespace

std::optional<Stretch> odd_rates(const Norms& norms, const Sample& sample,
                                 const std::vector<Step>& steps,
                                 const std::vector<std::uint32_t>& couplings) {
  // The bins would reach past the end of so short a run, and find that it had stopped.
  if (sample.part->length_s() < sample.length_s()) return std::nullopt;
  const double start_s = sample.part->start_s();
  const double bin_s = sample.length_s() / bins;
  // For each coupling, how many uses came before each bin.
  std::vector<std::array<std::size_t, bins + 1>> before(couplings.size());
  for (const auto& [t, coupling] : steps) {
    const std::size_t place = std::ranges::find(couplings, coupling) - couplings.begin();
    if (place < couplings.size())
      ++before[place][std::min(static_cast<std::size_t>((t - start_s) / bin_s) + 1, bins)];
  }
  for (auto& counts : before) std::partial_sum(counts.begin(), counts.end(), counts.begin());
  std::vector<double> logs(std::max(steps.size(), bins) + 1);
  for (std::size_t n = 1; n < logs.size(); ++n) logs[n] = std::log(static_cast<double>(n));
  const auto fit = [&](std::size_t n, std::size_t width) {
    return static_cast<double>(n) * (logs[n] - logs[width]);
  };

  const std::optional<Window> window = likeliest([&](Window w) {
    const std::size_t width = w.last - w.first;
    double gain = 0;
    for (const auto& counts : before) {
      const std::size_t n = counts[w.last] - counts[w.first];
      gain += 2 * (fit(n, width) + fit(counts[bins] - n, bins - width) - fit(counts[bins], bins));
    }
    // Couplings that fire together are not so many witnesses.
    return gain / std::sqrt(static_cast<double>(before.size()));
  });
  if (!window) return std::nullopt;

  const auto share = static_cast<double>(window->last - window->first) / bins;
  double inside = 0;
  double outside = 0;
  for (std::size_t i = 0; i < couplings.size(); ++i) {
    const double usual = std::sqrt(norms.couplings[couplings[i]].median_count * sample.length_s() /
                                   norms.median_length_s);
    const auto n = static_cast<double>(before[i][window->last] - before[i][window->first]);
    inside += std::pow(std::sqrt(n / share) - usual, 2);
    outside +=
        std::pow(std::sqrt((static_cast<double>(before[i][bins]) - n) / (1 - share)) - usual, 2);
  }
  const std::optional<Window> odd = odder(*window, inside, outside);
  if (!odd) return std::nullopt;
  return Stretch{start_s + bin_s * static_cast<double>(odd->first),
                 start_s + bin_s * static_cast<double>(odd->last)};
}

std::optional<Stretch> odd_order(const Norms& norms, const std::vector<Step>& steps) {
  if (steps.size() < 2) return std::nullopt;
  std::vector<double> sums(steps.size());
  double squares = 0;
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const double surprise = norms.surprise(steps[i - 1].coupling, steps[i].coupling);
    sums[i] = sums[i - 1] + surprise;
    squares += surprise * surprise;
  }
  const std::size_t last = steps.size() - 1;
  const auto count = static_cast<double>(last);
  const double mean = sums.back() / count;
  const double variance = squares / count - mean * mean + 1e-9;
  const auto step_at = [&](std::size_t bin) { return bin * last / bins; };
  const auto width = [&](Window w) {
    return static_cast<double>(step_at(w.last) - step_at(w.first));
  };
  const auto excess = [&](Window w) {
    return sums[step_at(w.last)] - sums[step_at(w.first)] - mean * width(w);
  };

  const std::optional<Window> window = likeliest([&](Window w) {
    return std::pow(excess(w), 2) * count / std::max(width(w) * (count - width(w)), 1.0) / variance;
  });
  if (!window) return std::nullopt;
  const Window odd = excess(*window) > 0 ? *window : Window{0, window->first};
  return Stretch{steps[step_at(odd.first)].t, steps[step_at(odd.last)].t};
}

}  // namespace davit::fram
