#include "testing.hpp"

namespace davit::test {
namespace {

constexpr const char* square_10 = R"("length_m":10,"beam_m":10)";

/// A 16 by 8 m zone at the origin, a ship at rest, and one floe far away, for five minutes.
Script quiet_field() {
  Script script;
  script.kind = "ice";
  script.end_s = 300;
  script.rate_hz = 1;
  script.actors = {{"ship", "own_ship", R"("length_m":75,"beam_m":18)", at({0, -200})},
                   {"zone", "launch_zone", R"("length_m":16,"beam_m":8)", at(0)},
                   {"floe", "floe", square_10, at(500)}};
  return script;
}

Json metrics(const Script& script) { return Centre().score(script.lines())["metrics"]; }

TEST(Ice, ClearTimesAreTheSameAtAnyRate) {
  for (const double rate_hz : {0.5, 2.0, 60.0}) {
    // At 0.5 m/s the floe is within 13 m of the zone's centre from 74.5 s to 126.5 s.
    Script script = quiet_field();
    script.rate_hz = rate_hz;
    script.actor("floe").path = through({{0, 50.25}, {300, -99.75}});
    const Json found = metrics(script);
    EXPECT_NEAR(found["lttc_s"], 173.5, 0.1);
    EXPECT_NEAR(found["lttc_from_s"], 126.5, 0.1);
    EXPECT_NEAR(found["clear_total_s"], 248, 0.1);
    EXPECT_NEAR(found["peak_concentration_tenths"], 10.0 * 80 / 128, 1e-3);
  }
}

TEST(Ice, OverlapsCountOnceHoweverTheOutlinesAreWound) {
  Script script = quiet_field();
  script.actor("floe").path = at(-2);
  script.actors.push_back({"other", "floe",
                           R"("outline":[{"forward_m":5,"starboard_m":5},)"
                           R"({"forward_m":5,"starboard_m":-5},{"forward_m":-5,"starboard_m":-5},)"
                           R"({"forward_m":-5,"starboard_m":5}])",
                           at(2)});
  const Json found = metrics(script);
  EXPECT_NEAR(found["mean_concentration_tenths"], 10.0 * 14 / 16, 1e-3);
  EXPECT_EQ(found["lttc_s"], 0);
}

TEST(Ice, AConcaveFloeRoundTheZoneLeavesItClear) {
  Script script = quiet_field();
  script.actor("floe").path = at(0);
  script.actor("floe").shape =
      R"("outline":[{"forward_m":-9,"starboard_m":5},{"forward_m":9,"starboard_m":5},)"
      R"({"forward_m":9,"starboard_m":-9},{"forward_m":12,"starboard_m":-9},)"
      R"({"forward_m":12,"starboard_m":9},{"forward_m":-9,"starboard_m":9}])";
  EXPECT_EQ(metrics(script)["lttc_s"], 300);
}

TEST(Ice, AZoneThatNobodySawIsNeverClear) {
  Script no_floes = quiet_field();
  no_floes.actors.pop_back();
  Script no_shape = quiet_field();
  no_shape.actor("floe").shape = "";
  for (const Script& script : {no_floes, no_shape}) {
    const Json debrief = Centre().score(script.lines());
    EXPECT_TRUE(debrief["metrics"].at("lttc_s").is_null());
    EXPECT_TRUE(debrief["metrics"].at("clear_total_s").is_null());
    EXPECT_THAT(warnings(debrief), ElementsAre(HasSubstr("zone was not measured")));
  }
}

TEST(Ice, TimeOverTheLimitFollowsTheScenariosLimit) {
  // 2.9 kn for 100 s, then 3.9 kn for 40 s.
  Script script = quiet_field();
  script.actor("ship").path = through({{0, 0}, {100, 150}, {140, 230}});
  EXPECT_NEAR(metrics(script)["over_speed_s"], 40, 1);

  Centre centre;
  centre.amend_rule("ice.toml", "# [scenario.\"emergency-severe\"]\n#", "[scenario.drill]\n");
  EXPECT_NEAR(centre.score(script.lines())["metrics"]["over_speed_s"], 140, 1);
}

TEST(Ice, ActivitiesAreDerivedFromMotionInThePapersPattern) {
  Script script = quiet_field();
  script.end_s = 70;
  script.actor("ship").path = through({{20, 0}, {120, 100}});
  Centre centre;
  EXPECT_EQ(centre.score(script.lines())["anomaly"]["activities"], "derived");
  EXPECT_THAT(centre.sql("SELECT group_concat(from_function || to_function, ' ') FROM "
                         "fram_activity GROUP BY CAST(t / 30 AS INT)"),
              ElementsAre("f1f4 f2f4 f4f5 f5f1 f5f2", "f1f4 f2f4 f4f5 f5f1 f5f2 f5f3",
                          "f1f4 f2f4 f3f4 f4f5 f5f1 f5f2"));
}

TEST(Ice, ReportedActivitiesAreKeptAsSentUnderTheModelsIds) {
  Script script = quiet_field();
  script.events = {{3, R"("type":"activity","from":"F1","to":"4","aspect":"I","output":"4/10")"},
                   {5, R"("type":"activity","from":"f9","to":"radio","aspect":"p")"}};
  Centre centre;
  const Json debrief = centre.score(script.lines());
  EXPECT_EQ(debrief["anomaly"]["activities"], "reported");
  EXPECT_THAT(warnings(debrief), ElementsAre(HasSubstr("radio"), HasSubstr("f9 to radio (P, 1×)")));
  EXPECT_THAT(centre.sql("SELECT t, from_function, to_function, aspect, output FROM fram_activity"),
              ElementsAre("3.0|f1|f4|I|4/10", "5.0|f9|radio|P|"));
}

/// The zone is 16 m long, and each floe spans its breadth.
Script typed_field(const std::string& ice_class) {
  Script script = quiet_field();
  script.actor("ship").shape += R"(,"ice_class":")" + ice_class + '"';
  script.actor("floe").path = at(-3);
  script.actor("floe").shape += R"(,"ice_type":"Medium first-year")";
  script.actors.push_back(
      {"old", "floe", square_10 + std::string(R"(,"ice_type":"heavy_multi_year")"), at(5)});
  return script;
}

TEST(Polaris, OverlappingFloesCountAsTheWorseTypeAndTheRestAsWater) {
  // Five tenths of each: 5 × −1 + 5 × −3 for PC7, 5 × 1 + 5 × −2 for PC5, and 5 × 2 + 5 × 1 for
  // PC1.
  const Json weak = metrics(typed_field("PC7"));
  EXPECT_EQ(weak["lowest_rio"], -20);
  EXPECT_EQ(weak["special_consideration_s"], 300);
  const Json middling = metrics(typed_field("pc 5"));
  EXPECT_EQ(middling["lowest_rio"], -5);
  EXPECT_EQ(middling["elevated_risk_s"], 300);
  EXPECT_NEAR(middling["elevated_risk_speed_mps"], 5 * 1852 / 3600.0, 1e-9);
  Script script = typed_field("PC1");
  EXPECT_EQ(metrics(script)["lowest_rio"], 15);
  script.actor("floe").path = at(500);
  EXPECT_EQ(metrics(script)["lowest_rio"], 5 * 3 + 5 * 1);
}

TEST(Polaris, AnUnknownClassOrTypeGivesAWarningAndNoFigure) {
  for (const std::string& lines :
       {typed_field("PC9").lines(),
        replaced(typed_field("PC7").lines(), "heavy_multi_year", "slush")}) {
    const Json debrief = Centre().score(lines);
    EXPECT_FALSE(debrief["metrics"].contains("lowest_rio"));
    EXPECT_NEAR(debrief["metrics"]["mean_concentration_tenths"], 10, 1e-3);
    EXPECT_THAT(warnings(debrief),
                ElementsAre(AllOf(HasSubstr("POLARIS"), HasSubstr("must be one of"))));
  }
}

TEST(Polaris, IceCoverStandsInForFloesAndTheRulesForTheClassAndType) {
  Script script = quiet_field();
  script.actors.resize(1);
  script.events = {{20, R"("type":"ice_cover","tenths":7)"},
                   {100, R"("type":"ice_cover","tenths":0)"},
                   {150, R"("type":"ice_cover","tenths":0)"},
                   {200, R"("type":"ice_cover","tenths":1,"ice_type":"grey")"},
                   {200, R"("type":"ice_cover","tenths":1)"}};
  Centre centre;
  centre.amend_rule("ice.toml", "clear_tenths = 0",
                    "clear_tenths = 0\nice_class = '1A'\nice_type = 'medium_fy'");
  const Json found = centre.score(script.lines())["metrics"];
  EXPECT_EQ(found["lttc_s"], 100);
  EXPECT_NEAR(found["mean_concentration_tenths"], (7 * 80 + 2 * 100) / 280.0, 1e-9);
  // A ship with no Polar Class has no elevated level.
  EXPECT_EQ(found["lowest_rio"], 7 * -2 + 3 * 3);
  EXPECT_EQ(found["elevated_risk_s"], 0);
  EXPECT_EQ(found["special_consideration_s"], 80);
}

TEST(Ice, ACoverReplacesTheLastOfItsTypeHoweverThatWasSpelt) {
  Script script = quiet_field();
  script.actors.resize(1);
  script.events = {{0, R"("type":"ice_cover","tenths":4,"ice_type":"Medium first-year")"},
                   {100, R"("type":"ice_cover","tenths":0,"ice_type":"medium_fy")"}};
  EXPECT_EQ(metrics(script)["lttc_s"], 200);
}

TEST(Ice, AnAbortedRunIsMeasuredButJoinsNoCohort) {
  Script script = quiet_field();
  script.aborted = true;
  Centre centre;
  EXPECT_EQ(centre.score(script.lines())["metrics"]["lttc_s"], 300);
  EXPECT_THAT(debrief::cohort_view(centre.pipeline, "drill")["runs"], IsEmpty());
}

}  // namespace
}  // namespace davit::test
