#include <fmt/format.h>

#include <algorithm>

#include "console.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

std::string entities_text(const Json& entities) {
  constexpr std::size_t max_shown = 20;
  Rows rows{{"Entity", "Role", "States", "A second", "Longest gap", "Has"}};
  for (const Json& e : entities) {
    if (rows.size() > max_shown) break;
    std::vector<std::string> has;
    for (const std::string part : {"shape", "heading", "velocity"}) {
      if (e["has_" + part] == true) has.push_back(part);
    }
    if (e["resolution_m"] > 0)
      has.push_back(fmt::format("steps of {} m", decimals(e["resolution_m"], 2)));
    rows.push_back({words(e["id"]), words(e["role"]), words(e["states"]), decimals(e["rate_hz"], 1),
                    e["longest_gap_s"].is_null() ? "-" : decimals(e["longest_gap_s"], 1) + " s",
                    fmt::to_string(fmt::join(has, ", "))});
  }
  return columns(rows, "  ") +
         (entities.size() > max_shown
              ? fmt::format("  and {} more, which --json lists\n", entities.size() - max_shown)
              : "");
}

/// Measures that lack the same things share a line.
std::string measures_text(const Json& measures) {
  std::vector<std::pair<Json, std::vector<std::string>>> groups;
  for (const Json& m : measures) {
    const Json key = Json::array({m["task"], m["lacks"]});
    auto group = std::ranges::find(groups, key, &decltype(groups)::value_type::first);
    if (group == groups.end()) group = groups.emplace(group, key, std::vector<std::string>());
    group->second.push_back(words(m["measure"]));
  }
  std::string text;
  for (const auto& [key, names] : groups) {
    std::vector<std::string> lacks;
    for (const Json& lack : key[1]) lacks.push_back(words(lack));
    text += fmt::format(
        "  {}{}\n      {}\n", key[0].is_null() ? "" : words(key[0]) + ": ", fmt::join(names, ", "),
        lacks.empty() ? "can be settled" : fmt::format("LACK {}", fmt::join(lacks, "; ")));
  }
  return text;
}

std::string one_check_text(const Json& check) {
  Rows types{{"Type", "Messages", "A second"}};
  for (const Json& t : check["types"])
    types.push_back({words(t["type"]), words(t["messages"]), decimals(t["rate_hz"], 1)});
  std::string mistakes;
  for (const Json& m : check["mistakes"]) {
    mistakes += fmt::format("  {}{}\n", m["entity"].is_null() ? "" : words(m["entity"]) + ": ",
                            words(m["advice"]));
  }
  return fmt::format("{}: {}, {} long, {} lost\n\n{}\n{}\nLikely mistakes\n{}\nMeasures\n{}{}",
                     words(check["exercise"]), words(check["kind"]), clock(check["duration_s"]),
                     words(check["lost"]), columns(types, "  "), entities_text(check["entities"]),
                     mistakes.empty() ? "  None shows in this motion.\n" : mistakes,
                     measures_text(check["measures"]), warnings_text(check));
}

}  // namespace

std::string check_text(const Json& view) {
  std::vector<std::string> texts;
  for (const Json& check : view["exercises"]) texts.push_back(one_check_text(check));
  return fmt::to_string(fmt::join(texts, "\n"));
}

}  // namespace davit::cli
