#include "baselines.hpp"

#include <sqlite3.h>
#include <zstd.h>

namespace davit::test {
namespace {

/// Until an empty message comes.
void store_rows(zmq::socket_t& in, const std::filesystem::path& path) {
  sqlite3* database = nullptr;
  sqlite3_stmt* insert = nullptr;
  sqlite3_open(path.c_str(), &database);
  const auto run = [&](const char* sql) { sqlite3_exec(database, sql, nullptr, nullptr, nullptr); };
  run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
      "CREATE TABLE message (id INTEGER PRIMARY KEY, topic INTEGER, time INTEGER, data BLOB);"
      "CREATE INDEX message_by_time ON message (time); BEGIN");
  sqlite3_prepare_v2(database, "INSERT INTO message VALUES (NULL, 1, ?, ?)", -1, &insert, nullptr);
  zmq::message_t message;
  for (std::int64_t count = 1; in.recv(message) && !message.empty(); ++count) {
    sqlite3_bind_int64(insert, 1, Clock::now().time_since_epoch().count());
    sqlite3_bind_blob64(insert, 2, message.data(), message.size(), SQLITE_STATIC);
    if (sqlite3_step(insert) != SQLITE_DONE) throw Error("{}", sqlite3_errmsg(database));
    sqlite3_reset(insert);
    if (count % 10'000 == 0) run("COMMIT; BEGIN");
  }
  run("COMMIT");
  sqlite3_finalize(insert);
  sqlite3_close(database);
}

}  // namespace

PlainRecorder::PlainRecorder(const std::filesystem::path& database) {
  out_.set(zmq::sockopt::sndhwm, 100'000);
  in_.set(zmq::sockopt::rcvhwm, 100'000);
  in_.bind("tcp://127.0.0.1:0");
  out_.connect(in_.get(zmq::sockopt::last_endpoint));
  thread_ = std::jthread([this, database] {
    if (!database.empty()) return store_rows(in_, database);
    for (zmq::message_t message; in_.recv(message) && !message.empty();) continue;
  });
}

void PlainRecorder::send(const Fleet::State& state) {
  const wire::Bytes bytes = state.build(builder_);
  zmq_send(out_.handle(), bytes.data(), bytes.size(), 0);
}

void PlainRecorder::finish() {
  out_.send(zmq::const_buffer());
  thread_.join();
}

std::size_t zstd_size(wire::Words records) {
  constexpr std::size_t block_bytes = 1 << 20;
  std::vector<std::uint8_t> buffer(ZSTD_compressBound(block_bytes));
  std::size_t size = 0;
  for (wire::Bytes rest = wire::bytes_of(records); !rest.empty();) {
    const std::size_t block = std::min(rest.size(), block_bytes);
    size += ZSTD_compress(buffer.data(), buffer.size(), rest.data(), block, ZSTD_CLEVEL_DEFAULT);
    rest = rest.subspan(block);
  }
  return size;
}

}  // namespace davit::test
