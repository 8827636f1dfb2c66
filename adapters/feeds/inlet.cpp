#include "davit/feeds/inlet.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include "davit/error.hpp"
#include "davit/system/address.hpp"

namespace davit::feeds {
namespace {

using namespace std::chrono_literals;
using Found = std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)>;

Found resolve(std::string host, std::uint16_t port, int type) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const addrinfo hints{.ai_socktype = type};
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
    throw Error("cannot find the address \"{}\": {}", host, ::gai_strerror(error));
  }
  return {found, ::freeaddrinfo};
}

/// In figures. An IPv4 sender at an IPv6 socket is given as IPv4.
system::Address address_of(const void* address, socklen_t size) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{'0'};
  ::getnameinfo(static_cast<const sockaddr*>(address), size, host.data(), host.size(), port.data(),
                port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  std::string name = host.data();
  if (const std::string_view mapped = "::ffff:"; name.starts_with(mapped))
    name.erase(0, mapped.size());
  return {name.find(':') != std::string::npos ? '[' + name + ']' : name,
          static_cast<std::uint16_t>(std::stoi(port.data()))};
}

system::Address parse(const std::string& text) {
  const auto address =
      system::parse_address(text.find(':') == std::string::npos ? "127.0.0.1:" + text : text);
  if (!address) throw Error("\"{}\" is not an address such as 127.0.0.1:10110", text);
  return *address;
}

}  // namespace

Inlet::Inlet(Origin origin, Tell on_trouble)
    : origin_(std::move(origin)), on_trouble_(std::move(on_trouble)) {
  if (!origin_.udp.empty()) {
    listen();
  } else if (!origin_.tcp.empty()) {
    const system::Address server = parse(origin_.tcp);
    resolve(server.host, server.port, SOCK_STREAM);
    name_ = fmt::format("tcp://{}:{}", server.host, server.port);
  } else {
    name_ = origin_.device.string();
    open_device();
  }
}

void Inlet::complain(const std::string& trouble) {
  if (std::exchange(last_trouble_, trouble) != trouble) on_trouble_(trouble);
}

void Inlet::listen() {
  const system::Address own = parse(origin_.udp);
  if (!system::is_loopback(own.host) && origin_.allow_from.empty()) {
    throw Error(
        "will not listen on {}: anyone could send to it. Name the simulator with --allow-from "
        "ADDRESS",
        origin_.udp);
  }
  for (std::string& sender : origin_.allow_from) {
    const Found found = resolve(sender, 0, SOCK_DGRAM);
    sender = address_of(found->ai_addr, found->ai_addrlen).host;
  }
  const Found found = resolve(own.host, own.port, SOCK_DGRAM);
  source_ = system::Descriptor(::socket(found->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  // UDP drops what does not fit, so ask for as much room as the system gives.
  constexpr int room = 16 << 20;
  ::setsockopt(source_.number(), SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
  if (::bind(source_.number(), found->ai_addr, found->ai_addrlen) != 0) {
    throw Error("cannot listen on {}: {}", origin_.udp, system::last_cause());
  }
  sockaddr_storage bound{};
  socklen_t size = sizeof bound;
  ::getsockname(source_.number(), reinterpret_cast<sockaddr*>(&bound), &size);
  name_ = fmt::format("udp://{}:{}", own.host, address_of(&bound, size).port);
}

void Inlet::connect() {
  const system::Address server = parse(origin_.tcp);
  const Found found = resolve(server.host, server.port, SOCK_STREAM);
  for (const addrinfo* next = found.get(); next != nullptr; next = next->ai_next) {
    system::Descriptor socket(::socket(next->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval patience{2, 0};
    constexpr int on = 1;
    ::setsockopt(socket.number(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    // A simulator whose machine is switched off closes nothing, and a paused one is silent too.
    constexpr int probe_s = 5;
    ::setsockopt(socket.number(), SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    for (const int option : {TCP_KEEPIDLE, TCP_KEEPINTVL})
      ::setsockopt(socket.number(), IPPROTO_TCP, option, &probe_s, sizeof probe_s);
    if (::connect(socket.number(), next->ai_addr, next->ai_addrlen) != 0) continue;
    source_ = std::move(socket);
    return;
  }
  throw Error("cannot connect to {}: {}", name_, system::last_cause());
}

void Inlet::open_device() {
  // A serial line opened the usual way would wait for a carrier.
  const bool is_pipe = origin_.device == "-" || std::filesystem::is_fifo(origin_.device);
  system::Descriptor device(
      origin_.device == "-"
          ? ::dup(STDIN_FILENO)
          : ::open(origin_.device.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
  if (device.number() < 0) throw Error("{}: cannot be read: {}", name_, system::last_cause());
  if (termios line{}; !is_pipe && ::tcgetattr(device.number(), &line) == 0) {
    static const std::map<int, speed_t> speeds{{4800, B4800},   {9600, B9600},   {19200, B19200},
                                               {38400, B38400}, {57600, B57600}, {115200, B115200}};
    if (!speeds.contains(origin_.baud))
      throw Error("the baud rate must be 4800, 9600, 19200, 38400, 57600 or 115200");
    ::cfmakeraw(&line);
    line.c_cflag |= CLOCAL | CREAD;
    ::cfsetspeed(&line, speeds.at(origin_.baud));
    if (::tcsetattr(device.number(), TCSANOW, &line) != 0)
      throw Error("{}: cannot be set up: {}", name_, system::last_cause());
    is_serial_ = true;
  }
  source_ = std::move(device);
}

void Inlet::read_datagram(const std::function<void(std::string_view)>& take) {
  sockaddr_storage from{};
  socklen_t from_size = sizeof from;
  const ssize_t size = ::recvfrom(source_.number(), buffer_.data(), buffer_.size(), MSG_DONTWAIT,
                                  reinterpret_cast<sockaddr*>(&from), &from_size);
  if (size < 0) return;
  const std::string sender = address_of(&from, from_size).host;
  const bool is_allowed = origin_.allow_from.empty()
                              ? system::is_loopback(sender)
                              : std::ranges::count(origin_.allow_from, sender) > 0;
  if (!is_allowed)
    return complain(fmt::format("ignoring {}, which --allow-from does not name", sender));
  take(std::string_view(buffer_).substr(0, size));
}

bool Inlet::read(std::chrono::milliseconds patience,
                 const std::function<void(std::string_view)>& take) {
  try {
    if (source_.number() < 0) is_serial_ ? open_device() : connect();
  } catch (const Error& error) {
    complain(fmt::format("{}; still trying", error.what()));
    std::this_thread::sleep_for(200ms);
    return true;
  }
  pollfd waiting{source_.number(), POLLIN, 0};
  if (::poll(&waiting, 1, static_cast<int>(patience.count())) <= 0) return true;
  if (!origin_.udp.empty()) {
    read_datagram(take);
    return true;
  }

  const ssize_t size = ::read(source_.number(), buffer_.data(), buffer_.size());
  if (size < 0 && (errno == EINTR || errno == EAGAIN)) return true;
  if (size <= 0) {
    take(std::exchange(unfinished_, ""));
    if (origin_.tcp.empty() && !is_serial_) return false;
    source_ = system::Descriptor();
    complain(fmt::format("{} has closed; waiting for it", name_));
    std::this_thread::sleep_for(200ms);
    return true;
  }
  unfinished_.append(buffer_, 0, size);
  std::string_view rest = unfinished_;
  for (std::size_t end = 0; (end = rest.find_first_of("\r\n")) != std::string::npos;
       rest.remove_prefix(end + 1)) {
    if (end > 0) take(rest.substr(0, end));
  }
  constexpr std::size_t max_line_bytes = 1 << 20;
  if (rest.size() > max_line_bytes)
    complain("passing over a line that is longer than the limit of 1 MiB");
  unfinished_ = rest.size() > max_line_bytes ? "" : std::string(rest);
  return true;
}

}  // namespace davit::feeds
