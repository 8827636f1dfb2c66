#include "davit/fram/detector.hpp"

#include <algorithm>
#include <array>

#include "explain.hpp"

namespace davit::fram {

const char* name_of(Verdict verdict) {
  constexpr std::array names{"too_few", "normal", "watch", "flag"};
  return names.at(static_cast<std::size_t>(verdict));
}

const char* name_of(Channel channel) {
  constexpr std::array names{"structure", "count", "silence", "order", "length"};
  return names.at(static_cast<std::size_t>(channel));
}

Detector::Detector(std::span<const Profile> cohort) : cohort_(cohort) {
  if (cohort.size() >= min_runs) norms_ = std::make_unique<const Norms>(cohort);
}

Detector::~Detector() = default;

Judgement Detector::judge(std::size_t run, const Timeline& timeline) const {
  if (!norms_) return {};
  const std::vector<Deviation> deviations = norms_->deviations(run);
  const double score = std::ranges::max(deviations, {}, &Deviation::score).score;
  // A small cohort's spread is itself uncertain, so it takes more to stand out from it.
  const double allowance = 10 / static_cast<double>(cohort_.size());
  const double watch_above = 2.5 + allowance;
  const double flag_above = 3.5 + allowance;

  Judgement judgement{score > flag_above    ? Verdict::flag
                      : score > watch_above ? Verdict::watch
                                            : Verdict::normal,
                      score};
  if (judgement.verdict != Verdict::normal) {
    explain(*norms_, run, timeline, deviations, watch_above, judgement);
  }
  return judgement;
}

}  // namespace davit::fram
