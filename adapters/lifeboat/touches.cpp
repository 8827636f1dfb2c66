#include "touches.hpp"

#include <algorithm>

namespace davit::lifeboat {
namespace {

/// With more doubt about the gap than this, overlapping shapes do not prove a touch.
constexpr double provable_m = 1;

/// The window ends at the last real fix that was still clear. A line drawn to the next fix would
/// average in the stop that the collision caused, and make a ramming look gentle at a low rate.
std::optional<double> closing_mps(const Encounter& encounter, double t) {
  const Exercise& exercise = encounter.exercise();
  const telemetry::Track& track = exercise.boat.track;
  double clear_s = track.is_fixed() ? t : track.fix_before(t);
  while (encounter.touching(clear_s)) {
    const double earlier_s = track.is_fixed() ? clear_s - step_s : track.fix_before(clear_s - 1e-6);
    // They have lain against each other all along.
    if (earlier_s == clear_s || t - clear_s > exercise.method.hole_s) return 0;
    clear_s = earlier_s;
  }
  const double window_s = exercise.method.contact_window_s;
  if (!encounter.known(t) || !encounter.known(clear_s - window_s)) return std::nullopt;
  return std::max(0.0, (encounter.gap_m(clear_s - window_s) - encounter.gap_m(clear_s)) / window_s);
}

void add_reported(const Exercise& exercise, const Entity& entity, Span span,
                  std::vector<Touch>& touches) {
  std::optional<Encounter> encounter;
  for (const fb::Contact* contact : exercise.scene.all<fb::Contact>()) {
    const double t = *contact->t();
    if (wire::text(contact->id()) != entity.id || t < span.from_s || t >= span.to_s) continue;
    std::optional<double> speed = contact->closing_mps();
    if (!speed && !entity.track.empty()) {
      if (!encounter) encounter.emplace(exercise, entity);
      speed = closing_mps(*encounter, t);
    }
    touches.push_back({t, &entity, speed, true});
  }
}

void add_seen(const Encounter& encounter, Span span, std::vector<Touch>& touches) {
  const auto touching = [&](double t) {
    return t >= 0 && encounter.known(t) && encounter.touching(t);
  };
  const std::vector<double> times = grid(span);
  bool was_touching = !times.empty() && touching(times.front() - step_s);
  for (const double t : times) {
    const bool is_touching = t < span.to_s && touching(t);
    if (is_touching && !was_touching) {
      touches.push_back({t, &encounter.other(), closing_mps(encounter, t),
                         encounter.gap_doubt_m(t) <= provable_m});
    }
    was_touching = is_touching;
  }
}

}  // namespace

std::vector<Touch> find_touches(const Exercise& exercise, const Entity* target, Span span) {
  const bool reported = !exercise.scene.all<fb::Contact>().empty();
  std::vector<Touch> touches;
  for (const Entity& entity : exercise.scene.entities) {
    if (&entity == &exercise.boat || (&entity != target && entity.role != fb::Role::person))
      continue;
    const Span afloat{span.from_s, std::min(span.to_s, exercise.scene.recovered_s(entity))};
    if (reported) {
      add_reported(exercise, entity, afloat, touches);
    } else if (!entity.track.empty()) {
      add_seen(Encounter(exercise, entity), afloat, touches);
    }
  }
  std::ranges::stable_sort(touches, {}, &Touch::t);
  return touches;
}

}  // namespace davit::lifeboat
