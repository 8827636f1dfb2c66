#pragma once

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <string>
#include <thread>

#include "link.hpp"
#include "ring.hpp"

namespace davit::capture {

struct Result {
  davit_status status = DAVIT_OK;
  std::string cause;
};

/// The SDK's thread: it drains the ring, seals batches by size or age, and works the link.
class Sender {
 public:
  /// A publisher that `can_wait` is held back to the pace of a hub that is there.
  Sender(Ring& ring, Destination destination, std::string station, bool can_wait);
  ~Sender();

  /// Has what is in the ring sent now, without waiting for its batch to fill or to age.
  void hurry() { hurried_ = true; }

  Result flush(Clock::time_point deadline);

  /// Flushes, then tells the hub that nothing more will come; or leaves the rest in the spool.
  Result close(Clock::time_point deadline);

 private:
  void run();
  void stop();
  bool has_room() const;
  /// Returns how many bytes it took from the ring.
  std::size_t fill_batch();
  void share_progress();

  Ring& ring_;
  Destination destination_;
  bool can_wait_;

  // The thread's own.
  Backlog backlog_;
  Link link_;
  wire::Records batch_;
  std::uint32_t batch_count_ = 0;
  Clock::time_point batch_started_;

  std::atomic<int> flushers_ = 0;
  std::atomic<bool> hurried_ = false;
  std::atomic<bool> finishing_ = false;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;
  std::condition_variable progressed_;
  struct Progress {
    std::uint64_t delivered = 0;
    std::uint64_t undelivered_messages = 0;
    bool welcomed = false;
    bool turned_away = false;
    bool closed = false;
    std::string refusal;
    std::string failure;
  } progress_;
  std::string reported_refusal_;

  /// Delivers what earlier runs left, if they left anything.
  std::future<int> courier_;
  std::thread thread_;
};

}  // namespace davit::capture
