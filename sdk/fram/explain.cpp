#include "explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace davit::fram {
namespace {

struct Account {
  std::string words;
  std::optional<double> onset_s;
};

/// Twice the log-likelihood ratio that a change point needs. Chance alone seldom gives 12.
constexpr double convincing = 12;

std::string clock(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::string times(double count) {
  return count == 1 ? "once" : count == 0 ? "never" : fmt::format("{:.0f} times", count);
}

/// When a Poisson rate left `usual_rate`, if it changed at all.
std::optional<double> rate_change(const std::vector<double>& events, double length_s,
                                  double usual_rate) {
  const auto fit = [](double n, double seconds) { return n > 0 ? n * std::log(n / seconds) : 0; };
  const auto oddness = [&](double n, double seconds) {
    return std::abs(std::sqrt(n / seconds) - std::sqrt(usual_rate));
  };
  const auto total = static_cast<double>(events.size());
  double best = convincing;
  std::optional<double> onset_s;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const double at = events[i];
    if (at <= 0 || at >= length_s) continue;
    // The event at the split may belong to either side.
    for (const double n : {double(i), double(i + 1)}) {
      const double gain = 2 * (fit(n, at) + fit(total - n, length_s - at) - fit(total, length_s));
      if (gain <= best) continue;
      best = gain;
      onset_s = oddness(total - n, length_s - at) > oddness(n, at) ? at : 0;
    }
  }
  return onset_s;
}

/// When the mean of −ln P stepped up, if it changed at all.
std::optional<double> surprise_change(const Norms& norms, std::size_t run,
                                      const Timeline& timeline) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < timeline.coupling.size(); ++i) {
    steps.push_back(norms.surprise(run, timeline.coupling[i - 1], timeline.coupling[i]));
  }
  const auto n = static_cast<double>(steps.size());
  const double mean = std::accumulate(steps.begin(), steps.end(), 0.0) / std::max(n, 1.0);
  double variance = 1e-9;
  for (const double step : steps) variance += (step - mean) * (step - mean) / n;

  double best = convincing;
  std::optional<double> onset_s;
  double excess = 0;
  for (std::size_t k = 1; k < steps.size(); ++k) {
    excess += steps[k - 1] - mean;
    const double gain = excess * excess * n / (double(k) * (n - double(k))) / variance;
    if (gain <= best) continue;
    best = gain;
    onset_s = excess < 0 ? timeline.t[k + 1] : 0;
  }
  return onset_s;
}

Account count_account(const Norms& norms, std::size_t run, const Timeline& timeline,
                      std::size_t coupling) {
  const CouplingNorm& norm = norms.couplings[coupling];
  const Usage use = norms.usage(run, coupling);
  std::vector<double> events;
  for (std::size_t i = 0; i < timeline.t.size(); ++i) {
    if (norms.places[run].at(timeline.coupling[i]) == coupling) events.push_back(timeline.t[i]);
  }
  return {fmt::format("{}: {}, where the usual is {}", use.label, times(use.count),
                      times(std::round(norm.median_count))),
          rate_change(events, norms.runs[run].length_s, norm.median_count / norms.median_length_s)};
}

Account silence_account(const Norms& norms, std::size_t run, std::size_t coupling) {
  const Usage use = norms.usage(run, coupling);
  return {
      fmt::format("{}: not at all from {} to {}, where the longest pause is usually {}", use.label,
                  clock(use.silence_from_s), clock(use.silence_from_s + use.silence_s),
                  clock(norms.couplings[coupling].median_silence_s)),
      use.count > 0 ? std::optional(use.silence_from_s) : std::nullopt};
}

Account account_of(const Norms& norms, std::size_t run, const Timeline& timeline,
                   const Deviation& deviation) {
  if (deviation.channel == Channel::silence) {
    return silence_account(norms, run, deviation.coupling.value());
  }
  if (deviation.coupling) return count_account(norms, run, timeline, *deviation.coupling);
  if (deviation.channel == Channel::order) {
    return {"activities came in an unusual order", surprise_change(norms, run, timeline)};
  }
  if (deviation.channel == Channel::length) {
    const double length_s = norms.runs[run].length_s;
    return {fmt::format("the run ended at {}, where the usual is {}", clock(length_s),
                        clock(norms.median_length_s)),
            length_s > 0 ? std::optional(std::min(length_s, norms.median_length_s)) : std::nullopt};
  }
  return {"the balance among the run's activities was unusual", {}};
}

}  // namespace

void explain(const Norms& norms, std::size_t run, const Timeline& timeline,
             const std::vector<Deviation>& deviations, double notable, Judgement& judgement) {
  Deviation worst = std::ranges::max(deviations, {}, &Deviation::score);
  judgement.channel = worst.channel;
  const auto on = [&](Channel channel) { return deviations[static_cast<std::size_t>(channel)]; };
  // Structure names no coupling, but it is made of counts: the oddest of them speaks for it.
  if (worst.channel == Channel::structure) worst.coupling = on(Channel::count).coupling;
  if (worst.coupling) judgement.coupling = norms.couplings[*worst.coupling].example->coupling;

  Account account = account_of(norms, run, timeline, worst);
  // A short run or a long silence also bends the counts, and dates the change better than they do.
  for (const Channel channel : {Channel::length, Channel::silence}) {
    if (channel == worst.channel) break;
    if (on(channel).score <= notable) continue;
    const Account dated = account_of(norms, run, timeline, on(channel));
    if (!dated.onset_s) continue;
    account = {fmt::format("{}; {}", account.words, dated.words), dated.onset_s};
    break;
  }
  judgement.explanation = account.words;
  judgement.onset_s = account.onset_s;
}

}  // namespace davit::fram
