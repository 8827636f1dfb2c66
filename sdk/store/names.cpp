#include "davit/store/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <set>
#include <utility>

#include "sqlite.hpp"

namespace davit::store {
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

struct Register {
  const char* noun;
  const char* command;
  /// Gives each id with a spelling that it goes by.
  const char* sql;
};

constexpr std::array<Register, 4> registers{{
    {"exercise", "exercises", "SELECT id, id FROM exercise"},
    {"trainee", "class", "SELECT id, id FROM trainee UNION ALL SELECT id, name FROM trainee"},
    {"scenario", "scenario list",
     "SELECT name, name FROM scenario UNION SELECT scenario, scenario FROM exercise"},
    {"station", "status", "SELECT name, name FROM station"},
}};

}  // namespace

std::string not_found(Store& store, Named what, std::string_view typed) {
  constexpr std::size_t max_edits = 2;
  constexpr std::size_t max_matches = 3;
  const auto [noun, command, sql] = registers.at(static_cast<std::size_t>(what));
  std::set<std::pair<std::size_t, std::string>> near;
  store.sql().each(
      [&](Query& row) {
        const std::string id = row.text();
        const std::string spelling = row.text();
        if (spelling.empty() || id == typed || typed.size() > spelling.size() + max_edits) return;
        if (const std::size_t count = edits(typed, spelling); count <= max_edits)
          near.emplace(count, id);
      },
      sql);
  std::vector<std::string> names;
  for (const auto& [count, name] : near) {
    if (count == near.begin()->first && names.size() < max_matches) names.push_back(name);
  }
  return fmt::format("there is no {} \"{}\"{}", noun, typed,
                     names.empty() ? fmt::format(" in {}; `davit {}` lists what there is",
                                                 store.folder().string(), command)
                                   : fmt::format("; did you mean {}?", fmt::join(names, " or ")));
}

}  // namespace davit::store
