#include "davit/store/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <utility>

#include "davit/wire/check.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

/// How many slips make one text the other, or `most` + 1 if more. A slip is a letter added, left
/// out or wrong, or two swapped. Letter case does not count.
std::size_t edits(std::string_view a, std::string_view b, std::size_t most) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  const auto [rest_a, rest_b] = std::ranges::mismatch(a, b, same);
  a = {rest_a, a.end()};
  b = {rest_b, b.end()};
  if (a.empty() || b.empty()) return std::min(a.size() + b.size(), most + 1);
  if (most == 0 || std::max(a.size(), b.size()) > std::min(a.size(), b.size()) + most)
    return most + 1;
  const auto after = [&](std::size_t i, std::size_t j) {
    return 1 + edits(a.substr(i), b.substr(j), most - 1);
  };
  const bool is_swap = a.size() > 1 && b.size() > 1 && same(a[0], b[1]) && same(a[1], b[0]);
  return std::min({after(1, 1), after(1, 0), after(0, 1), is_swap ? after(2, 2) : most + 1});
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
        if (spelling.empty() || id == typed) return;
        if (const std::size_t count = edits(typed, spelling, max_edits); count <= max_edits)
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
