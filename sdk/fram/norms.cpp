#include "norms.hpp"

#include <algorithm>
#include <cmath>

namespace davit::fram {
namespace {

/// Makes a median absolute deviation comparable with a standard deviation.
constexpr double mad_to_sigma = 1.4826;

// Floors on σ: in a very uniform cohort, a trifle must not look large.
constexpr double structure_floor = 0.01;
constexpr double root_count_floor = 0.25;
constexpr double log_count_floor = 0.12;
constexpr double root_silence_floor = 1.5;
constexpr double log_silence_floor = 0.25;
constexpr double order_floor = 0.05;
constexpr double log_length_floor = 0.12;

constexpr double common_count = 5;
constexpr double root_silence_weight = 0.85;
constexpr double transition_prior = 0.5;

// Anscombe's transform shows a few more or fewer; the logarithm shows half or double.
double root_count(double count) { return std::sqrt(count + 3.0 / 8); }
double log_count(double count) { return std::log(count + 3); }
double root_silence(double seconds) { return std::sqrt(seconds); }
double log_silence(double seconds) { return std::log1p(seconds); }
double length_of(const Profile& run) { return std::max(run.length_s, 1.0); }
double log_of(double x) { return std::log(x); }
double itself(double x) { return x; }

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle
                                : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

Spread spread(std::vector<double> values, double (*transform)(double), double floor) {
  for (double& value : values) value = transform(value);
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  return {middle, std::max(mad_to_sigma * median(std::move(values)), floor)};
}

template <class Value>
std::vector<double> for_each_run(std::size_t runs, Value value) {
  std::vector<double> values(runs);
  for (std::size_t run = 0; run < runs; ++run) values[run] = value(run);
  return values;
}

}  // namespace

Norms::Norms(std::span<const Profile> cohort) : runs(cohort) {
  const auto lengths = for_each_run(runs.size(), [&](auto run) { return length_of(runs[run]); });
  median_length_s = median(lengths);
  log_length = spread(lengths, log_of, log_length_floor);
  index_couplings();
  fit_structure();
  fit_couplings();
  fit_order();
}

void Norms::index_couplings() {
  // Numbered in their own order, so that ties fall the same way whatever order runs come in.
  std::map<Coupling, std::size_t> index;
  for (const Profile& run : runs) {
    for (const Usage& usage : run.couplings) index.try_emplace(usage.coupling);
  }
  for (auto& [coupling, place] : index) {
    place = couplings.size();
    couplings.emplace_back();
  }
  for (const Profile& run : runs) {
    std::vector<std::size_t>& own = places.emplace_back();
    own.reserve(run.couplings.size());
    for (const Usage& usage : run.couplings) {
      own.push_back(index.at(usage.coupling));
      couplings[own.back()].example = &usage;
    }
  }
}

void Norms::fit_structure() {
  centre.resize(runs.front().embedding.size());
  for (std::size_t d = 0; d < centre.size(); ++d) {
    centre[d] = median(for_each_run(runs.size(), [&](auto run) { return runs[run].embedding[d]; }));
  }
  const double typical = median(
      for_each_run(runs.size(), [&](auto run) { return distance(runs[run].embedding, centre); }));
  structure_scale = std::max(mad_to_sigma * typical, structure_floor);
}

void Norms::fit_couplings() {
  std::vector<std::vector<std::pair<std::size_t, const Usage*>>> uses(couplings.size());
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (std::size_t i = 0; i < places[run].size(); ++i) {
      uses[places[run][i]].emplace_back(run, &runs[run].couplings[i]);
    }
  }
  for (std::size_t c = 0; c < couplings.size(); ++c) {
    CouplingNorm& norm = couplings[c];
    std::vector<double> counts(runs.size());
    auto silences = for_each_run(runs.size(), [&](auto run) { return runs[run].length_s; });
    for (const auto& [run, use] : uses[c]) {
      counts[run] = use->count;
      silences[run] = use->silence_s;
    }
    norm.median_count = median(counts);
    norm.common = norm.median_count >= common_count;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      counts[run] = scaled_count(run, norm, counts[run]);
    }
    norm.root_count = spread(counts, root_count, root_count_floor);
    norm.log_count = spread(counts, log_count, log_count_floor);
    if (!norm.common) continue;
    norm.median_silence_s = median(silences);
    norm.root_silence = spread(silences, root_silence, root_silence_floor);
    norm.log_silence = spread(silences, log_silence, log_silence_floor);
  }
}

void Norms::fit_order() {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<double>> counts;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const auto& [previous, next, count] : runs[run].transitions) {
      counts[{places[run][previous], places[run][next]}].push_back(count);
    }
  }
  row_totals.resize(couplings.size());
  for (auto& [pair, values] : counts) {
    if (2 * values.size() < runs.size()) continue;
    values.resize(runs.size());
    row_totals[pair.first] += median_transitions[pair] = median(std::move(values));
  }
  std::vector<double> surprises;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (const auto mean = mean_surprise(run)) surprises.push_back(*mean);
  }
  order = spread(surprises, itself, order_floor);
}

double Norms::scaled_count(std::size_t run, const CouplingNorm& norm, double count) const {
  return norm.common ? count * median_length_s / length_of(runs[run]) : count;
}

double Norms::surprise(std::size_t run, std::size_t previous, std::size_t next) const {
  const std::size_t row = places[run].at(previous);
  const auto found = median_transitions.find({row, places[run].at(next)});
  const double count = found == median_transitions.end() ? 0 : found->second;
  return -std::log((count + transition_prior) /
                   (row_totals[row] + transition_prior * static_cast<double>(couplings.size())));
}

std::optional<double> Norms::mean_surprise(std::size_t run) const {
  double sum = 0;
  double steps = 0;
  for (const auto& [previous, next, count] : runs[run].transitions) {
    sum += count * surprise(run, previous, next);
    steps += count;
  }
  return steps > 0 ? std::optional(sum / steps) : std::nullopt;
}

Usage Norms::usage(std::size_t run, std::size_t coupling) const {
  const auto own = std::ranges::find(places[run], coupling);
  if (own != places[run].end()) return runs[run].couplings[own - places[run].begin()];
  const Usage& example = *couplings[coupling].example;
  return {example.coupling, example.label, 0, runs[run].length_s, 0};
}

std::vector<Deviation> Norms::deviations(std::size_t run) const {
  Deviation count{Channel::count, 0, {}};
  Deviation silence{Channel::silence, 0, {}};
  for (std::size_t c = 0; c < couplings.size(); ++c) {
    const auto raise = [c](Deviation& worst, double score) {
      if (score > worst.score) worst = {worst.channel, score, c};
    };
    const CouplingNorm& norm = couplings[c];
    const Usage use = usage(run, c);
    const double scaled = scaled_count(run, norm, use.count);
    raise(count, std::abs(norm.root_count.z(root_count(scaled))));
    raise(count, std::abs(norm.log_count.z(log_count(scaled))));
    if (!norm.common) continue;
    raise(silence, norm.log_silence.z(log_silence(use.silence_s)));
    raise(silence, root_silence_weight * norm.root_silence.z(root_silence(use.silence_s)));
  }
  return {{Channel::structure, distance(runs[run].embedding, centre) / structure_scale, {}},
          count,
          silence,
          {Channel::order, order.z(mean_surprise(run).value_or(order.median)), {}},
          {Channel::length, std::abs(log_length.z(std::log(length_of(runs[run])))), {}}};
}

}  // namespace davit::fram
