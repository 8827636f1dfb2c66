#include "endpoint.hpp"

#include "davit/error.hpp"
#include "davit/system/address.hpp"

namespace davit::hub {

std::string local_endpoint(const std::string& endpoint) {
  if (endpoint.starts_with("ipc://")) return endpoint;

  const std::string scheme = "tcp://";
  const auto address = endpoint.starts_with(scheme)
                           ? system::parse_address(endpoint.substr(scheme.size()))
                           : std::nullopt;
  if (!address) {
    throw Error("cannot listen on \"{}\": an endpoint looks like tcp://127.0.0.1:5570", endpoint);
  }
  if (!system::is_loopback(address->host)) {
    throw Error(
        "will not listen on {}: telemetry is neither encrypted nor authenticated, so the hub "
        "serves only this machine. Use tcp://127.0.0.1:{}, and an SSH tunnel from other machines",
        endpoint, address->port);
  }
  return fmt::format("{}{}:{}", scheme, address->host, address->port);
}

}  // namespace davit::hub
