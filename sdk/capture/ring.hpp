#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "davit/wire/records.hpp"

namespace davit::capture {

/// A bounded queue of messages that any number of threads fill, without locks, and one drains.
///
/// Loss policy: when it is full the new message is dropped, and the count travels with the next
/// one that gets in. States and controls may fill only seven eighths, so a flood of them cannot
/// crowd out a task or the end.
class Ring {
 public:
  /// Space in which its holder builds one message. It must be committed, and soon: the reader
  /// waits at it.
  struct Slot {
    std::uint64_t* header;
    std::span<std::uint8_t> space;
  };

  explicit Ring(std::size_t bytes);

  std::optional<Slot> reserve(std::size_t bytes, bool may_use_reserve);

  /// `message` lies in the slot's space. If it is empty, the slot counts as one loss.
  void commit(Slot slot, wire::Bytes message);

  void count_loss() { lost_.fetch_add(1, std::memory_order_relaxed); }

  /// Moves committed messages to `batch` until it holds `limit_bytes`. Returns how many.
  std::uint32_t drain(wire::Records& batch, std::size_t limit_bytes);

  /// Positions that only grow: a message reserved by now is drained once `drained` reaches this.
  std::uint64_t reserved() const { return head_.load(std::memory_order_acquire); }
  std::uint64_t drained() const { return tail_.load(std::memory_order_relaxed); }

 private:
  std::vector<std::uint64_t> words_;
  alignas(64) std::atomic<std::uint64_t> head_ = 0;
  std::atomic<std::uint32_t> lost_ = 0;
  /// Some earlier `tail_`, so that writers seldom touch the reader's cache line.
  std::atomic<std::uint64_t> known_tail_ = 0;
  alignas(64) std::atomic<std::uint64_t> tail_ = 0;
};

}  // namespace davit::capture
