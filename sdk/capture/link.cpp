#include "link.hpp"

#include <array>
#include <cerrno>
#include <mutex>

namespace davit::capture {
namespace {

using namespace std::chrono_literals;

constexpr auto ping_interval = 500ms;
constexpr auto silence_limit = 5s;

/// One for all that are open in the process, and none when all are closed: a library may then be
/// unloaded, as a game engine's editor does.
std::shared_ptr<zmq::context_t> shared_context() {
  static std::mutex mutex;
  static std::weak_ptr<zmq::context_t> shared;
  const std::lock_guard lock(mutex);
  std::shared_ptr<zmq::context_t> context = shared.lock();
  if (!context) shared = context = std::make_shared<zmq::context_t>();
  return context;
}

}  // namespace

Link::Link(const Destination& destination, Backlog& backlog)
    : destination_(destination), backlog_(backlog), context_(shared_context()) {
  connect();
}

void Link::connect() {
  socket_ = zmq::socket_t(*context_, zmq::socket_type::dealer);
  socket_.set(zmq::sockopt::linger, 0);
  // Nothing queues for an absent hub: the backlog is the only queue, and it is bounded in bytes.
  socket_.set(zmq::sockopt::immediate, true);
  socket_.set(zmq::sockopt::reconnect_ivl, 50);
  socket_.set(zmq::sockopt::reconnect_ivl_max, 500);
  socket_.set(zmq::sockopt::maxmsgsize, std::int64_t{wire::max_frame_bytes});
  socket_.set(zmq::sockopt::ipv6, destination_.endpoint.find('[') != std::string::npos);
  if (const auto& key = destination_.key) {
    socket_.set(zmq::sockopt::curve_serverkey, key->hub_key);
    socket_.set(zmq::sockopt::curve_publickey, key->public_key);
    socket_.set(zmq::sockopt::curve_secretkey, key->secret_key);
  }
  socket_.connect(destination_.endpoint);
  welcomed_ = false;
  last_heard_ = Clock::now();
}

bool Link::send(wire::Bytes frame) {
  return socket_.send(zmq::const_buffer(frame.data(), frame.size()), zmq::send_flags::dontwait)
      .has_value();
}

void Link::send_batches() {
  const auto& batches = backlog_.batches();
  while (welcomed_ && in_flight_ < batches.size() && in_flight_bytes_ < credit_bytes_) {
    if (!send(backlog_.frame(batches[in_flight_], builder_))) return;
    in_flight_bytes_ += batches[in_flight_++].bytes();
  }
}

void Link::speak_if_due() {
  const bool leaving = welcomed_ && finishing_ && backlog_.batches().empty();
  if (closed_ || (Clock::now() < next_word_ && leaving == said_goodbye_)) return;

  builder_.Clear();
  const std::uint64_t run = backlog_.run();
  const std::uint64_t sent =
      in_flight_ > 0 ? backlog_.batches()[in_flight_ - 1].end() : backlog_.oldest();
  wire::Bytes frame;
  if (!welcomed_) {
    const auto hello =
        fb::wire::CreateHelloDirect(builder_, backlog_.station().c_str(), backlog_.oldest());
    frame = wire::finish_frame(builder_, run, hello);
  } else if (leaving) {
    frame = wire::finish_frame(builder_, run, fb::wire::CreateGoodbye(builder_, sent));
  } else {
    frame = wire::finish_frame(builder_, run, fb::wire::CreatePing(builder_, sent));
  }
  if (!send(frame)) return;
  next_word_ = Clock::now() + ping_interval;
  said_goodbye_ = leaving;
}

void Link::take(const fb::wire::Reply& reply) {
  last_heard_ = Clock::now();
  // A hub that has closed the run has forgotten it, and its refusal too.
  if (reply.refusal() != nullptr || reply.answer() != fb::wire::Answer::closed)
    refusal_ = wire::text(reply.refusal());
  credit_bytes_ = reply.credit_bytes();
  const auto& batches = backlog_.batches();
  for (; !batches.empty() && batches.front().end() <= reply.durable(); backlog_.pop()) {
    if (in_flight_ == 0) continue;
    --in_flight_;
    in_flight_bytes_ -= batches.front().bytes();
  }

  turned_away_ = reply.answer() == fb::wire::Answer::refused;
  if (turned_away_) {
    welcomed_ = false;
  } else if (reply.answer() == fb::wire::Answer::closed) {
    closed_ = true;
  } else if (reply.answer() == fb::wire::Answer::welcome && !welcomed_) {
    welcomed_ = true;
    in_flight_ = in_flight_bytes_ = 0;
  } else if (reply.answer() == fb::wire::Answer::resume && welcomed_) {
    welcomed_ = false;
    // Not at once, since the hub may be asking for time.
    next_word_ = Clock::now() + 50ms;
  }
}

void Link::exchange(std::chrono::milliseconds patience) try {
  // A new socket gets past a connection that died unseen, and a handshake that was refused.
  if (Clock::now() - last_heard_ > silence_limit) connect();
  send_batches();
  speak_if_due();

  std::array<zmq::pollitem_t, 1> items{{{socket_.handle(), 0, ZMQ_POLLIN, 0}}};
  if (zmq::poll(items, patience) == 0) return;
  for (zmq::message_t message; socket_.recv(message, zmq::recv_flags::dontwait);) {
    const wire::ReceivedFrame received({message.data<std::uint8_t>(), message.size()});
    const fb::wire::Frame* frame = received.get();
    if (frame != nullptr && frame->run() == backlog_.run() && frame->body_as_Reply() != nullptr) {
      take(*frame->body_as_Reply());
    }
  }
} catch (const zmq::error_t& error) {
  // The simulator's signals may land on this thread. The next exchange carries on.
  if (error.num() != EINTR) throw;
}

}  // namespace davit::capture
