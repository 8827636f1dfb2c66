#include "davit/telemetry/json.hpp"
#include "davit/wire/frame.hpp"
#include "every_call.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;
using fb::wire::Answer;
using Heard = std::pair<Answer, std::uint64_t>;

/// Speaks the acknowledged protocol one frame at a time, with the lines of one exercise.
class Peer {
 public:
  explicit Peer(const std::string& endpoint) {
    socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(ample.count()));
    socket_.set(zmq::sockopt::linger, 0);
    socket_.connect(endpoint);
  }

  std::size_t total() const { return lines_.size(); }

  Heard hello() { return ask(fb::wire::CreateHelloDirect(builder_, "bridge", 0)); }
  Heard ping(std::uint64_t sent) { return ask(fb::wire::CreatePing(builder_, sent)); }
  Heard batch(std::size_t from, std::size_t to, bool damaged = false) {
    wire::Records records;
    for (std::size_t i = from; i < to; ++i) wire::append(records, reader_.read(lines_[i]));
    const std::uint64_t checksum = wire::checksum(records) + (damaged ? 1 : 0);
    return ask(fb::wire::CreateBatchDirect(builder_, from, to - from, checksum, &records));
  }
  void babble() { socket_.send(zmq::str_buffer("GET / HTTP/1.1")); }

 private:
  template <class Table>
  Heard ask(flatbuffers::Offset<Table> body) {
    const wire::Bytes frame = wire::finish_frame(builder_, 7, body);
    socket_.send(zmq::const_buffer(frame.data(), frame.size()));
    builder_.Clear();
    zmq::message_t message;
    (void)socket_.recv(message).value();
    const wire::ReceivedFrame reply({message.data<std::uint8_t>(), message.size()});
    return {reply.get()->body_as_Reply()->answer(), reply.get()->body_as_Reply()->durable()};
  }

  Strings lines_ = lines_of(good_stop("LR").lines());
  telemetry::JsonReader reader_;
  flatbuffers::FlatBufferBuilder builder_;
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::dealer};
};

TEST(Hub, SkipsDuplicatesAndAnswersAHoleWithResume) {
  Centre centre;
  const RunningHub hub(centre.data);
  Peer peer(hub.endpoint());
  peer.babble();
  EXPECT_EQ(peer.batch(0, 10), Heard(Answer::resume, 0));
  EXPECT_EQ(peer.hello(), Heard(Answer::welcome, 0));
  EXPECT_EQ(peer.batch(0, 10), Heard(Answer::ack, 10));
  EXPECT_THAT(centre.sql("SELECT messages FROM recording"), ElementsAre("10"));
  EXPECT_EQ(peer.batch(0, 10), Heard(Answer::ack, 10));
  EXPECT_EQ(peer.batch(20, 30), Heard(Answer::resume, 10));
  EXPECT_EQ(peer.ping(20), Heard(Answer::resume, 10));
  EXPECT_EQ(peer.hello(), Heard(Answer::welcome, 10));
  EXPECT_EQ(peer.batch(10, peer.total()), Heard(Answer::ack, peer.total()));
  EXPECT_EQ(centre.debrief("run")["messages"], peer.total());
}

/// Built SDKs are in simulators that nobody will rebuild, so these bytes must always read the same.
TEST(Hub, AFrameOfProtocolVersionOneStillReads) {
  const std::string bytes = read_all(source_tree() / "tests/fuzz/seeds/frame/every-call.bin");
  const wire::ReceivedFrame received(wire::bytes_of(bytes));
  ASSERT_NE(received.get(), nullptr);
  const fb::wire::Batch& batch = *received.get()->body_as_Batch();
  EXPECT_EQ(wire::checksum(wire::records_of(batch)), batch.checksum());
  ASSERT_TRUE(wire::verify(wire::records_of(batch), batch.count()));
  std::string lines;
  for (const wire::Record record : wire::Each{wire::records_of(batch)})
    lines += telemetry::to_json(record.message()) + '\n';
  EXPECT_EQ(lines, every_call);
}

TEST(Hub, ADamagedBatchIsSetAsideAcknowledgedAndShown) {
  Centre centre;
  const RunningHub hub(centre.data);
  Peer peer(hub.endpoint());
  peer.hello();
  peer.batch(0, 10);
  EXPECT_EQ(peer.batch(10, 14, true), Heard(Answer::ack, 14));
  peer.batch(14, peer.total());
  const Json debrief = centre.debrief("run");
  EXPECT_EQ(debrief["lost"], 4);
  EXPECT_THAT(warnings(debrief), ElementsAre(HasSubstr("Lost on the way"), HasSubstr("damaged")));
}

TEST(Hub, ASilentSourceIsScoredAsAbortedAndWhatComesLaterRescoresIt) {
  Centre centre;
  const RunningHub hub(centre.data, {.listen = "tcp://127.0.0.1:0", .sdk_silence = 100ms});
  Peer peer(hub.endpoint());
  peer.hello();
  peer.batch(0, 100);
  ASSERT_TRUE(eventually([&] { return centre.exercises()[0]["state"] == "scored"; }));
  EXPECT_EQ(verdicts(centre.debrief("run"))[0], "not_attempted");
  while (centre.pipeline.work_a_little(store::Stage::compact)) continue;

  peer.batch(100, peer.total());
  EXPECT_THAT(warnings(centre.debrief("run")), IsEmpty());
  EXPECT_EQ(verdicts(centre.debrief("run"))[0], "pass");
}

TEST(Hub, CompactingChangesTheEncodingAndNoMessage) {
  Centre centre;
  const RunningHub hub(centre.data);
  Peer peer(hub.endpoint());
  peer.hello();
  peer.batch(0, 100);
  peer.batch(100, peer.total());
  const std::string before = centre.exported("run");
  EXPECT_THAT(centre.sql("SELECT encoding FROM chunk"), ElementsAre("raw", "raw"));
  while (centre.pipeline.work_a_little(store::Stage::compact)) continue;
  EXPECT_THAT(centre.sql("SELECT encoding FROM chunk"), ElementsAre("columns"));
  EXPECT_EQ(centre.exported("run"), before);
}

TEST(Hub, ServesOnlyThisMachineAndOneToAFolder) {
  const Centre centre;
  const auto error = [&](const char* listen) {
    return error_from([&] { hub::Hub(centre.data, {.listen = listen}); });
  };
  EXPECT_THAT(error("tcp://0.0.0.0:0"), HasSubstr("needs a key"));
  EXPECT_THAT(error("tcp://*:0"), HasSubstr("needs a key"));
  EXPECT_THAT(error("tcp://127.0.0.1"), HasSubstr("looks like"));
  EXPECT_EQ(error("tcp://localhost:0"), "");
  const RunningHub hub(centre.data);
  EXPECT_THAT(error("tcp://127.0.0.1:0"), HasSubstr("already has a hub"));
}

class Subscribing : public testing::Test {
 protected:
  Json finished(const std::string& exercise) {
    EXPECT_TRUE(eventually([&] {
      return !centre
                  .sql("SELECT 1 FROM exercise_status WHERE state != 'recording' AND exercise = '" +
                       exercise + "'")
                  .empty();
    }));
    return centre.debrief(exercise);
  }

  Centre centre;
  Publisher publisher;
  RunningHub hub{centre.data, {.listen = "tcp://127.0.0.1:0", .subscribe = {publisher.endpoint()}}};
  Strings lines = lines_of(good_stop("LR").lines());
};

TEST_F(Subscribing, TwoStationsShareASocketOneInJsonAndOneInFlatBuffers) {
  telemetry::JsonReader reader;
  for (const std::string& line : lines) {
    publisher.send("text", line);
    const wire::Bytes bytes =
        reader.read(line == lines[0] ? replaced(line, "run", "binary") : line);
    publisher.send("binary", std::string(bytes.begin(), bytes.end()));
  }
  for (const char* exercise : {"run", "binary"}) {
    EXPECT_EQ(finished(exercise)["messages"], lines.size());
    EXPECT_EQ(verdicts(finished(exercise))[0], "pass");
  }
}

TEST_F(Subscribing, SeqShowsWhatWasDroppedAndAnImportFillsItIn) {
  for (std::size_t seq = 0; seq < lines.size(); ++seq) {
    if (seq >= 20 && seq < 23) continue;
    publisher.send("bridge", replaced(lines[seq], "{", "{\"seq\":" + std::to_string(seq) + ","));
  }
  EXPECT_EQ(finished("run")["lost"], 3);
  EXPECT_EQ(Centre().score(centre.exported("run"))["lost"], 3);
  EXPECT_EQ(centre.score(good_stop("LR").lines())["lost"], 0);
}

TEST_F(Subscribing, AMalformedMessageIsKeptAndShown) {
  lines[20] = R"({"type":"state","t":NaN})";
  for (const std::string& line : lines) publisher.send("bridge", line);
  const Json debrief = finished("run");
  EXPECT_EQ(verdicts(debrief)[0], "pass");
  EXPECT_THAT(warnings(debrief), Contains(HasSubstr("\"t\" is NaN")));
  EXPECT_THAT(centre.sql("SELECT data FROM rejected"), ElementsAre(lines[20]));
}

TEST_F(Subscribing, MessagesWithNoBeginAreKeptAndCounted) {
  for (std::size_t i = 5; i < 12; ++i) publisher.send("bridge", lines[i]);
  for (const std::string& line : lines) publisher.send("bridge", line);
  EXPECT_EQ(finished("run")["messages"], lines.size());
  EXPECT_THAT(davit(centre.data, {"exercises"}).err, HasSubstr("7 messages"));
}

}  // namespace
}  // namespace davit::test
