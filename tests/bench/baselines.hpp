#pragma once

#include <filesystem>
#include <thread>
#include <zmq.hpp>

#include "fleet.hpp"

/// The usual ways to do what Davit does, to be measured beside it.
namespace davit::test {

/// A FlatBuffers table and a `zmq_send` for each message, over loopback, to a thread.
class PlainRecorder {
 public:
  /// With a `database`, the thread stores a row for each message, with an index on its time, in
  /// durable transactions of 10,000. Without, it throws them away.
  explicit PlainRecorder(const std::filesystem::path& database = {});

  void send(const Fleet::State& state);

  /// Returns when all that was sent is stored.
  void finish();

 private:
  zmq::context_t sending_;
  zmq::context_t receiving_;
  zmq::socket_t out_{sending_, zmq::socket_type::push};
  zmq::socket_t in_{receiving_, zmq::socket_type::pull};
  flatbuffers::FlatBufferBuilder builder_;
  std::jthread thread_;
};

/// The size of messages after zstd at its default level, laid end to end in blocks of 1 MiB.
std::size_t zstd_size(wire::Words records);

}  // namespace davit::test
