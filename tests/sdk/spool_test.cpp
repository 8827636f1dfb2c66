#include <csignal>

#include "counting.hpp"
#include "davit/records/stations.hpp"
#include "programs.hpp"

namespace davit::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class Spool : public testing::Test {
 protected:
  static std::vector<fs::path> files() {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(spool_folder())) {
      if (entry.path().extension() == ".spool") found.push_back(entry);
    }
    std::ranges::sort(found);
    return found;
  }
  void TearDown() override {
    for (const fs::path& file : files()) fs::remove(file);
  }

  /// A whole exercise, with no hub to take it.
  void leave(const std::string& exercise, int states) const {
    Capture capture("bridge", hub.listen, patient);
    begin(capture, exercise);
    send_states(capture, 0, states);
    capture.end(states / 100.0);
    ASSERT_EQ(capture.close(0ms), DAVIT_TIMEOUT);
    EXPECT_THAT(Capture::last_error(), HasSubstr("waits in " + spool_folder().string()));
  }

  Centre centre;
  hub::Options hub{.listen = socket_in(centre)};
};

TEST_F(Spool, FarMoreThanFitsInMemoryWaitsOnDiskForTheHub) {
  Capture capture("bridge", hub.listen,
                  {.wait_ms = ample.count(), .ring_bytes = 1 << 20, .backlog_bytes = 1 << 20});
  begin(capture, "run");
  send_states(capture, 0, 150'000);
  capture.end(1500);
  EXPECT_GT(files().size(), 1);
  EXPECT_EQ(fs::status(files().at(0).parent_path()).permissions(), fs::perms::owner_all);

  const RunningHub running(centre.data, hub);
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  EXPECT_EQ(states_in_order(centre.exported("run")), 150'000);
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Spool, TheNextRunDeliversWhatEarlierOnesLeft) {
  leave("first", 100);
  leave("second", 60'000);
  const RunningHub running(centre.data, hub);
  Capture next("another", hub.listen);
  begin(next, "third");
  ASSERT_EQ(next.close(ample), DAVIT_OK);
  EXPECT_EQ(states_in_order(centre.exported("first")), 100);
  EXPECT_EQ(states_in_order(centre.exported("second")), 60'000);
  EXPECT_EQ(centre.debrief("second")["station"], "bridge");
}

TEST_F(Spool, ItGoesToNoOtherHubAndTheCommandDeliversIt) {
  leave("run", 100);
  Centre other;
  const RunningHub elsewhere(other.data);
  EXPECT_EQ(run({"davit", "deliver", "--to", elsewhere.endpoint()}).status, 0);
  EXPECT_THAT(other.exercises(), IsEmpty());
  EXPECT_THAT(run({"davit", "deliver", "--to", hub.listen, "--timeout", "0.1"}).err,
              HasSubstr("has not taken"));

  const RunningHub running(centre.data, hub);
  EXPECT_EQ(run({"davit", "deliver", "--to", hub.listen}).status, 0);
  EXPECT_EQ(states_in_order(centre.exported("run")), 100);
}

TEST_F(Spool, AHubOnTheSameMachineScoresAKilledSimulatorsRunAsAborted) {
  Program simulator({"davit-counter", hub.listen, "run", "published"});
  ASSERT_TRUE(eventually([&] { return !files().empty() && fs::file_size(files()[0]) > 50'000; }));
  // A live run's spool is its own.
  EXPECT_EQ(davit_deliver(hub.listen.c_str(), nullptr, 0), DAVIT_OK);
  simulator.signal(SIGKILL);
  simulator.wait();

  const Server server(centre.data, {}, hub.listen);
  ASSERT_TRUE(eventually(
      [&] { return centre.sql("SELECT state FROM exercise_status") == Strings{"scored"}; }));
  EXPECT_GT(states_in_order(centre.exported("run")), 300);
  EXPECT_THAT(warnings(centre.debrief("run")), ElementsAre(HasSubstr("closed as aborted")));
}

TEST_F(Spool, AFileThatIsCutShortCostsOnlyItsTailAndShowsAsAGap) {
  leave("run", 100'000);
  ASSERT_GT(files().size(), 1);
  fs::resize_file(files()[0], fs::file_size(files()[0]) - 100);
  const RunningHub running(centre.data, hub);
  ASSERT_EQ(davit_deliver(hub.listen.c_str(), nullptr, ample.count()), DAVIT_OK);
  const Json debrief = centre.debrief("run");
  EXPECT_GT(debrief["lost"], 0);
  EXPECT_LT(debrief["lost"], 4000);
  EXPECT_EQ(debrief["lost"].get<int>() + debrief["messages"].get<int>(), 100'003);
}

TEST_F(Spool, AFullSpoolLosesMessagesOpenly) {
  Capture capture(
      "bridge", hub.listen,
      {.wait_ms = 500, .ring_bytes = 1 << 20, .backlog_bytes = 1 << 20, .spool_bytes = 1});
  begin(capture, "run");
  int sent = 0;
  while (capture.state(sent / 100.0, "boat", sent, 0) == DAVIT_OK) ++sent;
  EXPECT_LE(files().size(), 1);
  EXPECT_EQ(capture.close(0ms), DAVIT_TIMEOUT);
  EXPECT_THAT(Capture::last_error(), HasSubstr("they are lost"));
}

TEST_F(Spool, ARunDeliveredLateIsNeverFiledUnderTheTraineeChosenSince) {
  {
    Capture capture("bridge", hub.listen);
    capture.begin("old", nullptr, "drill", "lifeboat");
    capture.end(1);
    capture.close(0ms);
  }
  // Ages are known to a millisecond or so, and a loaded machine may add to that.
  std::this_thread::sleep_for(2s);
  records::assign(centre.store, "bridge", {.trainee = "T-2"});
  const RunningHub running(centre.data, hub);
  ASSERT_EQ(davit_deliver(hub.listen.c_str(), nullptr, ample.count()), DAVIT_OK);
  EXPECT_TRUE(centre.debrief("old")["trainee"].is_null());
  EXPECT_EQ(debrief::station_view(centre.store, "bridge")["chosen"]["trainee"], "T-2");
}

}  // namespace
}  // namespace davit::test
