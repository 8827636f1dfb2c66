#include "gate.hpp"

#include <array>
#include <zmq_addon.hpp>

#include "davit/store/keys.hpp"
#include "davit/system/address.hpp"

namespace davit::hub {

std::vector<zmq::message_t> receive(zmq::socket_t& socket) {
  std::vector<zmq::message_t> parts;
  (void)zmq::recv_multipart(socket, std::back_inserter(parts), zmq::recv_flags::dontwait);
  return parts;
}

Gate::Gate(zmq::context_t& context, store::Store& store)
    : store_(store), zap_(context, zmq::socket_type::rep) {
  // Without a handler at this address, CURVE lets in any key at all.
  zap_.set(zmq::sockopt::linger, 0);
  zap_.bind("inproc://zeromq.zap.01");
}

std::string Gate::open(zmq::socket_t& router, const std::string& endpoint) try {
  std::string target = endpoint;
  bool is_local = true;
  if (const std::string scheme = "tcp://"; !endpoint.starts_with("ipc://")) {
    const auto address = endpoint.starts_with(scheme)
                             ? system::parse_address(endpoint.substr(scheme.size()))
                             : std::nullopt;
    if (!address)
      throw Error("cannot listen on \"{}\": an endpoint looks like tcp://127.0.0.1:5570", endpoint);
    target = fmt::format("{}{}:{}", scheme, address->host, address->port);
    is_local = system::is_loopback(address->host);
  }
  if (!is_local && store::allowed_keys(store_).empty()) {
    throw Error(
        "will not listen on {}: beyond this machine, each station needs a key. Make one with "
        "`davit keys add STATION`",
        endpoint);
  }
  // A listener keeps the options that the socket had when it was bound.
  if (!is_local)
    router.set(zmq::sockopt::curve_secretkey, store::hub_key(store_).value().secret_key);
  router.set(zmq::sockopt::curve_server, !is_local);
  router.set(zmq::sockopt::ipv6, target.find('[') != std::string::npos);
  router.bind(target);
  return router.get(zmq::sockopt::last_endpoint);
} catch (const zmq::error_t& error) {
  throw Error("cannot listen on {}: {}. Choose another with --listen", endpoint, error.what());
}

std::vector<std::string> Gate::answer() {
  // The parts of a request, as in ZeroMQ's RFC 27.
  enum { version, request_id, domain, address, identity, mechanism, credentials };
  constexpr std::size_t key_bytes = 32;
  std::vector<std::string> turned_away;
  for (auto request = receive(zap_); !request.empty(); request = receive(zap_)) {
    std::array<char, 41> key{};
    if (request.size() > credentials && request[credentials].size() == key_bytes) {
      zmq_z85_encode(key.data(), request[credentials].data<std::uint8_t>(), key_bytes);
    }
    const bool is_allowed = store::station_of_key(store_, key.data()).has_value();
    if (!is_allowed) turned_away.push_back(request.at(address).to_string());
    const std::array<zmq::const_buffer, 6> reply{
        zmq::str_buffer("1.0"),
        zmq::buffer(request.at(request_id).to_string_view()),
        zmq::buffer(std::string_view(is_allowed ? "200" : "400")),
        {},
        zmq::buffer(std::string_view(key.data())),
        {}};
    (void)zmq::send_multipart(zap_, reply);
  }
  return turned_away;
}

std::optional<std::string> Gate::station_of(zmq::message_t& message) {
  const char* key = zmq_msg_gets(message.handle(), "User-Id");
  return key != nullptr ? std::optional(store::station_of_key(store_, key).value_or(""))
                        : std::nullopt;
}

}  // namespace davit::hub
