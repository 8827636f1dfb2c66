#include "ring.hpp"

#include <algorithm>
#include <bit>

namespace davit::capture {
namespace {

// A slot is two header words and its space. The first is 0 until the commit, and then holds the
// slot's length in words and the message's size. The second holds its offset and the losses.
constexpr std::size_t header_words = 2;

std::uint64_t halves(std::uint64_t low, std::uint64_t high) { return low | high << 32; }
std::uint32_t low_half(std::uint64_t word) { return static_cast<std::uint32_t>(word); }
std::uint32_t high_half(std::uint64_t word) { return static_cast<std::uint32_t>(word >> 32); }

void announce(std::uint64_t& header, std::size_t words, std::size_t message_bytes) {
  std::atomic_ref(header).store(halves(words, message_bytes), std::memory_order_release);
}

}  // namespace

Ring::Ring(std::size_t bytes) : words_(std::bit_ceil(wire::words_for(bytes))) {}

std::optional<Ring::Slot> Ring::reserve(std::size_t bytes, bool may_use_reserve) {
  const std::size_t capacity = words_.size();
  const std::size_t limit = may_use_reserve ? capacity : capacity - capacity / 8;
  const std::size_t words = header_words + wire::words_for(bytes);
  for (;;) {
    // The tail is read first, so that it can never seem to be past the head.
    const std::uint64_t tail = known_tail_.load(std::memory_order_acquire);
    std::uint64_t head = head_.load(std::memory_order_relaxed);
    const std::size_t at = head & (capacity - 1);
    const std::size_t skipped = at + words > capacity ? capacity - at : 0;
    if (head + skipped + words - tail > limit) {
      const std::uint64_t latest = tail_.load(std::memory_order_acquire);
      if (latest == tail) return std::nullopt;
      known_tail_.store(latest, std::memory_order_release);
      continue;
    }
    if (!head_.compare_exchange_weak(head, head + skipped + words)) continue;

    // The reader wrote there last. Fetching it now spares a later call the wait.
    for (std::size_t word = 0; word < 32; word += 8)
      __builtin_prefetch(&words_[(at + 96 + word) & (capacity - 1)], 1);
    if (skipped > 0) announce(words_[at], skipped, 0);
    std::uint64_t* header = &words_[skipped > 0 ? 0 : at];
    return Slot{
        header,
        {reinterpret_cast<std::uint8_t*>(header + header_words), (words - header_words) * 8}};
  }
}

void Ring::commit(Slot slot, wire::Bytes message) {
  if (message.empty()) {
    count_loss();
  } else {
    const std::uint32_t lost = lost_.load(std::memory_order_relaxed) > 0 ? lost_.exchange(0) : 0;
    slot.header[1] = halves(message.data() - slot.space.data(), lost);
  }
  announce(*slot.header, header_words + slot.space.size() / 8, message.size());
}

std::uint32_t Ring::drain(wire::Records& batch, std::size_t limit_bytes) {
  std::uint64_t tail = drained();
  std::uint32_t count = 0;
  while (batch.size() * 8 < limit_bytes) {
    std::uint64_t* header = &words_[tail & (words_.size() - 1)];
    const std::uint64_t first = std::atomic_ref(*header).load(std::memory_order_acquire);
    if (first == 0) break;
    if (high_half(first) > 0) {
      const auto* space = reinterpret_cast<const std::uint8_t*>(header + header_words);
      wire::append(batch, {space + low_half(header[1]), high_half(first)}, high_half(header[1]));
      ++count;
    }
    // Any of these words may be a header next time round.
    std::fill_n(header, low_half(first), 0);
    tail += low_half(first);
  }
  tail_.store(tail, std::memory_order_release);
  return count;
}

}  // namespace davit::capture
