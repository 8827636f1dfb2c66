#pragma once

#include <string>

#include "davit/wire/records.hpp"

namespace davit::telemetry {

enum class Likeness {
  /// The newcomer holds nothing new.
  repeat,
  /// The held copy lacks its end or lost messages, and the newcomer has all of it and more.
  fuller,
  clash,
};

struct Comparison {
  Likeness likeness;
  /// For a clash, the first difference in words.
  std::string difference;
};

/// Compares two copies of an exercise by what their messages say, however each was encoded.
Comparison compare(wire::Words held, wire::Words newcomer);

/// What further sources sent: everything from the first join on.
wire::Words joined_part(wire::Words records);

/// Whether one source's records say nothing that another's did not.
bool repeats(wire::Words held, wire::Words newcomer);

}  // namespace davit::telemetry
