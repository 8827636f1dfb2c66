#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "davit/system/files.hpp"

namespace davit::system {

/// Whole messages between two processes, over one end of a socket pair.
class Channel {
 public:
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// False if the peer is gone or the deadline has passed.
  bool send(std::span<const std::uint8_t> message, Deadline deadline = {});

  /// The next message, padded to whole words. Nothing if the peer is gone or the deadline passed.
  std::optional<std::vector<std::uint64_t>> receive(Deadline deadline = {});

 private:
  bool write(const void* data, std::size_t size, Deadline deadline);
  bool read(void* data, std::size_t size, Deadline deadline);

  Descriptor socket_;
};

std::pair<Descriptor, Descriptor> socket_pair();

}  // namespace davit::system
