#include "rubric.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <tuple>

#include "davit/settings.hpp"
#include "davit/telemetry/geometry.hpp"

namespace davit::lifeboat {
namespace {

constexpr std::string_view shipped_rubric =
#include "shipped_rubric.inc"
    ;

using Words = std::initializer_list<std::string_view>;

Limit read_limit(const Settings& rule, std::string_view measure, Words bounds, Words units) {
  const Settings given = rule.table(measure);
  given.allow_only({"at_most", "below", "at_least", "none", "unit", "source"});
  Limit limit;
  limit.source =
      given.has("source") ? given.choice("source", {"published", "davit", "centre"}) : "centre";

  constexpr std::array<std::string_view, 4> keys{"at_most", "below", "at_least", "none"};
  const auto is_given = [&](std::string_view key) { return given.has(key); };
  const auto* key = std::ranges::find_if(keys, is_given);
  if (std::ranges::count_if(keys, is_given) != 1 || std::ranges::count(bounds, *key) == 0) {
    rule.refuse(measure, "needs one bound, such as `" + std::string(*bounds.begin()) + "`");
  }
  limit.comparison = static_cast<Comparison>(key - keys.begin());
  if (limit.comparison == Comparison::none) {
    if (!given.flag("none")) given.refuse("none", "can only be true; or give `at_most`");
    return limit;
  }
  limit.value = given.number(*key, 0, 10'000);
  const std::string unit = std::empty(units) ? "" : given.choice("unit", units);
  if (unit == "kn") limit.value *= telemetry::knot_mps;
  limit.in_boat_lengths = unit == "boat lengths";
  return limit;
}

Rule read_rule(const Settings& given) {
  given.allow_only({"tasks", "any_person", "heading_off", "gap", "stop_speed", "hold", "approach",
                    "heading", "contact", "attempts"});
  const Words upper{"at_most", "below"};
  const Words speed{"kn", "m/s"};
  return {"",
          given.has("any_person") && given.flag("any_person"),
          given.choice("heading_off", {"wind", "target"}) == "target",
          read_limit(given, "gap", upper, {"m", "boat lengths"}),
          read_limit(given, "stop_speed", upper, speed),
          read_limit(given, "hold", {"at_least"}, {"s"}),
          read_limit(given, "approach", upper, {"deg"}),
          read_limit(given, "heading", upper, {"deg"}),
          read_limit(given, "contact", {"at_most", "below", "none"}, speed),
          read_limit(given, "attempts", upper, {})};
}

Method read_method(const Settings& given) {
  given.allow_only({"speed_window_s", "excursion_s", "approach_window_s", "contact_window_s",
                    "attempt_begins_lengths", "attempt_ends_lengths", "calm_mps", "hole_s",
                    "cut_off_s"});
  const double begins = given.number("attempt_begins_lengths", 0, 100);
  return {given.number("speed_window_s", 0.1, 60),
          given.number("excursion_s", 0, 60),
          given.number("approach_window_s", 0, 600),
          given.number("contact_window_s", 0.05, 10),
          begins,
          given.number("attempt_ends_lengths", begins, 200),
          given.number("calm_mps", 0, 100),
          given.number("hole_s", 0.1, 600),
          given.number("cut_off_s", 0, 3600)};
}

Rubric read_rubric(std::string_view toml) {
  const Settings file(rubric_file, toml);
  file.allow_only({"method", "rule"});
  Rubric rubric{read_method(file.table("method")), {}};
  for (const Settings& given : file.tables("rule")) {
    Rule rule = read_rule(given);
    for (const std::string& task : given.texts("tasks")) {
      if (task.empty() || rubric.find(task) != nullptr) {
        given.refuse("tasks", "names \"" + task + "\", which is blank or already has a rule");
      }
      rule.task = task;
      rubric.rules.push_back(rule);
    }
  }
  return rubric;
}

/// A limit that a centre has changed must not go on citing the paper.
void mark_changes(Rule& rule, const Rule* shipped) {
  const auto terms = [](const Limit& l) {
    return std::tie(l.comparison, l.value, l.in_boat_lengths, l.source);
  };
  for (Limit Rule::* limit : {&Rule::gap, &Rule::stop_speed, &Rule::hold, &Rule::approach,
                              &Rule::heading, &Rule::contact, &Rule::attempts}) {
    if (shipped == nullptr || terms(rule.*limit) != terms(shipped->*limit)) {
      (rule.*limit).source = "centre";
    }
  }
}

}  // namespace

bool Limit::allows(double measured) const {
  // A value that equals its limit must get the same verdict however the scene is turned.
  constexpr double rounding = 1e-7;
  switch (comparison) {
    case Comparison::at_most:
      return measured <= value + rounding;
    case Comparison::below:
      return measured < value - rounding;
    case Comparison::at_least:
      return measured >= value - rounding;
    case Comparison::none:
      break;
  }
  return false;
}

const char* Limit::symbol() const {
  constexpr std::array symbols{"<=", "<", ">=", "none"};
  return symbols.at(static_cast<std::size_t>(comparison));
}

Limit Limit::for_boat(double length_m) const {
  return {comparison, in_boat_lengths ? value * length_m : value, false, source};
}

const Rule* Rubric::find(std::string_view task) const {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  const auto found = std::ranges::find_if(rules, [&](const Rule& rule) {
    return std::ranges::equal(rule.task, task, {}, lower, lower);
  });
  return found == rules.end() ? nullptr : &*found;
}

Rubric load_rubric(std::string_view toml) {
  Rubric rubric = read_rubric(toml);
  if (toml == shipped_rubric) return rubric;
  const Rubric shipped = read_rubric(shipped_rubric);
  for (Rule& rule : rubric.rules) mark_changes(rule, shipped.find(rule.task));
  return rubric;
}

}  // namespace davit::lifeboat
