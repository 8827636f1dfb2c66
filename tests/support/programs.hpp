#pragma once

#include <optional>
#include <string>
#include <zmq.hpp>

#include "centre.hpp"
#include "davit/system/process.hpp"

/// The built programs, run as users run them.
namespace davit::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;

  Json json() const { return Json::parse(out); }
};

/// A program from build/bin, whose output goes to files.
class Program {
 public:
  /// `command[0]` is the program's name, or the whole path of any other.
  explicit Program(Strings command);

  std::string out() const { return read_all(logs_.path() / "out"); }
  std::string err() const { return read_all(logs_.path() / "err"); }
  int id() const { return process_->id(); }
  void signal(int number) { process_->signal(number); }
  Outcome wait();

 private:
  system::ScratchFolder logs_;
  std::optional<system::Process> process_;
};

inline Outcome run(Strings command) { return Program(std::move(command)).wait(); }

/// `script` runs in the source tree, with `arguments` from $1 on.
Outcome shell(const std::string& script, const Strings& arguments = {});

Outcome davit(const std::filesystem::path& data, const Strings& arguments);

/// `davit serve`, once it is listening.
class Server : public Program {
 public:
  explicit Server(const std::filesystem::path& data, const Strings& arguments = {},
                  const std::string& listen = "tcp://127.0.0.1:0");

  const std::string& endpoint() const { return endpoint_; }
  const std::string& url() const { return url_; }

 private:
  std::string endpoint_;
  std::string url_;
};

/// A simulator with only a PUB socket, on a free port.
class Publisher {
 public:
  Publisher();

  std::string endpoint() const { return socket_.get(zmq::sockopt::last_endpoint); }
  /// The first call waits for a subscriber.
  void send(std::string_view station, std::string_view message);

 private:
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::xpub};
  bool subscribed_ = false;
};

}  // namespace davit::test
