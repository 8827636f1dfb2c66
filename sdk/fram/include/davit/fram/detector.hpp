#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "davit/fram/profile.hpp"

namespace davit::fram {

enum class Verdict { too_few, normal, watch, flag };
enum class Channel { structure, count, silence, order, length };

const char* name_of(Verdict verdict);
const char* name_of(Channel channel);

struct Judgement {
  Verdict verdict = Verdict::too_few;
  /// In robust standard deviations, on the channel where the run stands out most.
  std::optional<double> score;
  /// The rest is given for `watch` and `flag` only.
  std::optional<Channel> channel;
  std::optional<Coupling> coupling;
  /// Absent if the run was unusual throughout.
  std::optional<double> onset_s;
  std::string explanation;
};

struct Norms;

/// Finds unusual runs by comparing each with its cohort's medians, which a few odd runs cannot
/// drag. Setting it up takes time linear in the cohort, and judging does not depend on its size.
class Detector {
 public:
  static constexpr std::size_t min_runs = 8;

  /// `cohort` must outlive it, and its embeddings must be of one size.
  explicit Detector(std::span<const Profile> cohort);
  ~Detector();

  Judgement judge(std::size_t run, const Timeline& timeline) const;

 private:
  std::span<const Profile> cohort_;
  std::unique_ptr<const Norms> norms_;
};

}  // namespace davit::fram
