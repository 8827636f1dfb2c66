#include "counting.hpp"
#include "programs.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;

/// The simulator sends the boat and a person 1.5 m off it. Without wind that cannot be judged.
class Joining : public testing::Test {
 protected:
  void start(const std::string& exercise) {
    begin(simulator, exercise);
    simulator.entity("person", DAVIT_PERSON);
    simulator.state(0, "person", 0, 3);
    simulator.task(0, "PIW1", "person");
  }
  void lie(int from_s, int to_s) {
    for (int t = from_s; t <= to_s; ++t) simulator.state(t, "boat", 0, 0, 0, 0, 0);
  }
  static void deliver(Capture& capture) {
    ASSERT_EQ(capture.flush(ample), DAVIT_OK) << Capture::last_error();
  }
  Json bookmarks(const std::string& exercise) { return centre.debrief(exercise)["bookmarks"]; }

  Centre centre;
  hub::Options options{.listen = socket_in(centre)};
  std::optional<RunningHub> hub{std::in_place, centre.data, options};
  Capture simulator{"bridge", options.listen};
  Capture further{"bridge", options.listen};
};

TEST_F(Joining, WhatComesBeforeTheBeginOrAfterTheEndCountsAllTheSame) {
  further.join("run");
  further.bookmark(5, "early");
  deliver(further);
  start("run");
  lie(0, 40);
  simulator.end(40);
  deliver(simulator);
  EXPECT_EQ(verdicts(centre.debrief("run"))[1], "not_measurable");

  further.environment(0, 0, 8);
  further.bookmark(90, "after the end");
  deliver(further);
  const Json debrief = centre.debrief("run");
  EXPECT_EQ(verdicts(debrief)[1], "pass");
  EXPECT_EQ(debrief["tasks"][1]["end_s"], 40);
  EXPECT_EQ(debrief["bookmarks"], Json::parse(R"([{"t":5,"text":"early"}])"));
  EXPECT_EQ(debrief["messages"], 47 + 4);
  EXPECT_THAT(warnings(debrief), IsEmpty());

  const std::string lines = centre.exported("run");
  EXPECT_EQ(results_in(Centre().score(lines)), results_in(debrief));
  EXPECT_THAT(centre.import_telemetry(lines).repeated, ElementsAre("run"));
  ASSERT_EQ(
      run({"davit", "replay", centre.write("again.jsonl", lines), "--to", options.listen}).status,
      0);
  EXPECT_EQ(bookmarks("run").size(), 1);
}

TEST_F(Joining, ASourceThatNamesNoExerciseFollowsItsStationAndItsClock) {
  further.join();
  further.entity("buoy", DAVIT_OTHER);
  further.state(DAVIT_NOW, "buoy", 50, 50);
  deliver(further);
  for (const std::string exercise : {"first", "second"}) {
    start(exercise);
    lie(0, 7);
    deliver(simulator);
    EXPECT_EQ(further.bookmark(DAVIT_NOW, exercise), DAVIT_OK);

    deliver(further);
    EXPECT_EQ(debrief::station_view(centre.store, "bridge")["exercise"], exercise);
    lie(8, 40);
    simulator.end(40);
    deliver(simulator);
    EXPECT_EQ(bookmarks(exercise), Json::array({{{"t", 7}, {"text", exercise}}}));
    EXPECT_THAT(warnings(centre.debrief(exercise)), IsEmpty());
    EXPECT_EQ(debrief::chart_view(centre.pipeline, exercise)["entities"].back()["id"], "buoy");
  }
  EXPECT_EQ(store::messages_set_aside(centre.store), 2);
}

TEST_F(Joining, AfterAnOutageEachPartGoesToTheExerciseOfItsTime) {
  hub.reset();
  further.join();
  for (const std::string exercise : {"first", "second"}) {
    start(exercise);
    std::this_thread::sleep_for(500ms);
    further.bookmark(3, exercise);
    std::this_thread::sleep_for(500ms);
    lie(0, 40);
    simulator.end(40);
  }
  std::this_thread::sleep_for(1s);
  hub.emplace(centre.data, options);
  deliver(further);
  deliver(simulator);
  for (const std::string exercise : {"first", "second"}) {
    EXPECT_EQ(bookmarks(exercise), Json::array({{{"t", 3}, {"text", exercise}}}));
  }
}

TEST_F(Joining, ARewindReplacesWhatAFurtherSourceSentForThatStretchToo) {
  start("run");
  further.join("run");
  lie(0, 20);
  further.bookmark(4, "kept");
  further.bookmark(15, "replaced");
  simulator.rewind(10);
  lie(11, 40);
  further.bookmark(12, "new");
  simulator.end(40);
  deliver(simulator);
  deliver(further);
  EXPECT_EQ(bookmarks("run"), Json::parse(R"([{"t":4,"text":"kept"},{"t":12,"text":"new"}])"));
}

TEST_F(Joining, AMessageForNowIsCheckedLikeAnyOther) {
  further.join();
  EXPECT_EQ(further.task(DAVIT_NOW, "LR", nullptr), DAVIT_INVALID);
  EXPECT_STREQ(Capture::last_error(), "target is missing");
  EXPECT_THAT(error_from([&] {
                centre.import_telemetry(good_stop("LR").lines() + R"({"type":"join"}
                    {"type":"task","t":-1,"task":"LR"})");
              }),
              HasSubstr("target is missing"));
}

TEST_F(Joining, ASourceThatWasCutShortGivesWayToItsWholeCopy) {
  start("run");
  lie(0, 40);
  simulator.end(40);
  deliver(simulator);
  further.join("run");
  further.bookmark(4, "first");
  further.join("run");
  further.bookmark(4, "first");
  further.bookmark(9, "second");
  deliver(further);
  EXPECT_EQ(bookmarks("run"), Json::parse(R"([{"t":4,"text":"first"},{"t":9,"text":"second"}])"));
}

TEST_F(Joining, AReplayAddsNoJoinedPartTwiceAndNoneOfAnExerciseThatIsRefused) {
  const auto replay = [&](double end_s, const std::string& text) {
    Script script;
    script.end_s = end_s;
    const Json bookmark{{"type", "bookmark"}, {"t", 1}, {"text", text}};
    const std::string lines =
        script.lines() + "{\"type\":\"join\",\"exercise\":\"run\"}\n" + bookmark.dump();
    return run({"davit", "replay", centre.write("run.jsonl", lines), "--to", options.listen}).err;
  };
  EXPECT_EQ(replay(5, "first"), "");
  EXPECT_EQ(replay(5, "first"), "");
  EXPECT_THAT(replay(6, "other"), HasSubstr("run.jsonl: the exercise \"run\" already exists"));
  EXPECT_EQ(centre.debrief("run")["messages"], 3 + 2);
  EXPECT_EQ(bookmarks("run").size(), 1);
}

TEST_F(Joining, ARecordingWithAnInvalidMessageIsExportedAndImportedAsItWas) {
  start("run");
  simulator.state(1, "boat", DAVIT_NONE, 0);
  simulator.end(2);
  deliver(simulator);
  const std::string bundle = centre.scratch.path() / "site.bundle";
  ASSERT_EQ(davit(centre.data, {"export", "bundle", "-o", bundle}).status, 0);
  Centre elsewhere;
  EXPECT_EQ(davit(elsewhere.data, {"import", "bundle", bundle}).status, 0);
  EXPECT_EQ(elsewhere.exported("run"), centre.exported("run"));
  EXPECT_THAT(elsewhere.debrief("run")["warnings"],
              AllOf(Not(IsEmpty()), centre.debrief("run")["warnings"]));
  EXPECT_THAT(centre.import_telemetry(centre.exported("run")).repeated, ElementsAre("run"));
}

}  // namespace
}  // namespace davit::test
