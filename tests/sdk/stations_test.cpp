#include <fmt/core.h>

#include "davit/capture.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

constexpr const char* scenario_toml = R"(
kind = "lifeboat"
wind = { from_deg = 0, speed_kn = 15 }
entity = [{ id = "boat", role = "own_ship", length_m = 9, beam_m = 3 },
          { id = "dummy", role = "person", north_m = 0, east_m = 3 }]
task = [{ task = "PIW1", target = "dummy" }, { task = "LR", target = "raft" }]
)";

/// A simulator whose clock has been running for a while, and that sends only its boat's motion.
class Stations : public testing::Test {
 protected:
  Stations() { add_scenario(scenario_toml); }

  Outcome add_scenario(const std::string& toml) const {
    return davit(centre.data, {"scenario", "add", centre.write("pickup.toml", toml)});
  }
  Outcome attempt(const std::string& action, Strings words = {}) const {
    words.insert(words.begin(), {"--json", "station", action, "bridge"});
    return davit(centre.data, words);
  }
  Json order(const std::string& action, const Strings& words = {}) const {
    const Outcome outcome = attempt(action, words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.json();
  }
  std::string start() const {
    return order("start", {"--trainee", "T-1", "--scenario", "pickup"})["exercise"];
  }
  Json station() { return debrief::station_view(centre.store, "bridge"); }

  /// The boat lies still beside the dummy from 30 s to 50 s.
  void sail(int from_s, int to_s) {
    const Path path = through({{0, -75}, {30, 0}, {50, 0}, {80, 75}});
    for (int tick = 5 * from_s; tick < 5 * to_s; ++tick) {
      capture.state(clock_s + tick / 5.0, "boat", path(tick / 5.0).real(), 0, 0);
    }
    capture.flush(ample);
  }

  Centre centre;
  std::optional<RunningHub> hub{centre.data};
  std::string endpoint = hub->endpoint();
  Capture capture{"bridge", endpoint};
  double clock_s = 5000;
};

TEST_F(Stations, MotionAloneGetsADebriefFromTheScenarioAndTheOperatorsMarks) {
  const std::string id = start();
  EXPECT_EQ(order("task")["state"], "starting");
  sail(0, 41);
  const Json marked = order("bookmark", {"stopped"});
  EXPECT_EQ(marked["state"], "recording");
  EXPECT_EQ(marked["next_task"], "LR");
  sail(41, 80);
  EXPECT_EQ(order("stop")["last_exercise"]["state"], "scored");

  const Json debrief = centre.debrief(id);
  EXPECT_EQ(debrief["trainee"], "T-1");
  EXPECT_THAT(verdicts(debrief),
              ElementsAre("not_attempted", "pass", "not_attempted", "not_attempted"));
  EXPECT_EQ(debrief["tasks"][1]["end_s"], 79.8);
  EXPECT_NEAR(debrief["tasks"][1]["measures"][0]["value"], 1.5, 1e-9);
  EXPECT_EQ(debrief["bookmarks"], Json::parse(R"([{"t":40.8,"text":"stopped"}])"));
  EXPECT_THAT(warnings(debrief), IsEmpty());

  Centre elsewhere;
  davit(elsewhere.data, {"scenario", "add", elsewhere.write("pickup.toml", scenario_toml)});
  EXPECT_EQ(results_in(elsewhere.score(centre.exported(id))), results_in(debrief));
}

TEST_F(Stations, WhatWasDeclaredLongBeforeTheStartHoldsEvenAcrossARestartOfTheHub) {
  capture.entity("boat", DAVIT_OWN_SHIP, 9, 4);
  capture.entity("raft", DAVIT_LIFE_RAFT, 4, 4);
  capture.state(1, "raft", 0, 20, 0);
  capture.environment(1, 180, 8);
  capture.entity("passing", DAVIT_VESSEL);
  capture.state(1, "passing", 0, 900, 0, 5, 0);
  sail(-10, 0);
  ASSERT_TRUE(eventually([&] { return station()["chart"]["entities"].size() == 3; }));
  hub.emplace(centre.data, hub::Options{.listen = endpoint});

  const std::string id = start();
  order("task", {"lr"});
  sail(0, 80);
  order("stop");
  const Json debrief = centre.debrief(id);
  // The simulator's own beam of 4 m and its southerly wind count, not the scenario's.
  EXPECT_NEAR(debrief["tasks"][0]["measures"][0]["value"], 20 - 2 - 2, 1e-9);
  EXPECT_NEAR(debrief["tasks"][0]["measures"][4]["value"], 180, 1e-9);
  EXPECT_THAT(warnings(debrief), IsEmpty());
  EXPECT_THAT(centre.exported(id), Not(HasSubstr(R"("east_m":900)"))) << "it has sailed on since";
}

TEST_F(Stations, ARunFromAClockThatHasPassedADayCanBeExportedAndImported) {
  clock_s = 200'000;
  const std::string id = start();
  order("task");
  sail(0, 80);
  order("stop");
  EXPECT_EQ(verdicts(centre.debrief(id))[1], "pass");

  Centre elsewhere;
  davit(elsewhere.data, {"scenario", "add", elsewhere.write("pickup.toml", scenario_toml)});
  const std::string lines = centre.exported(id);
  EXPECT_THAT(
      error_from([&] { elsewhere.score(replaced(lines, R"("t":200001,)", R"("t":286401,)")); }),
      HasSubstr("t must be seconds since begin"));
  EXPECT_EQ(results_in(elsewhere.score(lines)), results_in(centre.debrief(id)));
}

TEST_F(Stations, ARunThatIsCutShortFailsNoTaskAndKeepsItsTrainee) {
  const std::string id = start();
  order("task");
  sail(0, 35);
  EXPECT_EQ(order("stop", {"--abort"})["chosen"]["trainee"], "T-1");
  EXPECT_EQ(centre.debrief(id)["tasks"][1]["verdict"], "not_attempted");
}

TEST_F(Stations, ARunEndsByItselfWhenTheScenariosTimeIsUp) {
  add_scenario(std::string("duration_s = 60") + scenario_toml);
  const std::string id = start();
  order("task");
  sail(0, 80);
  EXPECT_EQ(centre.debrief(id)["tasks"][1]["end_s"], 60);
  EXPECT_EQ(station()["state"], "waiting");
}

TEST_F(Stations, ARestartedSimulatorClosesTheRunAsAbortedAndOpensAnother) {
  const std::string id = start();
  order("task");
  sail(0, 35);
  clock_s = 0;
  sail(0, 5);
  EXPECT_THAT(centre.debrief(id)["tasks"][1]["reason"].get<std::string>(), HasSubstr("aborted"));
  EXPECT_EQ(station()["state"], "recording");
  EXPECT_NE(station()["exercise"], id);
  EXPECT_EQ(station()["trainee"], "T-1");
}

TEST_F(Stations, TheChosenTraineeFillsInForOneRunAndNeverOverrulesTheSimulator) {
  const auto run = [&](const char* id, const char* trainee) {
    capture.begin(id, trainee, nullptr, "lifeboat", "2027-01-04T09:00:00Z");
    capture.end(1);
    EXPECT_EQ(capture.flush(ample), DAVIT_OK) << Capture::last_error();
  };
  order("assign", {"--trainee", "T-1", "--scenario", "pickup"});
  run("named", "T-2");
  run("filled", nullptr);
  run("next", nullptr);
  run("filled", nullptr);
  EXPECT_THAT(centre.sql("SELECT id, trainee, scenario FROM exercise ORDER BY number"),
              ElementsAre("named|T-2|pickup", "filled|T-1|pickup", "next||pickup"));
  EXPECT_EQ(debrief::status_view(centre.store)["unassigned"], 1);
}

TEST_F(Stations, ATraineeChosenDuringAnUnassignedRunGetsIt) {
  capture.begin("run", nullptr, nullptr, "lifeboat");
  capture.task(0, "PIW1", "dummy");
  clock_s = 0;
  sail(0, 80);
  order("assign", {"--trainee", "T-1", "--scenario", "pickup"});
  capture.end(80);
  capture.flush(ample);
  EXPECT_THAT(centre.competence("T-1"), ElementsAre(DoubleNear(0.36 / 0.44, 1e-12)));
}

TEST_F(Stations, TwoBridgesNeverMix) {
  Capture other("other", endpoint);
  const std::string id = start();
  other.state(7, "boat", 1000, 0, 0);
  other.flush(ample);
  EXPECT_EQ(station()["state"], "starting");
  sail(0, 2);
  order("stop");
  EXPECT_EQ(centre.debrief(id)["messages"], 1 + 10 + 1);
}

TEST_F(Stations, APlainPublisherThatWasAlreadyCountingHasLostNothing) {
  Publisher publisher;
  hub.emplace(centre.data, hub::Options{.listen = endpoint, .subscribe = {publisher.endpoint()}});
  start();
  for (const int seq : {700, 701, 704}) {
    publisher.send(
        "bridge",
        fmt::format(R"({{"type":"state","t":{0},"id":"boat","north_m":0,"east_m":0,"seq":{0}}})",
                    seq));
  }
  ASSERT_TRUE(eventually([&] { return station()["elapsed_s"] == 4; }));
  EXPECT_EQ(station()["lost"], 2);
}

TEST_F(Stations, MistakesAreAnsweredWithWhatToDo) {
  records::import_class(centre.store, {"class.csv", "trainee,name\nT-100,Alpha\n"}, {}, "");
  EXPECT_THAT(attempt("assign", {"--trainee", "T100"}).err, HasSubstr("did you mean T-100?"));
  EXPECT_THAT(attempt("assign", {"--trainee", "alpha"}).err, HasSubstr("did you mean T-100?"));
  EXPECT_THAT(attempt("start", {"--scenario", "pikup"}).err, HasSubstr("did you mean pickup?"));
  EXPECT_EQ(order("assign", {"--trainee", "T-101", "--new"})["trainee"], "T-101");
  EXPECT_THAT(attempt("start").err, HasSubstr("needs a scenario"));
  EXPECT_THAT(attempt("stop").err, HasSubstr("not recording"));
  order("start", {"--scenario", "pickup"});
  sail(0, 1);
  EXPECT_THAT(attempt("start").err, HasSubstr("recording already"));
  EXPECT_THAT(attempt("task", {"FRC"}).err, HasSubstr("name its target"));
  EXPECT_THAT(davit(centre.data, {"station", "stop", "brige"}).err,
              HasSubstr("did you mean bridge?"));
}

TEST_F(Stations, ASilentStationReadsAsWaitingAndItsRunStaysOpen) {
  start();
  sail(0, 65);
  hub.reset();
  EXPECT_THAT(davit(centre.data, {"status"}).out,
              AllOf(HasSubstr("No hub is running"), HasSubstr("waiting, may be paused"),
                    HasSubstr("1:05")));
  capture.close({});
}

TEST_F(Stations, AnExerciseKeepsTheScenarioAndItsRubricAsTheyWereAtItsStart) {
  const std::string rubric = read_all(system::installation() / "share/davit/rules/lifeboat.toml");
  centre.write("strict.toml", replaced(rubric, "at_most = 2.5", "at_most = 1"));
  ASSERT_EQ(add_scenario(std::string("rubric = 'strict.toml'") + scenario_toml).status, 0);
  const std::string id = start();
  order("task");
  sail(0, 80);
  add_scenario(replaced(scenario_toml, "east_m = 3", "east_m = 2"));
  order("stop");
  centre.pipeline.rescore();
  EXPECT_EQ(centre.debrief(id)["tasks"][1]["measures"][0]["note"], "came no closer than 1.5 m");
}

TEST_F(Stations, AFaultyScenarioIsRefusedWithItsLine) {
  const auto refusal = [&](const char* from, const char* to) {
    return add_scenario(replaced(scenario_toml, from, to)).err;
  };
  EXPECT_THAT(refusal("speed_kn", "speed"), HasSubstr("pickup.toml:3: `speed` is not known"));
  EXPECT_THAT(refusal("\"person\"", "\"man\""), HasSubstr("pickup.toml:5: `role` must be one of"));
  EXPECT_THAT(refusal(", beam_m = 3", ""), HasSubstr("`beam_m` is missing"));
  EXPECT_THAT(refusal("PIW1", "PIW"), HasSubstr("is not in the rubric"));
  EXPECT_THAT(refusal("lifeboat", "lifebot"), HasSubstr("no adapter serves"));
  EXPECT_THAT(refusal("kind", "rubric = 'none.toml'\nkind"),
              HasSubstr("none.toml: cannot be read"));
}

}  // namespace
}  // namespace davit::test
