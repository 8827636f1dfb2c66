// Who and what the hub takes: keys, limits, and stations that misbehave.

#include "counting.hpp"
#include "davit/hub/keys.hpp"
#include "davit/wire/key.hpp"
#include "programs.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;

/// The hub listens on every address, and is reached through loopback.
class Keys : public testing::Test {
 protected:
  std::string key_for(const std::string& station) const {
    std::string file = centre.scratch.path() / (station + ".key");
    EXPECT_EQ(davit(centre.data, {"keys", "add", station, "-o", file}).status, 0);
    return file;
  }
  davit_status record(const std::string& exercise, const std::string& key_file,
                      std::chrono::milliseconds timeout) const {
    Capture capture(key_file.empty() ? "bridge" : nullptr, endpoint,
                    {.spool_folder = "", .key_file = key_file.c_str()});
    begin(capture, exercise);
    capture.end(1);
    return capture.close(timeout);
  }

  Centre centre;
  std::string key = key_for("bridge");
  RunningHub hub{centre.data, {.listen = "tcp://0.0.0.0:0", .also_listen = {"tcp://127.0.0.1:0"}}};
  std::string endpoint = replaced(hub.endpoint(), "0.0.0.0", "127.0.0.1");
};

TEST_F(Keys, AStationWithItsKeyRecordsAndThisMachineNeedsNone) {
  EXPECT_EQ(record("keyed", key, ample), DAVIT_OK);
  EXPECT_EQ(record("added-while-serving", key_for("bridge 2"), ample), DAVIT_OK);
  endpoint = hub.endpoints().at(1);
  EXPECT_EQ(record("local", "", ample), DAVIT_OK);
  EXPECT_THAT(centre.sql("SELECT station FROM exercise_status"),
              ElementsAre("bridge", "bridge 2", "bridge"));
  EXPECT_EQ(std::filesystem::status(key).permissions(), std::filesystem::perms(0600));
  EXPECT_THAT(read_all(centre.data / "davit.db-wal"),
              Not(HasSubstr(wire::parse_key(read_all(key))->secret_key)));
  EXPECT_THAT(davit(centre.data, {"keys", "add", "bridge", "-o", key}).err,
              HasSubstr("exists already"));
}

TEST_F(Keys, NoKeyOrAnUnlistedOneGetsNothingIn) {
  EXPECT_EQ(record("plain", "", 500ms), DAVIT_TIMEOUT);
  const std::string withdrawn = key_for("former");
  EXPECT_EQ(davit(centre.data, {"keys", "remove", "former"}).status, 0);
  EXPECT_EQ(record("unlisted", withdrawn, 500ms), DAVIT_TIMEOUT);
  EXPECT_THAT(Capture::last_error(), HasSubstr("davit keys add"));
  EXPECT_EQ(record("keyed", key, ample), DAVIT_OK);
  EXPECT_THAT(centre.sql("SELECT id FROM exercise"), ElementsAre("keyed"));
  EXPECT_EQ(davit(centre.data, {"keys", "list", "--json"}).json().size(), 1);
}

TEST_F(Keys, AKeySpeaksOnlyForItsOwnStationAndOnlyUntilItIsWithdrawn) {
  EXPECT_FALSE(Capture("other", endpoint, {.key_file = key.c_str()}).is_open());
  EXPECT_STREQ(Capture::last_error(), "the key is for the station bridge");
  EXPECT_EQ(
      record("edited",
             centre.write("edited.key", replaced(read_all(key), "station bridge", "station other")),
             ample),
      DAVIT_REFUSED);
  EXPECT_THAT(Capture::last_error(), HasSubstr("not allowed for the station \"other\""));

  Capture capture("bridge", endpoint, {.spool_folder = "", .key_file = key.c_str()});
  begin(capture, "run");
  ASSERT_EQ(capture.flush(ample), DAVIT_OK);
  hub::remove_keys(centre.store, "bridge");
  send_states(capture, 0, 10);
  EXPECT_EQ(capture.close(ample), DAVIT_REFUSED);
  EXPECT_THAT(centre.sql("SELECT messages FROM recording"), ElementsAre("2"));
}

TEST_F(Keys, AKeyFileSavedOnWindowsWorksAndADamagedOneIsNamed) {
  std::string text;
  for (const std::string& line : lines_of(read_all(key))) text += line + "\r\n";
  EXPECT_EQ(record("crlf", centre.write("crlf.key", "\xEF\xBB\xBF" + text), ample), DAVIT_OK);
  const std::string damaged = centre.write("cut.key", text.substr(0, text.size() - 9));
  EXPECT_FALSE(Capture("bridge", endpoint, {.key_file = damaged.c_str()}).is_open());
  EXPECT_THAT(Capture::last_error(), HasSubstr("cut.key is not one that"));
}

TEST(Hub, AStationBeyondTheLimitIsToldSoAtOnce) {
  Centre centre;
  const RunningHub hub(centre.data, {.listen = "tcp://127.0.0.1:0", .max_stations = 2});
  const auto record = [&](const std::string& station) {
    Capture capture(station, hub.endpoint(), {.spool_folder = ""});
    capture.bookmark(0, "");
    capture.flush(ample);
    return std::string(Capture::last_error());
  };
  for (const char* station : {"a", "b", "a"}) EXPECT_THAT(record(station), Not(HasSubstr("limit")));
  EXPECT_THAT(record("c"), HasSubstr("limit of 2 stations"));
}

TEST(Hub, AnExerciseBeyondTheLimitIsClosedAndTheRestIsKept) {
  Centre centre;
  const RunningHub hub(centre.data, {.listen = "tcp://127.0.0.1:0", .max_exercise_bytes = 1 << 20});
  Capture capture("bridge", hub.endpoint(), patient);
  begin(capture, "run");
  send_states(capture, 0, 50'000);
  EXPECT_EQ(capture.close(ample), DAVIT_REFUSED);
  EXPECT_THAT(Capture::last_error(), HasSubstr("limit of 1 MiB"));
  EXPECT_EQ(centre.debrief("run")["state"], "scored");
  EXPECT_EQ(states_in_order(centre.exported("run")) + store::messages_set_aside(centre.store),
            50'000);
}

TEST(Hub, TooManyEntitiesFailThatExerciseAndAreRefusedInAFile) {
  Centre centre;
  const RunningHub hub(centre.data);
  Capture capture("bridge", hub.endpoint(), patient);
  begin(capture, "run");
  for (int i = 0; i < 100'000; ++i) capture.entity(std::to_string(i), DAVIT_FLOE);
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  EXPECT_THAT(warnings(centre.debrief("run")), Contains(HasSubstr("limit of 100000 entities")));
  EXPECT_THAT(error_from([&] { Centre().import_telemetry(centre.exported("run")); }),
              HasSubstr(":100002: the exercise has more than the limit"));
}

TEST(Hub, AFloodingStationDoesNotStarveAnother) {
  Centre centre;
  const RunningHub hub(centre.data);
  std::atomic<int> flooded = 0;
  const std::jthread flood([&](const std::stop_token& stop) {
    Capture capture("flood", hub.endpoint(),
                    {.ring_bytes = 1 << 20, .backlog_bytes = 16 << 20, .spool_folder = ""});
    for (; !stop.stop_requested(); ++flooded) capture.state(1, "boat", flooded, 0);
    capture.close(0ms);
  });
  ASSERT_TRUE(eventually([&] { return store::messages_set_aside(centre.store) > 50'000; }));
  Capture quiet("quiet", hub.endpoint());
  begin(quiet, "run");
  for (int i = 0; i < 10; ++i) {
    send_states(quiet, i, i + 1);
    ASSERT_EQ(quiet.flush(ample), DAVIT_OK);
  }
  EXPECT_EQ(states_in_order(centre.exported("run")), 10);
}

TEST(Hub, AStationWhoseMessagesCannotBeFiledHoldsUpNoOther) {
  Centre centre;
  centre.import_telemetry(good_stop("LR").lines());
  centre.sql("UPDATE chunk SET checksum = 0");
  const RunningHub hub(centre.data);
  // Its id is taken, and the stored copy cannot be read to compare them.
  Capture stuck("stuck", hub.endpoint(), {.spool_folder = ""});
  begin(stuck, "run");
  stuck.end(1);
  EXPECT_EQ(stuck.flush(ample), DAVIT_REFUSED);
  EXPECT_THAT(Capture::last_error(), HasSubstr("damaged"));

  Capture sound("sound", hub.endpoint());
  begin(sound, "other");
  EXPECT_EQ(sound.close(ample), DAVIT_OK);
  EXPECT_TRUE(debrief::status_view(centre.store)["hub_trouble"].is_null());
}

}  // namespace
}  // namespace davit::test
