#include "link.hpp"

#include <array>
#include <cerrno>
#include <utility>

namespace davit::capture {
namespace {

using namespace std::chrono_literals;

constexpr auto ping_interval = 500ms;
constexpr auto silence_limit = 3s;

}  // namespace

Link::Link(const std::string& endpoint, std::string station)
    : socket_(context_, zmq::socket_type::dealer), station_(std::move(station)) {
  socket_.set(zmq::sockopt::linger, 0);
  // Nothing queues for an absent hub: the backlog is the only queue, and it is bounded in bytes.
  socket_.set(zmq::sockopt::immediate, true);
  socket_.set(zmq::sockopt::reconnect_ivl, 50);
  socket_.set(zmq::sockopt::reconnect_ivl_max, 500);
  socket_.set(zmq::sockopt::maxmsgsize, std::int64_t{wire::max_frame_bytes});
  socket_.set(zmq::sockopt::ipv6, endpoint.find('[') != std::string::npos);
  socket_.connect(endpoint);
}

void Link::enqueue(wire::Words records, std::uint32_t count, std::uint64_t mark) {
  builder_.Clear();
  const auto words = builder_.CreateVector(records.data(), records.size());
  const wire::Bytes frame = wire::finish_frame(
      builder_, run_,
      fb::wire::CreateBatch(builder_, next_seq_, count, wire::checksum(records), words));
  backlog_.push_back({next_seq_, next_seq_ + count, mark, {frame.data(), frame.size()}});
  backlog_bytes_ += frame.size();
  next_seq_ += count;
}

void Link::send_batches() {
  while (welcomed_ && in_flight_ < backlog_.size() && in_flight_bytes_ < credit_bytes_) {
    zmq::message_t shared;
    shared.copy(backlog_[in_flight_].frame);
    if (!socket_.send(shared, zmq::send_flags::dontwait)) return;
    in_flight_bytes_ += backlog_[in_flight_++].frame.size();
  }
}

void Link::speak_if_due() {
  const bool leaving = welcomed_ && finishing_ && backlog_.empty();
  if (closed_ || (Clock::now() < next_word_ && leaving == said_goodbye_)) return;

  builder_.Clear();
  const std::uint64_t sent = in_flight_ > 0 ? backlog_[in_flight_ - 1].end : oldest();
  wire::Bytes frame;
  if (!welcomed_) {
    const auto hello = fb::wire::CreateHelloDirect(builder_, station_.c_str(), oldest());
    frame = wire::finish_frame(builder_, run_, hello);
  } else if (leaving) {
    frame = wire::finish_frame(builder_, run_, fb::wire::CreateGoodbye(builder_, sent));
  } else {
    frame = wire::finish_frame(builder_, run_, fb::wire::CreatePing(builder_, sent));
  }
  if (socket_.send(zmq::const_buffer(frame.data(), frame.size()), zmq::send_flags::dontwait)) {
    next_word_ = Clock::now() + ping_interval;
    said_goodbye_ = leaving;
  }
}

void Link::take(const fb::wire::Reply& reply) {
  last_heard_ = Clock::now();
  if (reply.refusal() != nullptr) refusal_ = reply.refusal()->str();
  credit_bytes_ = reply.credit_bytes();
  for (; !backlog_.empty() && backlog_.front().end <= reply.durable(); backlog_.pop_front()) {
    const Batch& done = backlog_.front();
    backlog_bytes_ -= done.frame.size();
    delivered_mark_ = done.mark;
    if (in_flight_ == 0) continue;
    --in_flight_;
    in_flight_bytes_ -= done.frame.size();
  }

  if (reply.answer() == fb::wire::Answer::closed) {
    closed_ = true;
  } else if (reply.answer() == fb::wire::Answer::welcome && !welcomed_) {
    welcomed_ = true;
    in_flight_ = in_flight_bytes_ = 0;
  } else if (reply.answer() == fb::wire::Answer::resume && welcomed_) {
    welcomed_ = false;
    next_word_ = {};
  }
}

void Link::exchange(std::chrono::milliseconds patience) try {
  if (Clock::now() - last_heard_ > silence_limit) welcomed_ = false;
  send_batches();
  speak_if_due();

  std::array<zmq::pollitem_t, 1> items{{{socket_.handle(), 0, ZMQ_POLLIN, 0}}};
  zmq::poll(items, patience);
  for (zmq::message_t message; socket_.recv(message, zmq::recv_flags::dontwait);) {
    const wire::ReceivedFrame received({message.data<std::uint8_t>(), message.size()});
    const fb::wire::Frame* frame = received.get();
    if (frame != nullptr && frame->run() == run_ && frame->body_as_Reply() != nullptr) {
      take(*frame->body_as_Reply());
    }
  }
} catch (const zmq::error_t& error) {
  // The simulator's signals may land on this thread. The next exchange carries on.
  if (error.num() != EINTR) throw;
}

}  // namespace davit::capture
