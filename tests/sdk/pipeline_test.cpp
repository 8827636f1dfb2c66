#include "davit/store/recordings.hpp"
#include "davit/store/rules.hpp"
#include "davit/telemetry/lines.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

std::filesystem::path stranger_folder() { return system::installation() / "test-plugins"; }

pipeline::Options with_stranger(std::chrono::milliseconds deadline = ample) {
  return {.folders = {stranger_folder(), system::installation() / "lib/davit"},
          .deadline = deadline};
}

/// See stranger_plugin.c for what each number of custom messages does.
std::string strange(int customs) {
  Script script = good_stop("LR");
  script.kind = "stranger";
  script.exercise = std::to_string(customs);
  for (int i = 0; i < customs; ++i) script.events.emplace(i, R"("type":"custom","topic":"x")");
  return script.lines();
}

TEST(Pipeline, AStrangersPluginGetsOnlyItsTopicsAndItsOwnSummaries) {
  Centre centre(with_stranger());
  EXPECT_EQ(centre.score(strange(5))["metrics"]["customs"], 5);
  EXPECT_EQ(centre.score(strange(7))["other_scores"]["stranger"]["total"], 12);
}

TEST(Pipeline, APluginsFaultFailsItsOwnJobAndNoOther) {
  Centre centre(with_stranger(std::chrono::seconds(3)));
  centre.import_telemetry(strange(1) + strange(2) + strange(3) + strange(4) + strange(9) +
                          good_stop("LR").lines());
  for (const auto& [id, cause] : std::map<std::string, std::string>{{"1", "stopped by a signal"},
                                                                    {"2", "did not finish within"},
                                                                    {"3", "three is unlucky"},
                                                                    {"4", "repeated metric"},
                                                                    {"9", "stopped by a signal"}}) {
    const Json debrief = centre.debrief(id);
    EXPECT_EQ(debrief["state"], "failed");
    EXPECT_THAT(warnings(debrief), ElementsAre(HasSubstr(cause)));
    EXPECT_THAT(debrief["metrics"], IsEmpty());
  }
  EXPECT_EQ(centre.debrief("run")["state"], "scored");
}

TEST(Pipeline, AnExerciseWithNoAdapterWaitsForOne) {
  Centre centre;
  EXPECT_THAT(warnings(centre.score(strange(5))), ElementsAre(HasSubstr("no adapter")));

  ::setenv("DAVIT_PLUGIN_PATH", stranger_folder().c_str(), 1);
  const Outcome rescored = davit(centre.data, {"rescore", "--json"});
  ::unsetenv("DAVIT_PLUGIN_PATH");
  EXPECT_EQ(rescored.json()["rescored"], 1) << "what a plugin prints must stay out of the JSON";
  EXPECT_EQ(centre.debrief("5")["state"], "scored");
}

TEST(Pipeline, AnAdapterThatHasGoneMissingIsNamedAndCostsNoResults) {
  Centre centre(with_stranger());
  centre.score(strange(5));
  EXPECT_THAT(davit(centre.data, {"verify"}).out,
              HasSubstr("no adapter serves the kind \"stranger\""));
  EXPECT_EQ(davit(centre.data, {"rescore"}).status, 1);
  const Json debrief = centre.debrief("5");
  EXPECT_EQ(debrief["state"], "failed");
  EXPECT_EQ(debrief["metrics"]["customs"], 5);
  centre.pipeline.rescore();
  EXPECT_EQ(centre.debrief("5")["state"], "scored");
}

TEST(Pipeline, ADebriefWarnsOfALikelySlipInTheWiring) {
  Script script = good_stop("LR");
  script.wind_from_deg = 90;
  script.actors[0].path = through({{0, {0, -75}}, {30, 0}});
  script.actors[0].heading_deg = 1.571;
  EXPECT_THAT(Centre().score(script.lines())["warnings"].dump(),
              HasSubstr("fits its track as radians"));
  script.actors[0].heading_deg = 90;
  EXPECT_THAT(Centre().score(script.lines())["warnings"], IsEmpty());
}

TEST(Pipeline, ALibraryThatDoesNotLoadIsReportedAndStopsNothing) {
  const Centre elsewhere;
  pipeline::Options options;
  options.folders.push_back(elsewhere.write("plugins/junk.so", "junk").parent_path());
  const Json debrief = Centre(options).score(good_stop("LR").lines());
  EXPECT_EQ(verdicts(debrief)[0], "pass");
  EXPECT_THAT(warnings(debrief), ElementsAre(HasSubstr("junk.so did not load")));
}

TEST(Pipeline, WorkThatACrashLeftUndoneIsDoneByTheNextCommand) {
  Centre centre;
  telemetry::read_exercises(centre.write("run.jsonl", good_stop("LR").lines()),
                            [&](const auto& records) {
                              store::Write write(centre.store);
                              store::add_exercise(write, store::pack(records), "");
                              write.commit();
                            });
  EXPECT_EQ(debrief::exercises_view(centre.store)[0]["state"], "pending");
  EXPECT_EQ(verdicts(davit(centre.data, {"debrief", "run", "--json"}).json())[0], "pass");
}

TEST(Pipeline, AnExerciseKeepsTheRubricThatItBeganUnder) {
  Centre centre;
  Script script = good_stop("LR");
  const Json before = centre.score(script.lines());
  centre.amend_rule("lifeboat.toml", "at_least = 10", "at_least = 30");
  centre.pipeline.rescore();
  EXPECT_EQ(centre.debrief("run"), before);

  script.exercise = "later";
  const Json later = centre.score(script.lines());
  EXPECT_EQ(verdicts(later)[0], "fail");
  EXPECT_EQ(later["provenance"].back()["rules"]["lifeboat.toml"],
            store::sha256(read_all(centre.data / "rules/lifeboat.toml")));
  EXPECT_EQ(store::sha256("abc"),  // The test vector of FIPS 180.
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Pipeline, MendingABrokenRubricIsEnoughToGetAScore) {
  Centre centre;
  centre.amend_rule("lifeboat.toml", "hold = {", "hld = {");
  EXPECT_THAT(warnings(centre.score(good_stop("LR").lines())),
              ElementsAre(HasSubstr("lifeboat.toml:32: `hld` is not known")));
  centre.amend_rule("lifeboat.toml", "at_least = 10", "at_least = 30");
  centre.pipeline.rescore();
  EXPECT_EQ(verdicts(centre.debrief("run"))[0], "fail");

  std::filesystem::remove(centre.data / "rules/lifeboat.toml");
  centre.pipeline.rescore();
  EXPECT_EQ(verdicts(centre.debrief("run"))[0], "fail") << "it now keeps the mended rubric";
}

TEST(Pipeline, RescoreRebuildsWhatWasDerived) {
  Centre centre;
  const Json before = centre.score(good_stop("PIW1").lines());
  centre.sql(
      "DELETE FROM measure; UPDATE score SET value = 0; UPDATE bn_evidence SET state = 'fail'");
  ASSERT_NE(centre.debrief("run"), before);
  centre.pipeline.rescore();
  EXPECT_EQ(centre.debrief("run"), before);
}

}  // namespace
}  // namespace davit::test
