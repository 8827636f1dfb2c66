#pragma once

#include <string>

namespace davit::store {

/// A GLOB pattern for any text that contains `words`, in any letter case. SQLite's LIKE would not
/// find Øyvind from "øy".
std::string containing(const std::string& words);

}  // namespace davit::store
