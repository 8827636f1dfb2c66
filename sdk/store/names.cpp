#include "davit/store/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <set>
#include <utility>

#include "davit/wire/check.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

/// The optimal string alignment distance, in which two swapped letters are one slip. It ignores
/// letter case.
std::size_t edits(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i])) ==
           std::tolower(static_cast<unsigned char>(b[j]));
  };
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> table((a.size() + 1) * width);
  const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return table[i * width + j];
  };
  std::iota(table.begin(), table.begin() + std::ssize(b) + 1, 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    at(i + 1, 0) = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      std::size_t& best = at(i + 1, j + 1);
      best = std::min({at(i, j + 1) + 1, at(i + 1, j) + 1, at(i, j) + (same(i, j) ? 0 : 1)});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j))
        best = std::min(best, at(i - 1, j - 1) + 1);
    }
  }
  return table.back();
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

void require_name(std::string_view what, std::string_view name) {
  if (const char* problem = wire::name_problem(name)) throw Error("{} {}", what, problem);
}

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
