#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <zmq.hpp>

#include "davit/wire/frame.hpp"
#include "system.hpp"

namespace davit::capture {

/// The simulator's end of the acknowledged protocol. It keeps each batch until the hub has it on
/// disk, and resends after any interruption. One thread at a time may use it.
class Link {
 public:
  /// Throws zmq::error_t if the endpoint is malformed.
  Link(const std::string& endpoint, std::string station);

  /// `mark` is the caller's own label, which `delivered_mark` returns in due course.
  void enqueue(wire::Words records, std::uint32_t count, std::uint64_t mark);

  /// Says goodbye once all is delivered.
  void finish() { finishing_ = true; }

  /// Sends what may be sent, waits up to `patience` for the hub, and takes its replies.
  void exchange(std::chrono::milliseconds patience);

  std::size_t backlog_bytes() const { return backlog_bytes_; }
  std::uint64_t undelivered() const { return next_seq_ - oldest(); }
  std::uint64_t delivered_mark() const { return delivered_mark_; }
  bool welcomed() const { return welcomed_; }
  bool closed() const { return closed_; }
  const std::string& refusal() const { return refusal_; }

 private:
  struct Batch {
    std::uint64_t first;
    std::uint64_t end;
    std::uint64_t mark;
    zmq::message_t frame;
  };

  std::uint64_t oldest() const { return backlog_.empty() ? next_seq_ : backlog_.front().first; }
  void send_batches();
  void speak_if_due();
  void take(const fb::wire::Reply& reply);

  zmq::context_t context_;
  zmq::socket_t socket_;
  std::string station_;
  std::uint64_t run_ = random_run_id();
  flatbuffers::FlatBufferBuilder builder_;

  std::deque<Batch> backlog_;
  std::size_t backlog_bytes_ = 0;
  /// How many batches at the front of the backlog were sent since the last welcome.
  std::size_t in_flight_ = 0;
  std::size_t in_flight_bytes_ = 0;
  std::uint64_t credit_bytes_ = 0;
  std::uint64_t next_seq_ = 0;
  std::uint64_t delivered_mark_ = 0;

  bool welcomed_ = false;
  bool finishing_ = false;
  bool said_goodbye_ = false;
  bool closed_ = false;
  Clock::time_point next_word_;
  Clock::time_point last_heard_;
  std::string refusal_;
};

}  // namespace davit::capture
