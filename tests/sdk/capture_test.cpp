#include "davit/capture.hpp"

#include <cmath>

#include "counting.hpp"
#include "every_call.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;

TEST(Capture, EveryCallStoresItsMessage) {
  Centre centre;
  const RunningHub hub(centre.data);
  Capture c("bridge", hub.endpoint());
  const std::vector<davit_vertex> outline{{1, 2}, {3, 4}, {5, 7}};
  c.begin("run", "T", "s", "ice", "2027-01-04T09:00:00Z", 600);
  c.entity("a", DAVIT_OWN_SHIP, 9, 3);
  c.entity("b", DAVIT_FLOE, outline);
  c.state(0, "a", 1, 2, 3, 4, 5);
  c.state_lat_lon(1, "a", 60, -146, 7, 8, 9);
  c.environment(2, 350, 8, 1.5);
  c.task(3, "LR", "b");
  c.outcome(4, "LR", false);
  c.activity(5, "f1", "f4", 'I', "ice");
  c.controls(6, 0.5, -10, 1, -1);
  c.contact(7, "b", 0.25);
  c.recovered(8, "b");
  c.pause(9, true);
  c.rewind(8);
  c.bookmark(10, "sjø");
  c.metric(11, "fuel_kg", 12);
  c.custom(12, "radio", "over");
  c.end(13, true);
  ASSERT_EQ(c.close(ample), DAVIT_OK);
  EXPECT_EQ(centre.exported("run"), every_call);
}

TEST(Capture, TheHubMayStartLateAndRestartMidway) {
  Centre centre;
  const hub::Options options{.listen = socket_in(centre)};
  Capture capture("bridge", options.listen, patient);
  begin(capture, "run");
  send_states(capture, 0, 50'000);
  EXPECT_EQ(capture.flush(20ms), DAVIT_TIMEOUT);
  EXPECT_THAT(Capture::last_error(), HasSubstr("no hub answers"));
  {
    const RunningHub first(centre.data, options);
    ASSERT_EQ(capture.flush(ample), DAVIT_OK);
    send_states(capture, 50'000, 100'000);
  }
  send_states(capture, 100'000, 150'000);
  const RunningHub second(centre.data, options);
  capture.end(1500);
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  EXPECT_EQ(states_in_order(centre.exported("run")), 150'000);
}

TEST(Capture, ManyStationsRecordAtOnceAndNeverMix) {
  Centre centre;
  const RunningHub hub(centre.data);
  {
    std::vector<std::jthread> stations;
    stations.reserve(16);
    for (int i = 0; i < 16; ++i) {
      stations.emplace_back([&, i] {
        Capture capture("bridge-" + std::to_string(i), hub.endpoint(), patient);
        begin(capture, std::to_string(i));
        send_states(capture, 0, 5000 + i);
        capture.end(60);
        EXPECT_EQ(capture.close(ample), DAVIT_OK);
      });
    }
  }
  for (int i = 0; i < 16; ++i) {
    EXPECT_EQ(states_in_order(centre.exported(std::to_string(i))), 5000 + i);
    EXPECT_EQ(centre.debrief(std::to_string(i))["station"], "bridge-" + std::to_string(i));
  }
}

TEST(Capture, SeveralThreadsMayPublishThroughASmallRing) {
  Centre centre;
  const RunningHub hub(centre.data);
  Capture capture("bridge", hub.endpoint(), {.wait_ms = ample.count(), .ring_bytes = 1 << 20});
  begin(capture, "run");
  const Strings ids{"a", "a-much-longer-name", "ccc", std::string(300, 'd')};
  {
    std::vector<std::jthread> threads;
    threads.reserve(ids.size());
    for (const std::string& id : ids)
      threads.emplace_back([&] { send_states(capture, 0, 20'000, id); });
  }
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  const std::string lines = centre.exported("run");
  for (const std::string& id : ids) EXPECT_EQ(states_in_order(lines, id), 20'000);
}

TEST(Capture, WhatDoesNotFitIsCountedAsAGapAndTheEndStillGetsThrough) {
  Centre centre;
  Capture capture("bridge", socket_in(centre),
                  {.ring_bytes = 1 << 20, .backlog_bytes = 1, .spool_folder = ""});
  begin(capture, "run");
  int dropped = 0;
  for (int i = 0; i < 20'000; ++i) dropped += capture.state(i, "boat", 0, 0) == DAVIT_FULL ? 1 : 0;
  ASSERT_GT(dropped, 0);
  EXPECT_EQ(capture.end(20'000), DAVIT_OK);

  const RunningHub hub(centre.data, {.listen = socket_in(centre)});
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  const Json debrief = centre.debrief("run");
  EXPECT_EQ(debrief["lost"], dropped);
  EXPECT_EQ(debrief["messages"], 20'003 - dropped);
  EXPECT_THAT(warnings(debrief),
              ElementsAre(HasSubstr("Lost on the way: " + std::to_string(dropped))));
}

TEST(Capture, BadMessagesAreRefusedAtOnceAndShowInTheDebrief) {
  Centre centre;
  const RunningHub hub(centre.data);
  Capture capture("bridge", hub.endpoint());
  begin(capture, "run");
  EXPECT_EQ(capture.state(1, "boat", std::nan(""), 0), DAVIT_INVALID);
  EXPECT_STREQ(Capture::last_error(), "north_m is NaN or infinite");
  EXPECT_EQ(capture.task(1, nullptr, "x"), DAVIT_INVALID);
  EXPECT_EQ(capture.bookmark(1, std::string(300'000, 'x')), DAVIT_INVALID);
  EXPECT_EQ(capture.publish(wire::bytes_of("not a FlatBuffer")), DAVIT_INVALID);
  capture.end(2);
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  EXPECT_THAT(warnings(centre.debrief("run")),
              ElementsAre(HasSubstr("north_m is NaN"), HasSubstr("task is missing"),
                          HasSubstr("Lost on the way: 2 messages")));
}

TEST(Capture, AnExerciseLeftOpenClosesAsAborted) {
  Centre centre;
  const RunningHub hub(centre.data);
  Capture capture("bridge", hub.endpoint());
  begin(capture, "ended-by-the-next");
  begin(capture, "ended-by-closing");
  ASSERT_EQ(capture.flush(ample), DAVIT_OK);
  EXPECT_EQ(centre.debrief("ended-by-closing")["state"], "recording");
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  for (const char* id : {"ended-by-the-next", "ended-by-closing"}) {
    EXPECT_THAT(warnings(centre.debrief(id)), ElementsAre(HasSubstr("closed as aborted")));
  }
}

TEST(Capture, TwiceIsOnceAndAClashIsRefusedButKept) {
  Centre centre;
  const RunningHub hub(centre.data);
  const auto record = [&](int states) {
    Capture capture("bridge", hub.endpoint());
    begin(capture, "run");
    send_states(capture, 0, states);
    capture.end(9);
    return capture.close(ample);
  };
  EXPECT_EQ(record(10), DAVIT_OK);
  EXPECT_EQ(record(10), DAVIT_OK);
  EXPECT_EQ(record(11), DAVIT_REFUSED);
  EXPECT_THAT(Capture::last_error(), HasSubstr("\"run\" already exists with other content"));
  EXPECT_EQ(centre.exercises().size(), 1);
  EXPECT_THAT(centre.sql("SELECT messages, repeats FROM recording"), ElementsAre("13|", "14|run"));
  EXPECT_THAT(warnings(centre.debrief("run")), ElementsAre(HasSubstr("another recording")));
}

TEST(Capture, AThousandOpensAndClosesLeaveNothingBehind) {
  Centre centre;
  const RunningHub hub(centre.data);
  const auto count = [](const char* what) {
    return std::distance(std::filesystem::directory_iterator(std::string("/proc/self/") + what),
                         {});
  };
  const auto record = [&](int number) {
    Capture capture("bridge", hub.endpoint(), {.ring_bytes = 1 << 20});
    if (number % 100 == 0) begin(capture, std::to_string(number));
    return capture.close(number % 10 == 0 ? ample : 0ms);
  };
  ASSERT_EQ(record(0), DAVIT_OK);
  const auto [files, threads] = std::pair(count("fd"), count("task"));
  for (int number = 1; number < 1000; ++number)
    ASSERT_EQ(record(number), DAVIT_OK) << Capture::last_error();
  EXPECT_TRUE(eventually([&] { return count("fd") <= files && count("task") <= threads; }));
  EXPECT_EQ(centre.exercises().size(), 10);
}

TEST(Capture, PausingSpeedingUpAndRewindingGiveTheScoreOfTheFinalRun) {
  Centre centre;
  const RunningHub hub(centre.data);
  Capture c("bridge", hub.endpoint());
  const auto lie = [&](int from_s, int to_s, double east_m) {
    for (int t = from_s; t <= to_s; ++t) c.state(t, "boat", 0, east_m, 0, 0, 0);
  };
  begin(c, "run");
  c.entity("person", DAVIT_PERSON);
  c.state(0, "person", 0, 3);
  c.environment(0, 0, 8);
  c.task(0, "PIW1", "person");
  lie(0, 6, 0);
  c.pause(6, true);
  ASSERT_EQ(c.flush(ample), DAVIT_OK);
  EXPECT_EQ(debrief::station_view(centre.store, "bridge")["paused"], true);
  c.pause(6, false);
  lie(7, 20, 3);
  c.contact(20, "person");
  c.rewind(6);
  lie(7, 40, 0);
  c.end(40);
  ASSERT_EQ(c.close(ample), DAVIT_OK);

  const Json debrief = centre.debrief("run");
  EXPECT_EQ(verdicts(debrief)[1], "pass");
  EXPECT_EQ(debrief["tasks"][1]["measures"][2]["value"], 40);
  EXPECT_THAT(warnings(debrief), IsEmpty());
  EXPECT_THAT(centre.exported("run"), HasSubstr("contact"));
}

TEST(Capture, AHandleThatFailedToOpenIsHarmless) {
  Capture capture("bridge", "no-scheme");
  EXPECT_FALSE(capture.is_open());
  EXPECT_THAT(Capture::last_error(), HasSubstr("no-scheme"));
  EXPECT_EQ(capture.end(0), DAVIT_FAILED);
  EXPECT_EQ(capture.close(ample), DAVIT_FAILED);
}

}  // namespace
}  // namespace davit::test
