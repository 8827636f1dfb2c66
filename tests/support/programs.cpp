#include "programs.hpp"

#include <fcntl.h>

#include "davit/error.hpp"

namespace davit::test {
namespace {

Strings joined(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Program::Program(Strings command) {
  const auto log = [&](const char* name) {
    return system::Descriptor(
        ::open((logs_.path() / name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  };
  const system::Descriptor out = log("out");
  const system::Descriptor err = log("err");
  command.at(0) = system::installation() / "bin" / command[0];
  process_.emplace(command, std::vector<system::Redirect>{{out.number(), 1}, {err.number(), 2}});
}

Outcome Program::wait() {
  const system::Exit exit = process_->wait();
  return {exit.signal != 0 ? 128 + exit.signal : exit.status, out(), err()};
}

Outcome shell(const std::string& script, const Strings& arguments) {
  return run(
      joined({"/usr/bin/env", "-C", source_tree(), "bash", "-euc", script, "bash"}, arguments));
}

Outcome davit(const std::filesystem::path& data, const Strings& arguments) {
  return run(joined({"davit", "--data", data}, arguments));
}

Server::Server(const std::filesystem::path& data, const Strings& arguments,
               const std::string& listen)
    : Program(joined(
          {"davit", "serve", "--json", "--data", data, "--listen", listen, "--http", "127.0.0.1:0"},
          arguments)) {
  if (!eventually([&] { return out().ends_with('\n'); })) throw Error("the hub did not start");
  endpoint_ = Json::parse(out())["listen"];
  url_ = Json::parse(out())["url"];
}

Publisher::Publisher() {
  socket_.set(zmq::sockopt::sndhwm, 0);
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::rcvtimeo, 60'000);
  socket_.bind("tcp://127.0.0.1:0");
}

void Publisher::send(std::string_view station, std::string_view message) {
  if (zmq::message_t subscription; !subscribed_ && !socket_.recv(subscription)) {
    throw Error("nobody subscribed");
  }
  subscribed_ = true;
  socket_.send(zmq::buffer(station), zmq::send_flags::sndmore);
  socket_.send(zmq::buffer(message));
}

}  // namespace davit::test
