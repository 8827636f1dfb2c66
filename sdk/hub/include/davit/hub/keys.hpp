#pragma once

#include <filesystem>
#include <string>

#include "davit/store/store.hpp"

namespace davit::hub {

/// Lets a station in from another machine: writes a new key file for it, which must not exist yet,
/// and puts its public half on the allow-list. The hub gets its own key with the first.
void add_key(store::Store& store, const std::string& station, const std::filesystem::path& file);

/// Shuts a station out, even if it is connected. Throws if it has no key.
void remove_keys(store::Store& store, const std::string& station);

}  // namespace davit::hub
