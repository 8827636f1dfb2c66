#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <zmq.hpp>

#include "backlog.hpp"
#include "davit/wire/frame.hpp"

namespace davit::capture {

/// The simulator's end of the acknowledged protocol. It sends a backlog until the hub has it on
/// disk, and resends after any interruption. One thread at a time may use it.
class Link {
 public:
  /// Throws zmq::error_t if the endpoint is malformed.
  Link(const Destination& destination, Backlog& backlog);

  /// Says goodbye once all is delivered.
  void finish() { finishing_ = true; }

  /// Sends what may be sent, waits up to `patience` for the hub, and takes its replies.
  void exchange(std::chrono::milliseconds patience);

  bool welcomed() const { return welcomed_; }
  bool turned_away() const { return turned_away_; }
  bool closed() const { return closed_; }
  std::uint64_t credit_bytes() const { return credit_bytes_; }
  const std::string& refusal() const { return refusal_; }

 private:
  void connect();
  bool send(wire::Bytes frame);
  void send_batches();
  void speak_if_due();
  void take(const fb::wire::Reply& reply);

  const Destination& destination_;
  Backlog& backlog_;
  std::shared_ptr<zmq::context_t> context_;
  zmq::socket_t socket_;
  flatbuffers::FlatBufferBuilder builder_;

  /// How many batches at the front of the backlog were sent since the last welcome.
  std::size_t in_flight_ = 0;
  std::size_t in_flight_bytes_ = 0;
  std::uint64_t credit_bytes_ = 0;

  bool welcomed_ = false;
  bool turned_away_ = false;
  bool finishing_ = false;
  bool said_goodbye_ = false;
  bool closed_ = false;
  Clock::time_point next_word_;
  /// Or when it last connected, if that is later.
  Clock::time_point last_heard_;
  std::string refusal_;
};

}  // namespace davit::capture
