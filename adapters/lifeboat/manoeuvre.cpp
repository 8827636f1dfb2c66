#include "manoeuvre.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace davit::lifeboat {
namespace {

constexpr double far = std::numeric_limits<double>::infinity();

struct Sample {
  double t;
  bool known;
  double gap_m = far;
  double speed_mps = far;
  /// The least that the gap could be. In a hole, that is how near the boat could have got.
  double least_gap_m = 0;
};

using Samples = std::span<const Sample>;

void bound_gaps_in_holes(std::vector<Sample>& samples) {
  // About 10 kn: well above what a lifeboat makes.
  double top_speed_mps = 5;
  for (const Sample& s : samples) {
    if (s.speed_mps < far) top_speed_mps = std::max(top_speed_mps, s.speed_mps);
  }
  const auto sweep = [&](auto first, const auto& last) {
    for (double bound_m = 0; first != last; ++first) {
      bound_m = first->known ? first->gap_m : bound_m - top_speed_mps * step_s;
      first->least_gap_m = std::max(first->least_gap_m, bound_m);
    }
  };
  sweep(samples.begin(), samples.end());
  sweep(samples.rbegin(), samples.rend());
}

std::vector<Sample> sample(const Encounter& encounter, Span span) {
  std::vector<Sample> samples;
  span.to_s = std::min(span.to_s, encounter.exercise().scene.recovered_s(encounter.other()));
  for (const double t : grid(span)) {
    samples.push_back(encounter.known(t)
                          ? Sample{t, true, encounter.gap_m(t), encounter.speed_mps(t)}
                          : Sample{t, false});
  }
  bound_gaps_in_holes(samples);
  return samples;
}

std::vector<Samples> find_attempts(Samples samples, double begins_m, double ends_m) {
  std::vector<Samples> attempts;
  for (auto next = samples.begin(); next != samples.end();) {
    const auto first =
        std::find_if(next, samples.end(), [&](const Sample& s) { return s.gap_m < begins_m; });
    next = std::find_if(first, samples.end(),
                        [&](const Sample& s) { return s.known && s.gap_m > ends_m; });
    if (first != next) attempts.emplace_back(first, next);
  }
  return attempts;
}

double seconds(Samples stretch) { return stretch.empty() ? -1 : stretch.back().t - stretch[0].t; }

/// The stretches that are slow throughout, and in the zone but for short excursions.
template <class InZone, class Slow>
std::vector<Samples> find_holds(Samples samples, double excursion_s, InZone in_zone, Slow slow) {
  std::vector<Samples> holds;
  bool unbroken = false;
  for (const Sample& s : samples) {
    unbroken = unbroken && slow(s);
    if (!slow(s) || !in_zone(s)) continue;
    const double away_s = unbroken ? s.t - holds.back().back().t - step_s : far;
    if (away_s < std::max(excursion_s - step_s / 2, step_s / 2)) {
      holds.back() = {holds.back().data(), &s + 1};
    } else {
      holds.emplace_back(&s, 1);
    }
    unbroken = true;
  }
  return holds;
}

struct Attempt {
  int number;
  Samples samples;
  Samples hold;
};

const Sample& closest(Samples samples) {
  return *std::ranges::min_element(samples, {}, &Sample::gap_m);
}

/// The first attempt whose hold is long enough, else that with the longest, else the closest.
Attempt choose(const std::vector<Attempt>& attempts, const Limit& hold) {
  const auto complete = std::ranges::find_if(
      attempts, [&](const Attempt& a) { return hold.allows(seconds(a.hold)); });
  if (complete != attempts.end()) return *complete;
  return std::ranges::max(attempts, {}, [](const Attempt& a) {
    return std::pair(std::lround(seconds(a.hold) / step_s), -closest(a.samples).gap_m);
  });
}

/// Gives every doubt to the boat, and finds the first hold that might then be long enough.
Samples possible_hold(Samples samples, const Encounter& encounter, const Rule& rule,
                      const Limit& zone) {
  const std::vector<Samples> holds = find_holds(
      samples, encounter.exercise().method.excursion_s,
      [&](const Sample& s) {
        const double doubt_m = encounter.gap_doubt_m(s.t);
        return zone.allows(s.least_gap_m - (doubt_m > zone.value ? doubt_m : 0));
      },
      [&](const Sample& s) {
        return !s.known || rule.stop_speed.allows(s.speed_mps - encounter.speed_doubt_mps());
      });
  const auto found =
      std::ranges::find_if(holds, [&](Samples hold) { return rule.hold.allows(seconds(hold)); });
  return found == holds.end() ? Samples() : *found;
}

}  // namespace

std::optional<Manoeuvre> trace(const Encounter& encounter, const Rule& rule, Span span) {
  const std::vector<Sample> samples = sample(encounter, span);
  if (std::ranges::none_of(samples, &Sample::known)) return std::nullopt;
  const Method& method = encounter.exercise().method;
  const double length_m = encounter.exercise().boat.length_m;
  const Limit zone = rule.gap.for_boat(length_m);
  const auto in_zone = [&](const Sample& s) { return zone.allows(s.gap_m); };
  const auto slow = [&](const Sample& s) { return rule.stop_speed.allows(s.speed_mps); };

  std::vector<Attempt> attempts;
  for (const Samples own :
       find_attempts(samples, zone.value + method.attempt_begins_lengths * length_m,
                     zone.value + method.attempt_ends_lengths * length_m)) {
    const std::vector<Samples> holds = find_holds(own, method.excursion_s, in_zone, slow);
    attempts.push_back({static_cast<int>(attempts.size()) + 1, own,
                        holds.empty() ? Samples() : std::ranges::max(holds, {}, &Samples::size)});
  }
  const Attempt judged = attempts.empty() ? Attempt{0, samples, {}} : choose(attempts, rule.hold);

  const Samples best = judged.hold.empty() ? judged.samples : judged.hold;
  const Sample& nearest = closest(best);
  // Speed counts in the zone. A boat that stopped short of it has failed on the gap, not here.
  const auto counted_speed = [&](const Sample& s) {
    return in_zone(s) || !in_zone(nearest) ? s.speed_mps : far;
  };
  const Sample& slowest =
      attempts.empty() ? nearest : *std::ranges::min_element(best, {}, counted_speed);
  Manoeuvre found{.attempts_made = static_cast<int>(attempts.size()),
                  .judged_attempt = judged.number,
                  .judged_attempt_s = judged.samples.front().t,
                  .completed = rule.hold.allows(seconds(judged.hold)),
                  .gap_m = {nearest.gap_m, nearest.t},
                  .speed_mps = {slowest.speed_mps, slowest.t},
                  .coarse = encounter.gap_doubt_m(nearest.t) > zone.value};
  if (!judged.hold.empty()) found.hold = Span{judged.hold.front().t, judged.hold.back().t};

  const Samples possible = possible_hold(samples, encounter, rule, zone);
  if (!possible.empty() && (!found.completed || possible.back().t < found.judged_attempt_s)) {
    const auto begun = std::ranges::count_if(
        attempts, [&](const Attempt& a) { return a.samples.front().t <= possible.front().t; });
    found.hidden_in_attempt = std::max(1, static_cast<int>(begun));
  }
  return found;
}

}  // namespace davit::lifeboat
