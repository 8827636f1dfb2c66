#pragma once

#include <optional>
#include <string>

namespace davit::wire {

/// What a simulator on another machine needs in order to connect. Each key is 40 Z85 characters.
struct StationKey {
  std::string station;
  std::string hub_key;
  std::string public_key;
  std::string secret_key;
};

/// The text of a key file.
std::string format_key(const StationKey& key);
std::optional<StationKey> parse_key(const std::string& text);

}  // namespace davit::wire
