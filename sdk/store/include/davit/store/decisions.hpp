#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/queries.hpp"

/// What people have decided about exercises. A decision is never changed: a later one undoes it.
namespace davit::store {

using DecisionId = std::int64_t;

/// One decision, as it bears on one exercise. The table's comments say what the fields hold.
struct Decision {
  DecisionId id = 0;
  std::string exercise;
  std::string action;
  std::string task;
  std::string value;
  std::string previous;
  std::optional<DecisionId> undoes;
  std::string by;
  std::string reason;
  /// The store fills in these two.
  std::string made;
  std::optional<DecisionId> undone_by;

  bool stands() const { return !undoes && !undone_by; }
};

struct DecisionFilter {
  /// Empty, or 0, for all.
  std::string exercise;
  DecisionId id = 0;
  /// Part of the exercise's id, the author, the reason or the value.
  std::string search;
  bool newest_first = false;
  Page page;
};

DecisionId next_decision(Write& write);

/// Records it, and owes whatever must be computed again.
void add_decision(Write& write, const Decision& decision);

std::vector<Decision> list_decisions(Store& store, const DecisionFilter& filter);

void save_signed_debrief(Write& write, const Decision& decision, std::string_view json);
std::string signed_debrief(Store& store, DecisionId decision);

}  // namespace davit::store
