#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "davit/store/store.hpp"
#include "davit/telemetry/scenario.hpp"

/// Rubrics, networks and FRAM models, kept by hash so that every score can be traced to them.
namespace davit::store {

struct RuleFile {
  std::string sha256;
  std::string content;

  bool operator==(const RuleFile&) const = default;
};

RuleFile rule_file(std::string content);

/// By file name.
using Rules = std::map<std::string, RuleFile>;

/// Throws if the file is larger than a rule file may be.
system::File read_rule(const std::filesystem::path& path);

/// The files that ship with Davit, each replaced by its namesake in the data folder's rules/, and
/// that in turn by the model that has been adopted.
Rules rules_in_force(Store& store);

/// The latest decision to adopt a model that still stands.
std::optional<std::int64_t> adoption(Store& store);

/// Returns the set's id, which follows from its files; empty for no files.
std::string save_rules(Write& write, const Rules& rules);

Rules load_rules(Store& store, std::string_view id);

/// Empty if no file that was ever in force has this hash.
std::string rule_content(Store& store, std::string_view sha256);

/// In a scenario's rule set, the name of its own file. Its rubric may stand beside that.
constexpr const char* scenario_file = "scenario.toml";

/// Exercises that begin from now on get these files.
void save_scenario(Write& write, std::string_view name, const Rules& files);

/// The scenario in a rule set; one that supplies nothing if the set is empty.
telemetry::Scenario scenario_in(const Rules& files);

/// The id of a scenario's rule set; empty if no file has been added under this name.
std::string scenario_set(Store& store, std::string_view name);
std::vector<std::string> scenario_names(Store& store);

/// In hexadecimal, as sha256sum prints it.
std::string sha256(std::string_view bytes);

}  // namespace davit::store
