#pragma once

#include <optional>
#include <string>
#include <vector>

#include "davit/store/store.hpp"

/// The CURVE keys by which the hub and stations on other machines know each other, in Z85.
namespace davit::store {

struct KeyPair {
  std::string public_key;
  std::string secret_key;
};

struct AllowedKey {
  std::string station;
  std::string public_key;
  std::string added;
};

std::optional<KeyPair> hub_key(Store& store);
void save_hub_key(Write& write, const KeyPair& pair);

std::vector<AllowedKey> allowed_keys(Store& store);
std::optional<std::string> station_of_key(Store& store, std::string_view public_key);
void allow_key(Write& write, std::string_view station, std::string_view public_key);

/// Returns how many the station had.
std::size_t withdraw_keys(Write& write, std::string_view station);

}  // namespace davit::store
