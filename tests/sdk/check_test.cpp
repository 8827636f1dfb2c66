#include <numbers>

#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using Slip = std::function<void(Json& state)>;

Json check(const std::string& lines) {
  const Centre centre;
  const Outcome outcome = davit(centre.data, {"check", centre.write("run.jsonl", lines), "--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(centre.sql("SELECT * FROM recording"), IsEmpty());
  return outcome.json()["exercises"].at(0);
}

/// A boat at 3 m/s turns steadily from 100° to 300°.
Strings mistakes(const Slip& slip) {
  std::string lines =
      R"({"type":"begin","exercise":"run","kind":"lifeboat","started":"2027-01-04T09:00:00Z"}
{"type":"entity","id":"boat","role":"own_ship","length_m":9,"beam_m":3}
)";
  Place at;
  for (int t = 0; t <= 80; ++t) {
    const double heading_deg = 100 + 2.5 * t;
    const Place velocity = std::polar(3.0, heading_deg * std::numbers::pi / 180);
    Json state = {{"type", "state"},
                  {"t", t},
                  {"id", "boat"},
                  {"north_m", at.real()},
                  {"east_m", at.imag()},
                  {"heading_deg", heading_deg},
                  {"north_mps", velocity.real()},
                  {"east_mps", velocity.imag()}};
    slip(state);
    lines += state.dump() + '\n';
    at += velocity;
  }
  Strings found;
  const Json report = check(lines);
  for (const Json& mistake : report["mistakes"]) found.push_back(mistake["mistake"]);
  return found;
}

Slip scaled(const Strings& fields, double factor) {
  return [=](Json& state) {
    for (const std::string& field : fields) state[field] = state[field].get<double>() * factor;
  };
}

/// At 47° N, 52° W.
void to_degrees(Json& state) {
  state["lat_deg"] = 47 + state["north_m"].get<double>() / 111'171;
  state["lon_deg"] = -52 + state["east_m"].get<double>() / 76'056;
  state.erase("north_m");
  state.erase("east_m");
}

TEST(Check, EachUsualSlipIsNamedAndASoundFeedHasNone) {
  EXPECT_THAT(mistakes([](Json&) {}), IsEmpty());
  EXPECT_THAT(mistakes(to_degrees), IsEmpty());
  EXPECT_THAT(mistakes(scaled({"north_mps", "east_mps"}, 3600 / 1852.0)), ElementsAre("knots"));
  EXPECT_THAT(mistakes(scaled({"north_m", "east_m"}, 100)), ElementsAre("units"));
  EXPECT_THAT(mistakes(scaled({"heading_deg"}, std::numbers::pi / 180)), ElementsAre("radians"));
  EXPECT_THAT(mistakes(scaled({"north_m"}, -1)), ElementsAre("flipped_axis"));
  EXPECT_THAT(mistakes(scaled({"north_m"}, 0)), ElementsAre("vertical_axis"));
  EXPECT_THAT(mistakes([](Json& s) { s["north_m"].swap(s["east_m"]); }),
              ElementsAre("swapped_axes"));
  EXPECT_THAT(mistakes([](Json& s) { s["heading_deg"] = 90 - s["heading_deg"].get<double>(); }),
              ElementsAre("swapped_axes"));
  EXPECT_THAT(mistakes([](Json& s) {
                to_degrees(s);
                s["lat_deg"].swap(s["lon_deg"]);
              }),
              ElementsAre("swapped_lat_lon"));
}

TEST(Check, TheSampleSimulatorsShowNoMistakeAndLackNothing) {
  Centre centre;
  const RunningHub hub(centre.data);
  for (const std::string kind : {"lifeboat", "ice"}) {
    for (const std::string seed : {"1", "2", "3"}) {
      ASSERT_EQ(run({"davit-" + kind + "-sim", "--to=" + hub.endpoint(),
                     "--exercise=" + (kind + seed), "--seed=" + seed})
                    .status,
                0);
      const std::string text = davit(centre.data, {"check", kind + seed}).out;
      EXPECT_THAT(text, AllOf(HasSubstr("None shows"), HasSubstr("can be settled"),
                              Not(HasSubstr("LACK"))));
    }
  }
}

TEST(Check, RatesAreGivenAndEachMeasureNamesWhatItLacks) {
  Script script = good_stop("FRC");
  script.wind_from_deg.reset();
  script.actor("target").heading_deg.reset();
  const Json report = check(script.lines());
  EXPECT_EQ(report["entities"][0]["states"], 401);
  EXPECT_EQ(report["entities"][0]["rate_hz"], 5);
  std::map<std::string, Strings> lacks;
  for (const Json& m : report["measures"]) {
    if (m["task"] == "FRC") lacks[m["measure"]] = m["lacks"];
  }
  EXPECT_THAT(lacks["stop_speed_mps"], IsEmpty());
  EXPECT_THAT(lacks["approach_deg"], ElementsAre("wind_from_deg"));
  EXPECT_THAT(lacks["heading_deg"], ElementsAre("heading_deg of \"target\""));
  EXPECT_THAT(lacks["gap_m"], ElementsAre("heading_deg of \"target\""));
  EXPECT_THAT(report["measures"][0]["lacks"].get<Strings>(), ElementsAre("a task message for LR"));
}

TEST(Check, AValueOutOfRangeIsReportedWhereAnImportWouldRefuseIt) {
  const std::string line = R"({"type":"state","t":0,"id":"boat","lat_deg":-146,"lon_deg":60})";
  const Json report = check(lines_of(good_stop("LR").lines())[0] + '\n' + line);
  EXPECT_THAT(warnings(report), Contains(HasSubstr("latitude and longitude swapped")));
}

}  // namespace
}  // namespace davit::test
