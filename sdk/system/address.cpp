#include "davit/system/address.hpp"

#include <arpa/inet.h>

#include <charconv>

namespace davit::system {

std::optional<Address> parse_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view host = text.substr(0, colon);
  const std::string_view port = text.substr(colon + 1);
  Address address{std::string(host == "localhost" ? "127.0.0.1" : host), 0};
  const auto [end, error] = std::from_chars(port.begin(), port.end(), address.port);
  if (port != "*" && (error != std::errc() || end != port.end())) return std::nullopt;
  return address;
}

bool is_loopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (::inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

}  // namespace davit::system
