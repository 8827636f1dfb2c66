#include "endpoint.hpp"

#include <arpa/inet.h>

#include <charconv>
#include <cstdint>

#include "davit/error.hpp"

namespace davit::hub {

std::string local_endpoint(const std::string& endpoint) {
  if (endpoint.starts_with("ipc://")) return endpoint;

  const std::string scheme = "tcp://";
  const std::size_t colon = endpoint.rfind(':');
  const std::string port = endpoint.substr(colon + 1);
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), number);
  const bool has_port = port == "*" || (error == std::errc() && end == port.data() + port.size());
  if (!endpoint.starts_with(scheme) || colon < scheme.size() || !has_port) {
    throw Error("cannot listen on \"{}\": an endpoint looks like tcp://127.0.0.1:5570", endpoint);
  }

  std::string host = endpoint.substr(scheme.size(), colon - scheme.size());
  if (host == "localhost") host = "127.0.0.1";
  in_addr address{};
  const bool is_loopback = host == "[::1]" || (::inet_pton(AF_INET, host.c_str(), &address) == 1 &&
                                               ntohl(address.s_addr) >> 24 == 127);
  if (!is_loopback) {
    throw Error(
        "will not listen on {}: telemetry is neither encrypted nor authenticated, so the hub "
        "serves only this machine. Use tcp://127.0.0.1:{}, and an SSH tunnel from other machines",
        endpoint, port);
  }
  return fmt::format("{}{}:{}", scheme, host, port);
}

}  // namespace davit::hub
