#include "property.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

Json chart_of(const Script& script) {
  Centre centre;
  centre.import_telemetry(script.lines());
  return debrief::chart_view(centre.pipeline, script.exercise);
}

/// Column `column` of rows that start with a time, on the line between them; NaN beside a null.
double read_at(const Json& rows, double t, int column = 1) {
  std::size_t i = 1;
  while (i + 1 < rows.size() && rows[i][0] <= t) ++i;
  const Json& from = rows[i - 1];
  const Json& to = rows[i];
  if (from[column].is_null() || to[column].is_null()) return NAN;
  const double share = (t - from[0].get<double>()) / (to[0].get<double>() - from[0].get<double>());
  return std::lerp(from[column].get<double>(), to[column].get<double>(), share);
}

TEST(Chart, StraightLegsNeedOnlyTheirCornersAtAnyRate) {
  Script script = good_stop("PIW1");
  script.rate_hz = 60;
  const Json boat = chart_of(script)["entities"][0];
  EXPECT_EQ(boat["track"], Json::parse("[[0,-75,0,0],[30,0,0,0],[50,0,0,0],[80,75,0,0]]"));
  EXPECT_EQ(boat["outline"].size(), 5);
}

TEST(Chart, ACurvedTrackIsDrawnWithinFiveCentimetres) {
  Centre centre;
  int count = 0;
  check_property([&] {
    Script script = good_stop("PIW1");
    script.exercise = std::to_string(++count);
    script.end_s = 12;
    const Place arm = std::polar(real(0, 30), real(0, 7));
    const double rate = real(-2, 2);
    const Path path =
        script.actor("boat").path = [=](double t) { return arm * std::polar(1.0, rate * t); };
    centre.import_telemetry(script.lines());
    const Json track =
        debrief::chart_view(centre.pipeline, script.exercise)["entities"][0]["track"];
    for (int tick = 0; tick <= 60; ++tick) {
      const Place truth = path(tick / 5.0);
      RC_ASSERT(std::abs(read_at(track, tick / 5.0, 1) - truth.real()) < 0.05);
      RC_ASSERT(std::abs(read_at(track, tick / 5.0, 2) - truth.imag()) < 0.05);
    }
  });
}

TEST(Chart, TheGapAndSpeedAreTheRubricsAndBreakAtAHole) {
  Script script = good_stop("PIW1");
  script.actor("target").seen = [](double t) { return t < 60 || t > 70; };
  const Json series = chart_of(script)["series"];
  EXPECT_NEAR(read_at(series["gap_m"], 40), 1.5, 0.03);
  EXPECT_NEAR(read_at(series["stop_speed_mps"], 10), 2.5, 0.01);
  // Half of the five-second window is at rest.
  EXPECT_NEAR(read_at(series["stop_speed_mps"], 30), 1.25, 0.01);
  EXPECT_TRUE(std::isnan(read_at(series["gap_m"], 65)));
}

TEST(Chart, ARewindReplacesWhatIsDrawnAndItsBookmarks) {
  const std::string lines = replaced(good_stop("PIW1").lines(), R"({"type":"end")",
                                     R"({"type":"bookmark","t":70,"text":"undone"}
{"type":"rewind","t":60}
{"type":"bookmark","t":61,"text":"kept"}
{"type":"state","t":80,"id":"boat","north_m":-5,"east_m":0,"heading_deg":350}
{"type":"end")");
  Centre centre;
  EXPECT_EQ(centre.score(lines)["bookmarks"], Json::parse(R"([{"t":61.0,"text":"kept"}])"));
  EXPECT_EQ(debrief::chart_view(centre.pipeline, "run")["entities"][0]["track"].back(),
            Json::parse("[80,-5,0,-10]"));
}

TEST(Chart, AnIceRunHasItsClearAndSpeedingStretches) {
  Script script;
  script.kind = "ice";
  script.actors = {{"ship", "own_ship", R"("length_m":70,"beam_m":16)",
                    through({{20, {0, 500}}, {40, {60, 500}}})},
                   {"zone", "launch_zone", R"("length_m":10,"beam_m":10)", at(0)},
                   {"floe", "floe", R"("length_m":10,"beam_m":10)", through({{0, -40}, {80, 40}})}};
  const Json chart = chart_of(script);
  const auto ends = [&](const char* name) {
    std::vector<double> all;
    for (const Json& stretch : chart["stretches"][name])
      all.insert(all.end(), {stretch[0], stretch[1]});
    return all;
  };
  EXPECT_THAT(ends("clear"), Pointwise(DoubleNear(0.05), {0, 30, 50, 80}));
  EXPECT_THAT(ends("speeding"), Pointwise(DoubleNear(0.15), {20, 40}));
  EXPECT_EQ(chart["model"]["functions"].size(), 9);
  EXPECT_EQ(chart["activities"][0], Json::parse(R"([0,"f1","f4","I"])"));
}

TEST(Chart, ALeverStaysWhereAQuickSweepLeftIt) {
  Script script = good_stop("PIW1");
  script.events.insert({{0, R"("type":"controls","throttle":1)"},
                        {20, R"("type":"controls","throttle":0.6)"},
                        {20.05, R"("type":"controls","throttle":0.3)"},
                        {20.1, R"("type":"controls","throttle":0)"}});
  const Json throttle = chart_of(script)["series"]["throttle"];
  EXPECT_EQ(read_at(throttle, 19), 1);
  EXPECT_EQ(read_at(throttle, 21), 0);
}

}  // namespace
}  // namespace davit::test
