#include <numbers>

#include "property.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

Json task_in(const Json& debrief, const std::string& name) {
  for (const Json& task : debrief["tasks"]) {
    if (task["task"] == name) return task;
  }
  return {};
}

/// One task of a script, as judged.
struct Judged {
  Judged(const Script& script, const std::string& name)
      : task(task_in(Centre().score(script.lines()), name)) {}

  std::string verdict() const { return task["verdict"]; }
  Json measure(const std::string& name) const {
    for (const Json& m : task["measures"]) {
      if (m["name"] == name) return m;
    }
    return {};
  }
  double value(const std::string& name) const { return measure(name)["value"]; }
  Strings with_verdict(const std::string& wanted) const {
    Strings names;
    for (const Json& m : task["measures"]) {
      if (m["verdict"] == wanted) names.push_back(m["name"]);
    }
    return names;
  }
  Strings failing() const { return with_verdict("fail"); }

  Json task;
};

/// The boat stops at the origin for each number of seconds in turn, backing off 75 m in between.
Script with_stops(const std::vector<double>& stops_s) {
  Script script = good_stop("PIW1");
  std::map<double, Place> places;
  double t = 0;
  for (const double stop_s : stops_s) {
    places.insert({{t, -75}, {t + 30, 0}, {t + 30 + stop_s, 0}, {t + 60 + stop_s, -75}});
    t += 60 + stop_s;
  }
  script.actor("boat").path = through(places);
  script.end_s = t;
  return script;
}

/// The boat stops beside "a" from 30 s to 50 s, and beside "b" from 110 s to 130 s.
Script two_pickups() {
  Script script = good_stop("PIW1");
  script.events.clear();
  script.actors = {
      script.actor("boat"), {"a", "person", "", at({0, 3})}, {"b", "person", "", at({150, 3})}};
  script.actor("boat").path =
      through({{0, -75}, {30, 0}, {50, 0}, {110, 150}, {130, 150}, {160, 225}});
  script.end_s = 160;
  return script;
}

TEST(Lifeboat, GivesEachMeasureWithItsValueLimitAndMoment) {
  Script script = good_stop("LR");
  script.wind_from_deg = 340;
  const Judged raft(script, "LR");
  EXPECT_EQ(raft.verdict(), "pass");
  EXPECT_NEAR(raft.value("gap_m"), 15.5 - 1.5 - 2, 1e-9);
  EXPECT_EQ(raft.measure("gap_m")["limit"], 27);
  EXPECT_EQ(raft.measure("gap_m")["source"], "published");
  // Five seconds average under 1 kn when under 1.03 s of them are at 2.5 m/s: 31.47 s to 48.53 s.
  EXPECT_NEAR(raft.value("hold_s"), 17.06, 0.1);
  EXPECT_NEAR(raft.measure("hold_s")["t"], 31.47, 0.1);
  EXPECT_NEAR(raft.measure("stop_speed_mps")["limit"], 0.514444, 1e-6);
  EXPECT_NEAR(raft.value("approach_deg"), 20, 1e-9);
  EXPECT_NEAR(raft.value("heading_deg"), 20, 1e-9);
  EXPECT_EQ(raft.value("attempts"), 1);
}

TEST(Lifeboat, TasksThatWereNeverSetAreNotAttempted) {
  EXPECT_THAT(verdicts(Centre().score(good_stop("PIW2").lines())),
              ElementsAre("not_attempted", "not_attempted", "pass", "not_attempted"));
}

TEST(Lifeboat, AShortHoldFails) {
  const Judged judged(with_stops({9}), "PIW1");
  EXPECT_THAT(judged.failing(), ElementsAre("hold_s"));
  EXPECT_THAT(judged.task["reason"].get<std::string>(), HasSubstr("held 6 s of 10"));
}

TEST(Lifeboat, ComingDownwindFailsUnlessItIsCalm) {
  Script script = good_stop("LR");
  script.wind_from_deg = 180;
  EXPECT_THAT(Judged(script, "LR").failing(), ElementsAre("approach_deg", "heading_deg"));
  script.wind_mps = 1.9;
  EXPECT_EQ(Judged(script, "LR").verdict(), "pass");
}

TEST(Lifeboat, TheCraftMayLieEitherWayRoundButNotAcross) {
  Script script = good_stop("FRC");
  script.actor("target").heading_deg = 180;
  EXPECT_EQ(Judged(script, "FRC").verdict(), "pass");
  script.actor("target").heading_deg = 90;
  script.actor("target").path = at({0, 1.5 + 0.2 + 3.5});
  EXPECT_THAT(Judged(script, "FRC").failing(), ElementsAre("heading_deg"));
}

TEST(Lifeboat, TheCraftsLimitIsStrictAndThePersonsIsNot) {
  Script craft = good_stop("FRC");
  craft.actor("target").path = at({0, 1.5 + 0.5 + 1.3});
  EXPECT_THAT(Judged(craft, "FRC").failing(), ElementsAre("gap_m", "hold_s"));
  Script person = good_stop("PIW1");
  person.actor("target").path = at({0, 1.5 + 2.5});
  EXPECT_EQ(Judged(person, "PIW1").verdict(), "pass");
}

TEST(Lifeboat, SpeedIsRelativeToADriftingTarget) {
  Script script = good_stop("PIW1");
  for (Actor& actor : script.actors) {
    actor.path = [own = actor.path](double t) { return own(t) + t * Place(-0.7, 0.6); };
  }
  EXPECT_EQ(Judged(script, "PIW1").verdict(), "pass");
}

TEST(Lifeboat, SurgingInWavesDoesNotBreakTheHold) {
  Script script = good_stop("PIW1");
  script.with_velocities = true;
  script.actor("boat").path = [own = script.actor("boat").path](double t) {
    return own(t) + 0.8 * std::sin(2 * std::numbers::pi * t / 5);  // 1 m/s at its fastest
  };
  EXPECT_EQ(Judged(script, "PIW1").verdict(), "pass");
}

TEST(Lifeboat, OnlyAnExcursionOfThreeSecondsBreaksTheHold) {
  const auto leaving_for = [](double seconds) {
    Script script = good_stop("PIW1");
    script.actor("target").path = through({{39.5 - seconds / 2, {0, 3.8}},
                                           {40.5 - seconds / 2, {0, 4.2}},
                                           {39.5 + seconds / 2, {0, 4.2}},
                                           {40.5 + seconds / 2, {0, 3.8}}});
    return Judged(script, "PIW1").verdict();
  };
  EXPECT_EQ(leaving_for(2.6), "pass");
  EXPECT_EQ(leaving_for(3.4), "fail");
}

TEST(Lifeboat, ASecondAttemptPassesAndAThirdDoesNot) {
  const Judged second(with_stops({4, 20, 4}), "PIW1");
  EXPECT_EQ(second.verdict(), "pass");
  EXPECT_EQ(second.value("attempts"), 2);
  EXPECT_THAT(Judged(with_stops({4, 4, 20}), "PIW1").failing(), ElementsAre("attempts"));
}

TEST(Lifeboat, WithNoFullHoldTheLongestIsJudged) {
  EXPECT_EQ(Judged(with_stops({5, 9, 6}), "PIW1").value("attempts"), 2);
}

TEST(Lifeboat, NeverComingNearFails) {
  Script script = good_stop("LR");
  script.actor("target").path = at({0, 300});
  EXPECT_THAT(Judged(script, "LR").failing(), Contains("gap_m"));
}

TEST(Lifeboat, ARammingFailsAndANudgePassesAtAnyRate) {
  for (const double rate_hz : {2.0, 60.0}) {
    for (const auto& [closing_mps, verdict] : {std::pair{1.5, "fail"}, {0.3, "pass"}}) {
      // The craft comes sideways onto the stopped boat, and the collision stops it dead.
      Script script = good_stop("FRC");
      script.rate_hz = rate_hz;
      script.actor("target").path = through(
          {{31.1, {0, 2.8 + 2 * closing_mps}}, {33.1, {0, 2.8}}, {48, {0, 2.8}}, {50, {0, 3.2}}});
      const Judged craft(script, "FRC");
      EXPECT_EQ(craft.verdict(), verdict) << rate_hz << " Hz";
      EXPECT_NEAR(craft.value("contact_mps"), closing_mps, 1e-6) << rate_hz << " Hz";
    }
  }
}

TEST(Lifeboat, TouchingAnyPersonFailsTheTaskUnderWay) {
  Script script = good_stop("LR");
  script.actors.push_back({"swimmer", "person", "", at({-40, 1})});
  EXPECT_THAT(Judged(script, "LR").failing(), ElementsAre("contact_mps"));
}

TEST(Lifeboat, ContactMessagesTakeThePlaceOfTheShapes) {
  Script script = good_stop("LR");
  script.actors.push_back({"swimmer", "person", "", at({-40, 1})});
  script.events.emplace(40, R"("type":"contact","id":"target","closing_mps":0.2)");
  EXPECT_EQ(Judged(script, "LR").verdict(), "pass");
  script.events.emplace(41, R"("type":"contact","id":"target","closing_mps":0.6)");
  EXPECT_THAT(Judged(script, "LR").failing(), ElementsAre("contact_mps"));
}

TEST(Lifeboat, HaulingAPersonAboardIsNoTouch) {
  Script script = good_stop("PIW1");
  script.actor("target").path = through({{45, {0, 3}}, {47, 0}});
  EXPECT_EQ(Judged(script, "PIW1").verdict(), "fail");
  script.events.emplace(45, R"("type":"recovered","id":"target")");
  EXPECT_EQ(Judged(script, "PIW1").verdict(), "pass");
}

TEST(Lifeboat, PersonsAreMatchedInTheOrderReached) {
  // In turn; both at once; and the second only after both are aboard.
  for (const double second_set_s : {80.0, 0.0, 150.0}) {
    Script script = two_pickups();
    script.set_task(0, "PIW1", "b");
    script.set_task(second_set_s, "PIW2", "a");
    const Json debrief = Centre().score(script.lines());
    EXPECT_THAT(verdicts(debrief), ElementsAre("not_attempted", "pass", "pass", "not_attempted"));
    EXPECT_EQ(task_in(debrief, "PIW1")["target"], "a");
    EXPECT_EQ(task_in(debrief, "PIW2")["target"], "b");
  }
}

TEST(Lifeboat, OnePickupDoesNotCountTwice) {
  Script script = two_pickups();
  script.actor("boat").path = through({{0, -75}, {30, 0}});
  script.set_task(0, "PIW1", "a");
  script.set_task(80, "PIW2", "b");
  EXPECT_THAT(verdicts(Centre().score(script.lines())),
              ElementsAre("not_attempted", "pass", "fail", "not_attempted"));
}

TEST(Lifeboat, ATaskThatIsSetAgainCountsAsLastSet) {
  Script script = with_stops({20, 4});
  EXPECT_EQ(Judged(script, "PIW1").verdict(), "pass");
  script.set_task(80, "PIW1", "target");
  EXPECT_EQ(Judged(script, "PIW1").verdict(), "fail");
}

TEST(Lifeboat, TheSimulatorsOwnOutcomeReplacesTheRubric) {
  Script script = good_stop("LR");
  script.events.emplace(60, R"("type":"outcome","task":"LR","passed":false)");
  script.events.emplace(60, R"("type":"outcome","task":"frc","passed":true)");
  EXPECT_THAT(verdicts(Centre().score(script.lines())),
              ElementsAre("fail", "not_attempted", "not_attempted", "pass"));
}

TEST(Lifeboat, MissingWindLeavesAGoodStopUnsettledAndABadOneFailed) {
  Script good = with_stops({20});
  Script bad = with_stops({4});
  good.wind_from_deg = bad.wind_from_deg = std::nullopt;
  const Judged judged(good, "PIW1");
  EXPECT_EQ(judged.verdict(), "not_measurable");
  EXPECT_THAT(judged.with_verdict("not_measurable"), ElementsAre("approach_deg", "heading_deg"));
  EXPECT_EQ(Judged(bad, "PIW1").verdict(), "fail");
}

TEST(Lifeboat, ATargetWithNoTrackIsNotMeasurableAndOnePlacedOnceIsFixed) {
  Script script = good_stop("LR");
  script.actor("target").seen = [](double) { return false; };
  EXPECT_EQ(Judged(script, "LR").verdict(), "not_measurable");
  script.actor("target").seen = [](double t) { return t == 0; };
  EXPECT_EQ(Judged(script, "LR").verdict(), "pass");
}

TEST(Lifeboat, AHoleMattersOnlyIfItCouldHideTheHold) {
  const auto with_hole = [](double stop_s, double from_s, double to_s) {
    Script script = with_stops({stop_s});
    script.actor("boat").seen = [=](double t) { return t <= from_s || t >= to_s; };
    return Judged(script, "PIW1").verdict();
  };
  EXPECT_EQ(with_hole(20, 36, 44), "not_measurable");
  EXPECT_EQ(with_hole(20, 39, 41), "pass");
  EXPECT_EQ(with_hole(20, 2, 12), "pass");
  EXPECT_EQ(with_hole(4, 2, 12), "fail");
  EXPECT_EQ(with_hole(4, 25, 45), "not_measurable");
}

TEST(Lifeboat, PositionsCoarserThanTheLimitSettleNothing) {
  const auto rounded = [](const std::string& task, Place target) {
    Script script = good_stop(task);
    script.rounding_m = 1.85;
    script.actor("target").path = at(target);
    return Judged(script, task).verdict();
  };
  EXPECT_EQ(rounded("FRC", {0, 3}), "not_measurable");
  EXPECT_EQ(rounded("FRC", {0, 15}), "fail");
  EXPECT_EQ(rounded("LR", {0, 15}), "pass");
}

TEST(Lifeboat, AHullWhoseHeadingDropsOutIsNotShownToTouchOrToMiss) {
  // The boat heads east, so if it were drawn heading north it would lie across the person.
  Script script = good_stop("PIW1");
  script.turned_deg = 90;
  script.end_s = 200;
  const auto without_heading = [&](double from_s, double to_s) {
    std::string lines;
    for (const std::string& line : lines_of(script.lines())) {
      Json message = Json::parse(line);
      if (message["type"] == "state" && message["t"] >= from_s && message["t"] <= to_s)
        message.erase("heading_deg");
      lines += message.dump() + '\n';
    }
    return task_in(Centre().score(lines), "PIW1")["verdict"];
  };
  EXPECT_EQ(without_heading(20, 60), "not_measurable");
  EXPECT_EQ(without_heading(90, 110), "pass");
}

TEST(Lifeboat, ATaskWhoseTargetIsTheBoatItselfIsNotMeasurable) {
  Script script = good_stop("PIW1");
  script.events.clear();
  script.set_task(0, "PIW1", "boat");
  EXPECT_EQ(Judged(script, "PIW1").verdict(), "not_measurable");
}

TEST(Lifeboat, AnAbortExcusesOnlyWhatWasStillOpen) {
  const auto aborted = [](Script script, double at_s) {
    script.end_s = at_s;
    script.aborted = true;
    return Judged(script, "PIW1").verdict();
  };
  Script downwind = good_stop("PIW1");
  downwind.wind_from_deg = 180;
  Script run_over = good_stop("PIW1");
  run_over.actor("target").path = at({0, 1});
  EXPECT_EQ(aborted(good_stop("PIW1"), 36), "not_attempted");
  EXPECT_EQ(aborted(good_stop("PIW1"), 45), "pass");
  EXPECT_EQ(aborted(downwind, 36), "not_attempted");
  EXPECT_EQ(aborted(downwind, 45), "fail");
  EXPECT_EQ(aborted(run_over, 32), "fail");
  EXPECT_EQ(aborted(with_stops({4, 4, 20}), 120), "not_attempted");
  EXPECT_EQ(aborted(with_stops({4, 4, 20}), 156), "fail");
}

TEST(Lifeboat, ATaskThatEndsWithinThirtySecondsWasCutOff) {
  for (const auto& [next_s, verdict] : {std::pair{29.0, "not_attempted"}, {31.0, "fail"}}) {
    Script script = good_stop("LR");
    script.set_task(next_s, "FRC", "target");
    EXPECT_EQ(Judged(script, "LR").verdict(), verdict);
  }
}

TEST(Lifeboat, DegreesGiveTheSameGapAsMetresEvenAcrossTheDateLine) {
  Script script = good_stop("LR");
  script.origin_deg = Place(60, 179.9999);
  const Judged raft(script, "LR");
  EXPECT_EQ(raft.verdict(), "pass");
  EXPECT_NEAR(raft.value("gap_m"), 12, 0.01);
}

TEST(Lifeboat, ALimitThatACentreChangesIsMarkedAsItsOwn) {
  Centre centre;
  centre.amend_rule("lifeboat.toml", R"(at_most = 3, unit = "boat lengths")",
                    R"(at_most = 1, unit = "boat lengths")");
  const Json raft = centre.score(good_stop("LR").lines())["tasks"][0];
  EXPECT_EQ(raft["verdict"], "fail");
  EXPECT_EQ(raft["measures"][0]["source"], "centre");
  EXPECT_EQ(raft["measures"][1]["source"], "davit");
}

TEST(Lifeboat, MovingOrTurningAWholeSceneChangesNoVerdict) {
  Centre centre;
  std::set<std::string> seen;
  int count = 0;
  check_property([&] {
    const std::size_t task = whole(0, 3);
    Script script = good_stop(Strings{"LR", "PIW1", "PIW2", "FRC"}[task]);
    const double leaves_s = 30 + real(8, 30);
    script.actor("boat").path = through({{0, -75}, {30, 0}, {leaves_s, real(-1, 1)}, {80, 40}});
    script.actor("boat").heading_deg = real(-8, 8);
    script.actor("target").path = at({real(-2, 2), real(2.6, 4.4)});
    script.wind_from_deg = real(-55, 55);
    script.with_velocities = whole(0, 1) == 1;
    const auto outcome = [&] {
      script.exercise = script.trainee = std::to_string(++count);
      const Json judged = centre.score(script.lines())["tasks"][task];
      Strings all{judged["verdict"]};
      for (const Json& measure : judged["measures"]) all.push_back(measure["verdict"]);
      return all;
    };
    const Strings before = outcome();
    seen.insert(before[0]);
    script.turned_deg = real(-360, 360);
    script.moved = {real(-5e6, 5e6), real(-5e6, 5e6)};
    RC_ASSERT(outcome() == before);
  });
  EXPECT_THAT(seen, ElementsAre("fail", "pass"));
}

}  // namespace
}  // namespace davit::test
