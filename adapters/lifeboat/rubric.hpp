#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace davit::lifeboat {

constexpr const char* rubric_file = "lifeboat.toml";

enum class Comparison { at_most, below, at_least, none };

struct Limit {
  Comparison comparison = Comparison::none;
  /// In SI units, unless it is in boat lengths.
  double value = 0;
  bool in_boat_lengths = false;
  std::string source;

  bool allows(double measured) const;
  const char* symbol() const;
  /// The same limit in metres.
  Limit for_boat(double length_m) const;
};

struct Rule {
  std::string task;
  bool any_person;
  bool heading_off_target;
  Limit gap;
  Limit stop_speed;
  Limit hold;
  Limit approach;
  Limit heading;
  Limit contact;
  Limit attempts;
};

/// lifeboat.toml says what each means.
struct Method {
  double speed_window_s;
  double excursion_s;
  double approach_window_s;
  double contact_window_s;
  double attempt_begins_lengths;
  double attempt_ends_lengths;
  double calm_mps;
  double hole_s;
  double cut_off_s;
};

struct Rubric {
  Method method;
  std::vector<Rule> rules;

  /// In any letter case. Null if there is none.
  const Rule* find(std::string_view task) const;
};

Rubric load_rubric(std::string_view toml);

}  // namespace davit::lifeboat
