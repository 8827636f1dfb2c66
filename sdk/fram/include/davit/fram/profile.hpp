#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "davit/fram/deltacon.hpp"

namespace davit::fram {

/// How one run used one coupling.
struct Usage {
  Coupling coupling;
  /// How an explanation names it.
  std::string label;
  std::uint32_t count = 0;
  /// The longest time without it, counting from the run's start and to its end.
  double silence_s = 0;
  double silence_from_s = 0;
};

/// How often one coupling came straight after another. Both index `Profile::couplings`.
struct Transition {
  std::uint16_t previous;
  std::uint16_t next;
  std::uint32_t count;
};

/// All that a cohort needs to know of a run.
struct Profile {
  /// The time of the last activity.
  double length_s = 0;
  Embedding embedding;
  std::vector<Usage> couplings;
  std::vector<Transition> transitions;
};

/// A run's activities in order, needed only to say when it became unusual.
struct Timeline {
  std::vector<float> t;
  std::vector<std::uint16_t> coupling;
};

struct Summary {
  Profile profile;
  Timeline timeline;
};

/// Activities at one instant are put in a fixed order, so the order of a log's lines is no matter.
Summary summarise(const Model& model, std::vector<Activity> activities);

/// The names under which an adapter hands these to the anomaly scorer, and their stored form.
/// Decoding throws if the bytes, which must be aligned to 8, are not that form.
constexpr const char* profile_name = "fram.profile";
constexpr const char* timeline_name = "fram.timeline";
std::vector<std::uint8_t> encode(const Profile& profile);
std::vector<std::uint8_t> encode(const Timeline& timeline);
Profile decode_profile(std::span<const std::uint8_t> bytes);
Timeline decode_timeline(std::span<const std::uint8_t> bytes);

}  // namespace davit::fram
