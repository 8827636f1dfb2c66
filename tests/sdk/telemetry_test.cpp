#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "davit/telemetry/json.hpp"
#include "davit/telemetry/screen.hpp"
#include "davit/telemetry/track.hpp"
#include "davit/wire/instant.hpp"
#include "property.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using telemetry::JsonReader;

std::string round_trip(const std::string& json) {
  return telemetry::to_json(*fb::GetMessage(JsonReader().read(json).data()));
}

std::string error_in(const std::string& json) {
  return error_from(
      [&] { telemetry::require_valid(*fb::GetMessage(JsonReader().read(json).data())); });
}

TEST(TelemetryJson, EveryKindOfFieldSurvives) {
  for (
      const char* json : {
          R"({"type":"begin","exercise":"a\"b\\","trainee":"Åse","scenario":"s","kind":"k"})",
          R"({"type":"entity","id":"e","role":"floe","outline":[{"forward_m":1.5,"starboard_m":-2}]})",
          R"({"type":"outcome","t":0,"task":"LR","passed":false})",
          R"({"type":"activity","t":0.1,"from":"f1","to":"f4","aspect":"C"})",
          R"({"type":"end","t":1,"mood":{"a":[1,2]}})",
          R"({"type":"entity","id":"e","role":"iceberg"})",
          R"({"depth_m":3,"type":"sonar"})",
      }) {
    EXPECT_EQ(round_trip(json), json);
  }
}

TEST(TelemetryJson, AnyFiniteNumberComesBackBitForBit) {
  check_property([] {
    const auto bits = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
    RC_PRE(std::isfinite(std::bit_cast<double>(bits)));
    JsonReader reader;
    const std::string json = round_trip(
        fmt::format(R"({{"type":"metric","value":{:.17e}}})", std::bit_cast<double>(bits)));
    const double back = *fb::GetMessage(reader.read(json).data())->body_as_Metric()->value();
    RC_ASSERT(std::bit_cast<std::uint64_t>(back) == bits);
  });
}

TEST(TelemetryJson, EachMistakeIsNamed) {
  const std::string good = R"({"type":"state","t":1,"id":"a","north_m":2,"east_m":3})";
  const auto changed = [&](const char* from, const char* to) {
    return error_in(replaced(good, from, to));
  };
  EXPECT_EQ(error_in(good), "");
  EXPECT_THAT(changed(":2", ":NaN"), HasSubstr(R"("north_m" is NaN)"));
  EXPECT_THAT(changed(":2", ": -Infinity"), HasSubstr(R"("north_m" is NaN or infinite)"));
  EXPECT_THAT(changed(":2", ":null"), HasSubstr("north_m is missing"));
  EXPECT_THAT(changed(":2", R"(:"2")"), HasSubstr(R"("north_m" must be a number)"));
  EXPECT_THAT(changed(":1", ":1798000000"), HasSubstr("t must be seconds since begin"));
  EXPECT_THAT(changed("east_m", "north_m"), HasSubstr("given twice"));
  EXPECT_THAT(changed("north_m\":2,\"east_m", "lat_deg\":146,\"lon_deg"), HasSubstr("swapped"));
  EXPECT_THAT(changed("}", ""), HasSubstr("not one whole JSON object"));
  EXPECT_THAT(changed("type", "kind"), HasSubstr("no \"type\""));
}

TEST(TelemetryWire, AStoredStateStillReads) {
  // Built with flatc from {body_type: State, body: {t: 1.5, id: "boat", north_m: 2, east_m: -3}}.
  const std::vector<std::uint64_t> golden{
      0x0000000000000010, 0x00080007000c0008, 0x0300000000000008, 0x0024000c00000010,
      0x0018001000040008, 0x000000200000000c, 0x3ff8000000000000, 0x4000000000000000,
      0xc008000000000000, 0x0000000400000000, 0x0000000074616f62};
  ASSERT_TRUE(wire::verify(wire::bytes_of(golden)));
  EXPECT_EQ(telemetry::to_json(*fb::GetMessage(golden.data())),
            R"({"type":"state","t":1.5,"id":"boat","north_m":2,"east_m":-3})");
}

TEST(TelemetryWire, ADamagedMessageIsEitherRefusedOrSafeToRead) {
  wire::Records original;
  wire::append(original,
               JsonReader().read(R"({"type":"entity","id":"e","role":"floe","x":1,"outline":[)"
                                 R"({"forward_m":1,"starboard_m":2}]})"));
  int refused = 0;
  for (std::size_t bit = 0; bit < original.size() * 64; ++bit) {
    wire::Records damaged = original;
    damaged[bit / 64] ^= std::uint64_t{1} << bit % 64;
    EXPECT_NE(wire::checksum(damaged), wire::checksum(original));
    if (!wire::verify(damaged, 1)) {
      ++refused;
    } else {
      EXPECT_TRUE(Json::accept(telemetry::to_json(wire::Record(damaged.data()).message())));
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(TelemetryWire, StartTimesAreBroughtToUtc) {
  const auto utc = [](const char* text) {
    const auto parsed = wire::parse_instant(text);
    return parsed ? std::string(wire::format_instant(parsed->instant).data()) : "refused";
  };
  EXPECT_EQ(utc("2027-01-01T00:30:00.123456+01:00"), "2026-12-31T23:30:00.123Z");
  EXPECT_EQ(utc("2028-02-29 21:00:00-03:30"), "2028-03-01T00:30:00.000Z");
  EXPECT_EQ(utc("2027-01-04"), "2027-01-04T00:00:00.000Z");
  for (const char* bad :
       {"2027-02-29", "04/01/2027", "2027-01-04T25:00:00Z", "2027-01-04T09:00Zx"}) {
    EXPECT_EQ(utc(bad), "refused") << bad;
  }
}

/// Screens an exercise with one entity, in which each number is a state's time and each negative
/// number a rewind.
struct Screened {
  explicit Screened(const std::vector<double>& times) {
    JsonReader reader;
    wire::Records records;
    wire::append(records, reader.read(R"({"type":"begin"})"));
    wire::append(records, reader.read(R"({"type":"entity","id":"a","role":"vessel"})"));
    for (std::size_t i = 0; i < times.size(); ++i) {
      wire::append(
          records,
          reader.read(
              times[i] < 0
                  ? fmt::format(R"({{"type":"rewind","t":{}}})", -times[i])
                  : fmt::format(R"({{"type":"state","t":{},"id":"a","north_m":{},"east_m":0}})",
                                times[i], i)));
    }
    wire::append(records, reader.read(R"({"type":"end","t":9})"));
    warnings = telemetry::screen(records, {"state"}).warnings;
    for (const wire::Record record : wire::Each{records}) {
      if (const auto* state = record.message().body_as_State()) kept.push_back(*state->north_m());
    }
  }

  /// By their places in the list.
  std::vector<double> kept;
  Strings warnings;
};

TEST(TelemetryScreen, OneStrayTimeCostsOneState) {
  const Screened early({1, 2, 3, 0.5, 5, 6});
  EXPECT_THAT(early.kept, ElementsAre(0, 1, 2, 4, 5));
  EXPECT_THAT(early.warnings, ElementsAre(AllOf(HasSubstr("backwards"), HasSubstr("message 6"))));
  EXPECT_THAT(Screened({1, 2, 9000, 4, 5, 6}).kept, ElementsAre(0, 1, 3, 4, 5));
}

TEST(TelemetryScreen, ARewoundStretchIsReplacedWithoutComplaint) {
  const Screened screened({1, 2, 3, 4, 5, -2, 2, 3});
  EXPECT_THAT(screened.kept, ElementsAre(0, 6, 7));
  EXPECT_THAT(screened.warnings, IsEmpty());
}

TEST(TelemetryGeometry, GapsAreHullToHull) {
  using telemetry::gap;
  const telemetry::Outline boat = telemetry::hull(8, 4);
  EXPECT_DOUBLE_EQ(gap(boat, {{7, 0}}), 3);
  EXPECT_DOUBLE_EQ(gap(boat, {{4, 2}}), std::sqrt(2));  // off the tapered bow
  EXPECT_EQ(gap(boat, {{0, 1}}), 0);
  EXPECT_EQ(gap(telemetry::rectangle(1, 1), boat), 0);   // wholly inside
  EXPECT_EQ(gap(telemetry::rectangle(1, 20), boat), 0);  // across, with no corner inside
}

TEST(TelemetryTrack, HeadingsTurnTheShortWayThroughNorth) {
  telemetry::Track track;
  track.add(0, {{0, 0}, 350}, {});
  track.add(2, {{4, 0}, 20}, {});
  EXPECT_DOUBLE_EQ(std::fmod(track.at(1).heading_deg.value(), 360), 5);
  EXPECT_DOUBLE_EQ(track.travel(0.5, 1).real(), 1);
}

}  // namespace
}  // namespace davit::test
