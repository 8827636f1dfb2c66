#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "davit/fram/detector.hpp"

/// What is usual in a cohort, and how far a run lies from it on each channel.
namespace davit::fram {

/// A cohort's median, and 1.4826 times its median absolute deviation or a floor if that is more.
struct Spread {
  double median = 0;
  double sigma = 1;

  double z(double x) const { return (x - median) / sigma; }
};

struct CouplingNorm {
  /// One run's use of it, for its name and label.
  const Usage* example;
  /// Its median count is at least 5.
  bool common = false;
  double median_count = 0;
  double median_silence_s = 0;
  Spread root_count;
  Spread log_count;
  Spread root_silence;
  Spread log_silence;
};

struct Deviation {
  Channel channel;
  double score;
  /// Indexes `Norms::couplings`.
  std::optional<std::size_t> coupling;
};

struct Norms {
  explicit Norms(std::span<const Profile> cohort);

  /// One for each channel, in the order of `Channel`.
  std::vector<Deviation> deviations(std::size_t run) const;

  /// A run's use of one of the cohort's couplings, which may be no use at all.
  Usage usage(std::size_t run, std::size_t coupling) const;

  /// −ln P(next | previous), for two of a run's own couplings.
  double surprise(std::size_t run, std::size_t previous, std::size_t next) const;

  std::span<const Profile> runs;
  std::vector<CouplingNorm> couplings;
  /// For each run, where each of its own couplings stands in `couplings`.
  std::vector<std::vector<std::size_t>> places;

  double median_length_s = 0;
  Spread log_length;
  Embedding centre;
  double structure_scale = 1;
  /// The medians that are not 0, and each row's sum of them.
  std::map<std::pair<std::size_t, std::size_t>, double> median_transitions;
  std::vector<double> row_totals;
  Spread order;

 private:
  void index_couplings();
  void fit_structure();
  void fit_couplings();
  void fit_order();
  double scaled_count(std::size_t run, const CouplingNorm& norm, double count) const;
  std::optional<double> mean_surprise(std::size_t run) const;
};

}  // namespace davit::fram
