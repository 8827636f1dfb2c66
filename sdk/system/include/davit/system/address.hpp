#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace davit::system {

struct Address {
  /// As in a URL, with brackets round IPv6.
  std::string host;
  std::uint16_t port;
};

/// From HOST:PORT. "localhost" becomes 127.0.0.1, and the port "*" becomes 0, which takes any.
std::optional<Address> parse_address(std::string_view text);

/// Whether a host, as in a URL, can only be this machine.
bool is_loopback(const std::string& host);

}  // namespace davit::system
