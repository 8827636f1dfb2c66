#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "davit/system/files.hpp"

namespace davit::feeds {

/// Where live input comes from. One of the first three is set.
struct Origin {
  /// [HOST:]PORT to listen on.
  std::string udp;
  /// HOST:PORT to connect to, and to connect to again.
  std::string tcp;
  /// A serial device or a pipe.
  std::filesystem::path device;
  /// The senders that UDP takes from, beyond this machine.
  std::vector<std::string> allow_from;
  int baud = 4800;
};

/// Hands on whole datagrams, or whole lines.
class Inlet {
 public:
  using Tell = std::function<void(const std::string&)>;

  /// Throws if the origin cannot be used. A TCP server that is not there yet is waited for.
  Inlet(Origin origin, Tell on_trouble);

  /// With the port that was really taken.
  const std::string& name() const { return name_; }

  /// Waits up to `patience`, and passes on what has come. False when a pipe has ended.
  bool read(std::chrono::milliseconds patience, const std::function<void(std::string_view)>& take);

 private:
  void listen();
  void connect();
  void open_device();
  void read_datagram(const std::function<void(std::string_view)>& take);
  /// Says it unless it was the last thing said.
  void complain(const std::string& trouble);

  Origin origin_;
  Tell on_trouble_;
  std::string name_;
  system::Descriptor source_;
  bool is_serial_ = false;
  std::string buffer_ = std::string(1 << 16, '\0');
  std::string unfinished_;
  std::string last_trouble_;
};

}  // namespace davit::feeds
