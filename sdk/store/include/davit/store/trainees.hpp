#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/queries.hpp"

namespace davit::store {

struct Trainee {
  std::string id;
  std::string name;
  std::string class_name;
  std::string background;

  bool operator==(const Trainee&) const = default;
};

/// What decides whether a trainee needs attention.
struct Standing {
  Trainee trainee;
  /// At their latest exercise that gave evidence.
  Number before;
  Number after;
  /// How many of their unsigned exercises are flagged, and have a task that is not measurable.
  std::int64_t flagged;
  std::int64_t unsettled;
};

/// Puts a trainee on the class list. An empty field keeps what was there.
void list_trainee(Write& write, const Trainee& trainee);

/// For one of another site's: fills in only what is not known, and puts them on no class list.
void introduce_trainee(Write& write, const Trainee& trainee);

/// Makes an id known, unless it is empty.
void meet_trainee(Write& write, std::string_view id);

/// Makes an id that someone typed known. Where a class list has been imported, an id that Davit has
/// never seen is taken for a slip, and refused with near matches, unless it `is_new`.
void accept_trainee(Write& write, std::string_view id, bool is_new);

std::optional<Trainee> find_trainee(Store& store, std::string_view id);
std::vector<Trainee> all_trainees(Store& store);
bool has_class_list(Store& store);
std::vector<std::string> class_names(Store& store);

/// Over a trainee's exercises that are not void.
struct Progress {
  std::int64_t exercises = 0;
  std::int64_t passes = 0;
  std::int64_t results = 0;
  std::string latest;
  /// The scorer's `after`, for each that has one.
  std::vector<double> scores;
};

Progress progress_of(Store& store, std::string_view trainee, std::string_view scorer);

/// In order of id, with the scores of `scorer`. An empty class or search matches all.
std::vector<Standing> standings(Store& store, std::string_view scorer,
                                const std::string& class_name, const std::string& search);

}  // namespace davit::store
