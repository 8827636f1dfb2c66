#include "near_matches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>
#include <utility>

namespace davit::debrief {
namespace {

/// Levenshtein's distance, ignoring letter case.
std::size_t edits(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

}  // namespace

std::string not_found(store::Store& store, std::string_view what, std::string_view typed,
                      std::string store::Exercise::* field) {
  constexpr std::size_t max_edits = 2;
  constexpr std::size_t max_matches = 3;
  std::set<std::pair<std::size_t, std::string>> near;
  for (const store::Exercise& exercise : store::all_exercises(store)) {
    const std::string& known = exercise.*field;
    if (known.empty() || typed.size() > known.size() + max_edits) continue;
    if (const std::size_t count = edits(typed, known); count <= max_edits)
      near.emplace(count, known);
  }
  std::vector<std::string> names;
  for (const auto& [count, name] : near) {
    if (count == near.begin()->first && names.size() < max_matches) names.push_back(name);
  }
  return fmt::format("there is no {} \"{}\" in {}; {}", what, typed, store.folder().string(),
                     names.empty() ? "`davit exercises` lists what there is"
                                   : fmt::format("did you mean {}?", fmt::join(names, " or ")));
}

}  // namespace davit::debrief
