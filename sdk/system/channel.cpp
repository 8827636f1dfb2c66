#include "davit/system/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "davit/error.hpp"
#include "davit/system/memory.hpp"

namespace davit::system {
namespace {

/// Repeats `step`, a send or a recv that does not wait, until `size` bytes have moved.
template <class Step>
bool transfer(int socket, short event, std::size_t size, Channel::Deadline deadline, Step step) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = step(done);
    if (moved > 0) {
      done += static_cast<std::size_t>(moved);
      continue;
    }
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) return false;
    int wait_ms = -1;
    if (deadline) {
      const auto left = *deadline - std::chrono::steady_clock::now();
      wait_ms = static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(left).count());
      if (wait_ms <= 0) return false;
    }
    pollfd ready{socket, event, 0};
    ::poll(&ready, 1, wait_ms);
  }
  return true;
}

}  // namespace

bool Channel::write(const void* data, std::size_t size, Deadline deadline) {
  return transfer(socket_.number(), POLLOUT, size, deadline, [&](std::size_t done) {
    return ::send(socket_.number(), static_cast<const char*>(data) + done, size - done,
                  MSG_DONTWAIT | MSG_NOSIGNAL);
  });
}

bool Channel::read(void* data, std::size_t size, Deadline deadline) {
  return transfer(socket_.number(), POLLIN, size, deadline, [&](std::size_t done) {
    return ::recv(socket_.number(), static_cast<char*>(data) + done, size - done, MSG_DONTWAIT);
  });
}

bool Channel::send(std::span<const std::uint8_t> message, Deadline deadline) {
  const std::uint64_t size = message.size();
  return write(&size, sizeof size, deadline) && write(message.data(), size, deadline);
}

std::optional<std::vector<std::uint64_t>> Channel::receive(Deadline deadline) {
  constexpr std::uint64_t max_bytes = std::uint64_t{8} << 30;
  std::uint64_t size = 0;
  if (!read(&size, sizeof size, deadline) || size > max_bytes) return std::nullopt;
  std::vector<std::uint64_t> words = zeroed_words((size + 7) / 8);
  if (!read(words.data(), size, deadline)) return std::nullopt;
  return words;
}

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot make a socket pair: {}", last_cause());
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace davit::system
