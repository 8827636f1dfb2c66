#include "sender.hpp"

#include <utility>

namespace davit::capture {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t batch_bytes = 256 * 1024;
constexpr auto batch_age = 50ms;
constexpr auto poll_interval = 2ms;

}  // namespace

Sender::Sender(Ring& ring, const std::string& endpoint, std::string station,
               std::size_t backlog_bytes)
    : ring_(ring),
      endpoint_(endpoint),
      backlog_limit_(backlog_bytes),
      link_(endpoint, std::move(station)),
      thread_(&Sender::run, this) {}

Sender::~Sender() {
  stopping_ = true;
  thread_.join();
}

bool Sender::fill_batch() {
  if (link_.backlog_bytes() >= backlog_limit_) return false;
  if (batch_count_ == 0) batch_started_ = Clock::now();
  const bool wanted = hurried_.exchange(false) || flushers_ > 0;
  batch_count_ += ring_.drain(batch_, batch_bytes);
  const bool full = batch_.size() * 8 >= batch_bytes;
  if (batch_count_ > 0 && (full || wanted || Clock::now() - batch_started_ >= batch_age)) {
    link_.enqueue(batch_, std::exchange(batch_count_, 0), ring_.drained());
    batch_.clear();
  }
  return full;
}

void Sender::share_progress() {
  const std::lock_guard lock(mutex_);
  progress_.undelivered_messages = link_.undelivered() + batch_count_;
  progress_.delivered =
      progress_.undelivered_messages == 0 ? ring_.drained() : link_.delivered_mark();
  progress_.welcomed = link_.welcomed();
  progress_.closed = link_.closed();
  progress_.refusal = link_.refusal();
  progressed_.notify_all();
}

void Sender::run() try {
  while (!stopping_) {
    const bool more = fill_batch();
    if (finishing_) link_.finish();
    link_.exchange(more ? 0ms : poll_interval);
    share_progress();
  }
} catch (const std::exception& error) {
  const std::lock_guard lock(mutex_);
  progress_.failure = error.what();
  progressed_.notify_all();
}

Result Sender::flush(Clock::time_point deadline) {
  const std::uint64_t target = ring_.reserved();
  ++flushers_;
  std::unique_lock lock(mutex_);
  const bool done = progressed_.wait_until(
      lock, deadline, [&] { return progress_.delivered >= target || !progress_.failure.empty(); });
  --flushers_;

  if (!progress_.failure.empty()) return {DAVIT_FAILED, progress_.failure};
  if (progress_.refusal != reported_refusal_) {
    reported_refusal_ = progress_.refusal;
    return {DAVIT_REFUSED, reported_refusal_};
  }
  if (done) return {};
  return {DAVIT_TIMEOUT,
          (progress_.welcomed ? "the hub at " + endpoint_ + " has fallen behind"
                              : "no hub answers at " + endpoint_ + " (is `davit serve` running?)") +
              ": " + std::to_string(progress_.undelivered_messages) +
              " or more messages are not acknowledged"};
}

Result Sender::close(Clock::time_point deadline) {
  Result result = flush(deadline);
  if (result.status != DAVIT_OK && result.status != DAVIT_REFUSED) return result;
  finishing_ = true;
  {
    // If the goodbye is lost no data is: the hub closes what a silent source left open.
    std::unique_lock lock(mutex_);
    progressed_.wait_until(lock, deadline, [&] { return progress_.closed || !progress_.welcomed; });
  }
  return result.status == DAVIT_OK ? flush(deadline) : result;
}

}  // namespace davit::capture
