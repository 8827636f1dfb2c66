#include "davit/wire/key.hpp"

#include <map>
#include <sstream>

namespace davit::wire {

std::string format_key(const StationKey& key) {
  return "# A Davit station's key. Whoever has this file can record as that station.\nstation " +
         key.station + "\nhub " + key.hub_key + "\npublic " + key.public_key + "\nsecret " +
         key.secret_key + '\n';
}

std::optional<StationKey> parse_key(const std::string& text) {
  std::map<std::string, std::string> values;
  std::istringstream lines(text);
  for (std::string name, value; lines >> name && std::getline(lines >> std::ws, value);) {
    values[name] = value.substr(0, value.find('\r'));
  }
  const StationKey key{values["station"], values["hub"], values["public"], values["secret"]};
  constexpr std::size_t z85_size = 40;
  const bool is_whole = !key.station.empty() && key.hub_key.size() == z85_size &&
                        key.public_key.size() == z85_size && key.secret_key.size() == z85_size;
  return is_whole ? std::optional(key) : std::nullopt;
}

}  // namespace davit::wire
