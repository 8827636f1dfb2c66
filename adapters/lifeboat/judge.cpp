#include "judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "angles.hpp"
#include "manoeuvre.hpp"
#include "touches.hpp"

namespace davit::lifeboat {
namespace {

/// A value in `unit`s, with more places if rounding would carry it across its limit.
std::string figure(double value, const Limit& limit, int places, double unit = 1) {
  const auto rounded = [&] {
    const double scale = std::pow(10, places) / unit;
    return std::round(value * scale) / scale;
  };
  while (places < 4 && limit.allows(rounded()) != limit.allows(value)) ++places;
  return fmt::format("{:.{}f}", value / unit, places);
}

std::string knots(double mps, const Limit& limit) {
  return figure(mps, limit, 1, telemetry::knot_mps) + " kn";
}

Measure measured(const char* name, const Limit& limit, Reading reading, std::string note) {
  return {name,          limit,     limit.allows(reading.value) ? DAVIT_PASS : DAVIT_FAIL,
          reading.value, reading.t, std::move(note)};
}

void unsettle(Measure& measure, std::string why) {
  measure.verdict = DAVIT_NOT_MEASURABLE;
  measure.note = std::move(why);
}

Measure angle_measure(const char* name, const Limit& limit, const Angle& angle, double t,
                      std::string_view verb, std::string_view reference) {
  if (angle.calm) return {name, limit, DAVIT_PASS, {}, t, "there was too little wind to matter"};
  if (!angle.degrees) return {name, limit, DAVIT_NOT_MEASURABLE, {}, t, angle.lacking};
  return measured(name, limit, {*angle.degrees, t},
                  fmt::format("{} {}° off {}", verb, figure(*angle.degrees, limit, 0), reference));
}

Measure touch_measure(const Touch& touch, const Rule& rule) {
  const bool is_person = touch.entity->role == fb::Role::person;
  // That no person may be touched is the paper's rule, whatever the task.
  const Limit limit = is_person && rule.contact.comparison != Comparison::none
                          ? Limit{Comparison::none, 0, false, "published"}
                          : rule.contact;
  Measure measure{
      "contact_mps", limit,
      DAVIT_FAIL,    touch.closing_mps,
      touch.t,       fmt::format("touched {}{}", is_person ? "the person " : "", touch.entity->id)};
  if (touch.closing_mps) {
    measure.note += " at " + knots(*touch.closing_mps, limit);
    if (limit.allows(*touch.closing_mps)) measure.verdict = DAVIT_PASS;
  } else if (limit.comparison != Comparison::none) {
    unsettle(measure, measure.note + " at an unknown speed");
  }
  if (!touch.certain && measure.verdict == DAVIT_FAIL) {
    unsettle(measure,
             fmt::format("may have touched {}; the data is too coarse to say", touch.entity->id));
  }
  return measure;
}

/// The worst touch, if there was one.
std::optional<Measure> contact_measure(const Exercise& exercise, const Assignment& assignment) {
  const auto severity = [](const Measure& m) {
    return std::pair(m.verdict == DAVIT_FAIL ? 2 : m.verdict == DAVIT_PASS ? 0 : 1, m.value);
  };
  Span span = assignment.span;
  // A touch at the last instant of the exercise has no later task to belong to.
  if (span.to_s >= exercise.scene.end_s) span.to_s += step_s / 2;
  std::optional<Measure> worst;
  for (const Touch& touch : find_touches(exercise, exercise.scene.find(assignment.target), span)) {
    Measure measure = touch_measure(touch, *assignment.rule);
    if (!worst || severity(measure) > severity(*worst)) worst = std::move(measure);
  }
  return worst;
}

struct Measures {
  Measure gap;
  Measure speed;
  Measure hold;
  Measure approach;
  Measure heading;
  Measure contact;
  Measure attempts;

  std::vector<Measure> list() const {
    return {gap, speed, hold, approach, heading, contact, attempts};
  }
};

Measures measure(const Encounter& encounter, const Rule& rule, const Manoeuvre& m) {
  const Exercise& exercise = encounter.exercise();
  const Span hold = m.hold.value_or(Span{m.gap_m.t, m.gap_m.t});
  const Span approach{hold.from_s - exercise.method.approach_window_s, hold.from_s};
  const Limit zone = rule.gap.for_boat(exercise.boat.length_m);
  // Rounded to the grid, on which it was measured.
  const double held_s = std::round(hold.seconds() / step_s) / std::round(1 / step_s);
  return {
      measured("gap_m", zone, m.gap_m,
               fmt::format("came {} {} m", zone.allows(m.gap_m.value) ? "within" : "no closer than",
                           figure(m.gap_m.value, zone, 1))),
      measured("stop_speed_mps", rule.stop_speed, m.speed_mps,
               (rule.stop_speed.allows(m.speed_mps.value) ? "slowed to " : "still made ") +
                   knots(m.speed_mps.value, rule.stop_speed)),
      measured("hold_s", rule.hold, {held_s, hold.from_s},
               rule.hold.allows(held_s)
                   ? fmt::format("held {:g} s", held_s)
                   : fmt::format("held {:g} s of {:g}", held_s, rule.hold.value)),
      angle_measure("approach_deg", rule.approach, off_the_wind(exercise, approach),
                    std::max(0.0, approach.from_s), "approached", "the wind"),
      rule.heading_off_target
          ? angle_measure("heading_deg", rule.heading,
                          off_parallel(exercise, encounter.other(), hold), hold.from_s, "lay",
                          "parallel")
          : angle_measure("heading_deg", rule.heading, off_the_wind(exercise, hold), hold.from_s,
                          "lay", "the wind"),
      {"contact_mps", rule.contact, DAVIT_PASS, 0, m.gap_m.t, "touched nothing"},
      measured(
          "attempts", rule.attempts, {double(m.judged_attempt), m.judged_attempt_s},
          m.judged_attempt == 0
              ? "never came near"
              : fmt::format("judged on attempt {}{}", m.judged_attempt,
                            m.attempts_made > m.judged_attempt ? ", and went again later" : ""))};
}

/// Takes back each verdict that the data does not really show.
void allow_for_doubt(Measures& all, const Encounter& encounter, const Manoeuvre& m) {
  const std::string why =
      m.coarse ? fmt::format(
                     "the gap is known only to {:.1f} m, through coarse positions or a "
                     "missing heading",
                     encounter.gap_doubt_m(m.gap_m.t))
               : "a hole in the data, or coarse positions, could hide the hold";
  if (m.hidden_in_attempt) {
    for (Measure* measure : {&all.gap, &all.speed, &all.hold, &all.approach, &all.heading}) {
      const bool is_angle = measure == &all.approach || measure == &all.heading;
      if (measure->verdict == DAVIT_FAIL || (is_angle && !m.completed)) unsettle(*measure, why);
    }
    if (all.attempts.verdict == DAVIT_FAIL && all.attempts.limit.allows(*m.hidden_in_attempt)) {
      unsettle(all.attempts, why);
    }
  }
  if (m.coarse && (m.completed || m.hidden_in_attempt)) {
    unsettle(all.gap, why);
    unsettle(all.hold, why);
  }
}

Measures unmeasured(const Exercise& exercise, const Assignment& assignment) {
  const Rule& rule = *assignment.rule;
  const auto blank = [&](const char* name, const Limit& limit) {
    return Measure{
        name,
        limit,
        DAVIT_NOT_MEASURABLE,
        {},
        {},
        fmt::format("no track of both the boat and \"{}\" during the task", assignment.target)};
  };
  return {blank("gap_m", rule.gap.for_boat(exercise.boat.length_m)),
          blank("stop_speed_mps", rule.stop_speed),
          blank("hold_s", rule.hold),
          blank("approach_deg", rule.approach),
          blank("heading_deg", rule.heading),
          blank("contact_mps", rule.contact),
          blank("attempts", rule.attempts)};
}

/// One failing measure fails the task; otherwise one that is unsettled leaves it unsettled.
Result combine(std::vector<Measure> measures) {
  for (const davit_verdict verdict : {DAVIT_FAIL, DAVIT_NOT_MEASURABLE}) {
    std::vector<std::string> notes;
    for (const Measure& m : measures) {
      if (m.verdict == verdict && std::ranges::count(notes, m.note) == 0) notes.push_back(m.note);
    }
    if (!notes.empty())
      return {verdict, fmt::to_string(fmt::join(notes, "; ")), std::move(measures)};
  }
  return {DAVIT_PASS, "", std::move(measures)};
}

}  // namespace

Result judge(const Exercise& exercise, const Assignment& assignment) {
  const Rule& rule = *assignment.rule;
  Measures all = unmeasured(exercise, assignment);
  // Whether more time could no longer have changed the result.
  bool decided = false;
  if (const Entity* target = exercise.target_of(assignment.target)) {
    const Encounter encounter(exercise, *target);
    if (const std::optional<Manoeuvre> m = trace(encounter, rule, assignment.span)) {
      all = measure(encounter, rule, *m);
      allow_for_doubt(all, encounter, *m);
      decided = m->completed || !rule.attempts.allows(m->attempts_made);
    }
  }
  if (std::optional<Measure> contact = contact_measure(exercise, assignment)) {
    all.contact = std::move(*contact);
    decided = decided || all.contact.verdict == DAVIT_FAIL;
  }

  const double seconds = assignment.span.seconds();
  if (!decided && (assignment.aborted || seconds < exercise.method.cut_off_s)) {
    return {DAVIT_NOT_ATTEMPTED,
            fmt::format("{} {:.0f} s after it was set, before it was decided",
                        assignment.aborted ? "the exercise was aborted" : "it ended", seconds),
            {}};
  }
  return combine(all.list());
}

}  // namespace davit::lifeboat
