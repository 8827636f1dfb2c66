#pragma once

#include <optional>
#include <string>
#include <vector>
#include <zmq.hpp>

#include "davit/store/store.hpp"

namespace davit::hub {

/// The parts of the next message, if one is waiting.
std::vector<zmq::message_t> receive(zmq::socket_t& socket);

/// Who may reach the hub's ROUTER socket: anyone on this machine, and from elsewhere only those
/// whose CURVE key is on the allow-list.
class Gate {
 public:
  Gate(zmq::context_t& context, store::Store& store);

  /// Binds, and returns the endpoint with the port that it took.
  std::string open(zmq::socket_t& router, const std::string& endpoint);

  /// Readable when someone is waiting to be let in.
  zmq::socket_t& bell() { return zap_; }

  /// Answers those who wait, and returns the addresses of any that it turned away.
  std::vector<std::string> answer();

  /// The one station that a message's sender may speak for: empty if its key has since been
  /// withdrawn, and nothing if it came from this machine and may speak for any.
  std::optional<std::string> station_of(zmq::message_t& message);

 private:
  store::Store& store_;
  zmq::socket_t zap_;
};

}  // namespace davit::hub
