#include <fmt/core.h>

#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

/// A game engine's axes, in feet, knots, radians anticlockwise from east, and milliseconds.
constexpr const char* engine_toml = R"(kind = "lifeboat"
[fields]
t = { field = "ms", unit = "ms" }
task = "phase"
wind_from_deg = { field = "blows_to", offset = 180 }
wind_mps = { field = "wind", unit = "kn" }

[[track]]
id = "boat"
north_m = { field = "pos.z", unit = "ft", scale = -1 }
east_m = { field = "pos.x", unit = "ft" }
heading_deg = { field = "yaw", unit = "rad", scale = -1, offset = 90 }

[[entity]]
id = "boat"
role = "own_ship"
length_m = 9
beam_m = 3

[[entity]]
id = "dummy"
role = "person"
north_m = 30.48
east_m = 6.048

[[task]]
task = "PIW1"
target = "dummy"
)";

/// The boat lies 100 ft north and 10 ft east, heading north, and so 1.5 m from the dummy.
std::string rows(const std::string& header, const std::string& row) {
  std::string text = header;
  for (int second = 0; second <= 40; ++second)
    text += fmt::format(fmt::runtime(row), 7'000'000 + 1000 * second);
  return text;
}

class Mapping : public testing::Test {
 protected:
  Outcome import(const std::string& log, const std::string& toml = engine_toml) const {
    return davit(centre.data, {"import", "track", centre.write("run.csv", log), "--map",
                               centre.write("map.toml", toml), "--trainee", "T-1", "--started",
                               "2027-01-04T09:00:00Z"});
  }
  Outcome feed(const std::string& json, const std::string& toml = engine_toml) const {
    const RunningHub hub(centre.data);
    return run({"davit", "feed", "json", centre.write("run.json", json), "--map",
                centre.write("map.toml", toml), "--to", hub.endpoint(), "--exercise", "run",
                "--trainee", "T-1", "--started", "2027-01-04T09:00:00Z"});
  }

  Centre centre;
  std::string table =
      rows("ms,phase,blows_to,wind,pos.x,pos.z,yaw\n", "{},PIW1,190,15.5,10,-100,1.5707963268\n");
};

TEST_F(Mapping, UnitsAxesAndFixedEntitiesGiveTheRightMeasures) {
  ASSERT_EQ(import(table).err, "");
  const Json task = centre.debrief("run")["tasks"][1];
  EXPECT_EQ(task["verdict"], "pass");
  EXPECT_EQ(task["end_s"], 40);
  EXPECT_NEAR(task["measures"][0]["value"], 1.5, 1e-6);
  EXPECT_NEAR(task["measures"][4]["value"], 10, 1e-6);
}

TEST_F(Mapping, TheSameRunAsATableInAnySpellingOrAsJsonIsTheSameExercise) {
  ASSERT_EQ(import(table).status, 0);
  const std::string continental =
      rows("\xEF\xBB\xBFRun 7\r\nYaw;MS;Phase;Blows to;Wind;Pos.X;Pos.Z\r\n",
           "1,5707963268;{};PIW1;190;15,5;10;\u2212100\r\n");
  EXPECT_THAT(import(continental).out, HasSubstr("counted once"));
  const std::string object = R"({{"ms": {}, "phase": "PIW1", "blows_to": "190", "wind": 15.5,
      "pos": {{"x": 10, "y": 3, "z": -100}}, "yaw": 1.5707963268}})";
  EXPECT_EQ(feed(rows("", object + "\n")).status, 0);
  EXPECT_EQ(feed(rows("[", object + ",") + "{}]").status, 0);
  EXPECT_THAT(centre.sql("SELECT count(*) FROM recording"), ElementsAre("1"));
}

TEST_F(Mapping, ListsGiveManyEntitiesAndAnOriginPutsDegreesBesideMetres) {
  const std::string toml = R"(kind = "ice"
      origin = { lat_deg = 50, lon_deg = -5 }
      fields = { t = { field = "at", unit = "date" } }
      entity = [{ id = "zone", role = "launch_zone", length_m = 10, beam_m = 10, north_m = 111.229, east_m = 0 }]
      [[track]]
      each = "floes"
      id_field = "n"
      role = "floe"
      lat_deg = "at.0"
      lon_deg = "at.1"
      length_m = "size"
      beam_m = "size"
      heading_deg = "turn")";
  std::string json;
  for (int second = 10; second < 20; ++second) {
    json += fmt::format(
        R"({{"at":"2027-01-04T09:00:{}Z","floes":[{{"n":1,"at":[50.001,-5],"size":5}},{{"n":2,"at":[50,-5],"size":9}}]}})",
        second);
  }
  EXPECT_THAT(feed(json, toml).err, HasSubstr("No record has had the field \"turn\""));
  const Json metrics = centre.debrief("run")["metrics"];
  EXPECT_NEAR(metrics["mean_concentration_tenths"], 2.5, 1e-3);
  EXPECT_EQ(metrics["duration_s"], 9);
}

TEST_F(Mapping, ATaskMayBeSetByTheClockAndARewindIsFollowed) {
  const std::string toml = replaced(replaced(engine_toml, "task = \"phase\"\n", ""),
                                    "target = \"dummy\"", "target = \"dummy\"\nat_s = 4");
  ASSERT_EQ(import(table + "7035000,,190,NaN,10,-100,1.57\n7036000,,190,15.5,10,-100,1.57\n", toml)
                .status,
            0);
  const Json task = centre.debrief("run")["tasks"][1];
  EXPECT_EQ(task["start_s"], 4);
  EXPECT_EQ(task["end_s"], 36);
}

TEST_F(Mapping, AfterARewindTheTaskIsTheOneThatWasUnderWayThen) {
  const auto row = [](int second, const std::string& phase) {
    return fmt::format("{},{},190,15.5,10,-100,1.5707963268\n", 7'000'000 + 1000 * second, phase);
  };
  // LR is set at 41 s. The clock goes back into PIW1, which carries on, and LR comes at 39 s.
  std::string log = table + row(41, "LR") + row(42, "LR");
  for (int second = 35; second <= 40; ++second) log += row(second, second < 39 ? "PIW1" : "LR");
  // It goes back again, and LR comes at 38 s with no row of PIW1 before it.
  log += row(37, "") + row(38, "LR") + row(39, "LR");
  const std::string toml = std::string(engine_toml) + "[[task]]\ntask = 'LR'\ntarget = 'dummy'\n";
  ASSERT_EQ(import(log, toml).status, 0);
  const Json tasks = centre.debrief("run")["tasks"];
  EXPECT_EQ(tasks[1]["verdict"], "pass");
  EXPECT_EQ(tasks[1]["start_s"], 0);
  EXPECT_EQ(tasks[0]["start_s"], 38);
}

TEST_F(Mapping, AFaultIsRefusedWithItsFileAndLine) {
  const auto with = [&](const char* from, const char* to) {
    return import(table, replaced(engine_toml, from, to)).err;
  };
  EXPECT_THAT(with("\"kn\"", "\"ft\""),
              HasSubstr("map.toml:6: `unit` of `wind_mps` must be one of m/s, kn"));
  EXPECT_THAT(with("east_m = { field", "eest_m = { field"),
              HasSubstr("map.toml:11: `eest_m` is not known"));
  EXPECT_THAT(with("north_m = 30.48\neast_m", "lat_deg = 30.48\nlon_deg"),
              HasSubstr("Add an [origin]"));
  EXPECT_THAT(with("\"lifeboat\"", "\"lifebot\""), HasSubstr("no adapter serves the kind"));
  EXPECT_THAT(with("\"yaw\"", "\"psi\""), HasSubstr("run.csv: has no column \"psi\""));
  EXPECT_THAT(with(", unit = \"ms\"", ", unit = \"min\""), HasSubstr("the limit is 24 hours"));
  EXPECT_THAT(import(table + "7041000,,190,fresh,10,-100,0\n").err,
              HasSubstr("run.csv:43: wind \"fresh\" is not a number"));
  EXPECT_THAT(import(table + "7041000,,190,15,10,,0\n").err,
              HasSubstr("run.csv:43: north_m is missing"));
  EXPECT_THAT(feed("{\"ms\":1}\n\n{\"ms\":2,\n").err,
              HasSubstr("run.json:3: what starts here is not well-formed"));
  EXPECT_THAT(feed("{\"ms\":1}\n{\"ms\":true}").err,
              HasSubstr("run.json:2: \"ms\" is not a number"));
  EXPECT_THAT(centre.sql("SELECT * FROM recording"), IsEmpty());
}

}  // namespace
}  // namespace davit::test
