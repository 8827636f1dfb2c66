#pragma once

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <string>

namespace davit::test {

/// A line, with its checksum. `body` starts with $ or !.
inline std::string nmea(const std::string& body) {
  return fmt::format("{}*{:02X}\r\n", body,
                     std::accumulate(body.begin() + 1, body.end(), 0, std::bit_xor()));
}

/// A class A position report, or for type 18 class B, in the units of ITU-R M.1371.
inline std::string ais_payload(int type, long mmsi, double lat_deg, double lon_deg, int sog = 0,
                               int cog = 0, int heading = 511) {
  std::string bits;
  const auto put = [&](long value, int count) {
    while (count-- > 0) bits += (value >> count & 1) != 0 ? '1' : '0';
  };
  put(type << 2, 8);
  put(mmsi, 30);
  put(0, type == 18 ? 8 : 12);
  put(sog << 1, 11);
  put(std::lround(lon_deg * 600'000), 28);
  put(std::lround(lat_deg * 600'000), 27);
  put(cog, 12);
  put(heading, 9);
  bits.resize(168, '0');
  std::string payload;
  for (std::size_t at = 0; at < bits.size(); at += 6) {
    const int value = std::stoi(bits.substr(at, 6), nullptr, 2);
    payload += static_cast<char>(value + (value < 40 ? 48 : 56));
  }
  return payload;
}

}  // namespace davit::test
