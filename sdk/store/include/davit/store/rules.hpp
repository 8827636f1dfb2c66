#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "davit/store/store.hpp"

/// Rubrics, networks and FRAM models, kept by hash so that every score can be traced to them.
namespace davit::store {

struct RuleFile {
  std::string sha256;
  std::string content;

  bool operator==(const RuleFile&) const = default;
};

/// By file name.
using Rules = std::map<std::string, RuleFile>;

/// The files that ship with Davit, each replaced by its namesake in the data folder's rules/.
Rules rules_in_force(const Store& store);

/// Returns the set's id, which follows from its files; empty for no files.
std::string save_rules(Write& write, const Rules& rules);

Rules load_rules(Store& store, std::string_view id);

/// In hexadecimal, as sha256sum prints it.
std::string sha256(std::string_view bytes);

}  // namespace davit::store
