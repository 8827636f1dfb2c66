#include "nmea.hpp"

#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

constexpr double knot = 1852.0 / 3600;

/// `davit nmea decode` on a log.
struct Decoded {
  explicit Decoded(const std::string& log) {
    const Centre files;
    const Outcome outcome =
        run({"davit", "nmea", "decode", files.write("log.nmea", log), "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    messages = outcome.json();
    warnings = outcome.err;
  }

  Json of(const std::string& type, const std::string& id = "") const {
    Json found = Json::array();
    for (const Json& m : messages) {
      if (m["type"] == type && m.value("id", "") == id) found.push_back(m);
    }
    return found;
  }
  std::vector<double> own(const std::string& field) const {
    std::vector<double> values;
    for (const Json& state : of("state", "own")) values.push_back(state.value(field, -1.0));
    return values;
  }

  Json messages;
  std::string warnings;
};

std::string rmc(const std::string& time, const std::string& lat = "5000.000",
                const std::string& date = "040127") {
  return nmea("$GPRMC," + time + ",A," + lat + ",N,00500.000,W,2.0,90.0," + date + ",,,A");
}

auto near(const std::vector<double>& values) { return Pointwise(DoubleNear(1e-7), values); }

TEST(Nmea, TheSentencesOfOneInstantMakeOneFix) {
  std::string log;
  for (const std::string second : {"0", "1"}) {
    log += nmea("$GNGGA,12000" + second + ".50,3330.6000,S,15115.0000,E,1,08,0.9,5,M,,M,,") +
           nmea("$GPGLL,3330.6000,S,15115.0000,E,12000" + second + ".50,A,A") +
           nmea("$IIVTG,180.0,T,,M,10.0,N,18.5,K") + nmea("$HEHDT,17" + second + ".5,T") +
           nmea("$RAZDA,12000" + second + ".50,04,01,2027,00,00") + nmea("$SDDPT,9.1,,");
  }
  const Decoded d(log);
  EXPECT_THAT(d.own("t"), ElementsAre(0, 1));
  EXPECT_THAT(d.own("lat_deg"), near({-33.51, -33.51}));
  EXPECT_THAT(d.own("lon_deg"), near({151.25, 151.25}));
  EXPECT_THAT(d.own("heading_deg"), ElementsAre(170.5, 171.5));
  EXPECT_THAT(d.own("north_mps"), near({-10 * knot, -10 * knot}));
  EXPECT_EQ(d.messages[0]["started"], "2027-01-04T12:00:00.500Z");
  EXPECT_EQ(d.warnings, "");
}

TEST(Nmea, AHeadingThatComesBeforeEachFixBelongsToThatFixAndACourseIsNoHeading) {
  const Decoded d(nmea("$HEHDT,10,T") + rmc("120000") + nmea("$HEHDT,20,T") + rmc("120010") +
                  rmc("120020"));
  EXPECT_THAT(d.own("heading_deg"), ElementsAre(10, 20, -1));
}

TEST(Nmea, AMagneticHeadingIsCorrectedOrLeftOut) {
  const Decoded d(rmc("120000") + nmea("$HCHDM,100,M") + rmc("120010") +
                  nmea("$HCHDG,1.0,2.0,W,3.5,W") + rmc("120020") + nmea("$HCHDM,100,M"));
  EXPECT_THAT(d.own("heading_deg"), ElementsAre(-1, 355.5, 96.5));
  EXPECT_THAT(d.warnings, HasSubstr("no variation"));
}

TEST(Nmea, HoweverALogIsFramedItGivesTheSameFixes) {
  const Strings lines = {rmc("120000"), rmc("120001", "5000.010"), rmc("120002", "5000.020")};
  const auto framed = [&](const std::string& before, std::size_t cut, const std::string& after) {
    std::string log = "\xEF\xBB\xBF# Like $GPRMC,130000,A,1000.0,N,01000.0,E,0,0,040127,,\n";
    for (const std::string& line : lines)
      log.append(before).append(line, 0, line.size() - cut).append(after);
    return Decoded(log).of("state", "own");
  };
  const Json clean = framed("", 0, "");
  ASSERT_EQ(clean.size(), 3);
  EXPECT_EQ(framed("", 2, "\r"), clean);
  EXPECT_EQ(framed("", 2, ""), clean);
  EXPECT_EQ(framed("", 5, "\n"), clean);
  EXPECT_EQ(framed("$GPGGA,1200", 0, "\n\n"), clean);
  EXPECT_EQ(framed("2027-01-04T12:00:07.25Z ", 2, " \n"), clean);
  EXPECT_EQ(framed("\\s:r1,c:1799064000*00\\", 0, ""), clean);
  EXPECT_EQ(framed("1799064000123;N;", 2, ",1799064000\n"), clean);
  EXPECT_THAT(Decoded("$GPGLL,4916.45,N,12311.12,W,225444,A,*1d\n").own("lat_deg"),
              near({49 + 16.45 / 60}));
}

TEST(Nmea, WhatIsVoidDamagedOrCutOffIsCountedAndLeftOut) {
  const Decoded d(rmc("120000") + replaced(rmc("120001"), "5000", "5100") +
                  replaced(rmc("120002"), "5000", "5100") +
                  nmea("$GPRMC,120003,V,0000.0,N,00000.0,E,,,040127,,") +
                  nmea("$GPGGA,120004,0000.0,N,00000.0,E,0,00,,,M,,M,,") +
                  "$GPRMC,120005,A,5000.000,N,00500.000,W,1\n" + rmc("120006", "5075.000") +
                  rmc("250007") + "$HEHDT,12\n" + rmc("120008"));
  EXPECT_THAT(d.own("t"), ElementsAre(0, 8));
  EXPECT_THAT(d.own("heading_deg"), Each(-1));
  EXPECT_THAT(d.warnings,
              AllOf(HasSubstr("wrong checksum, 2 times"), HasSubstr("void, 2 times"),
                    HasSubstr("cut off, 2 times"), HasSubstr("cannot be read, 2 times")));
}

TEST(Nmea, TimeRunsOnThroughMidnightAndOverDays) {
  EXPECT_THAT(Decoded(rmc("235959") + rmc("000001", "5000.000", "050127") +
                      rmc("180001", "5000.000", "050127"))
                  .own("t"),
              ElementsAre(0, 2, 64802));
}

TEST(Nmea, AFixWithNoClockTakesTheLoggersTimeOrElseOneSecondMore) {
  const auto gll = [](const std::string& lat) { return nmea("$LCGLL," + lat + ",N,00500.00,W"); };
  EXPECT_THAT(Decoded(gll("5000.00") + gll("5000.00") + gll("5000.01")).own("t"),
              ElementsAre(0, 1, 2));
  EXPECT_THAT(Decoded(rmc("120000") + gll("5000.00") + gll("5000.10") + rmc("120005")).own("t"),
              ElementsAre(0, 1, 5));
  EXPECT_THAT(Decoded(rmc("120000") + gll("5000.10") + gll("5000.20") + rmc("120001", "5000.300"))
                  .own("lat_deg"),
              near({50, 50.005}));
  for (const auto& [first, second] :
       {std::pair{"2027-01-04 23:59:59.0, ", "2027-01-05 00:00:01.5, "},
        {"[23:59:59.000] ", "[00:00:01.500] "},
        {"1799064000 ", "1799064002.5 "}}) {
    EXPECT_THAT(Decoded(first + gll("5000.00") + second + gll("5000.01")).own("t"),
                ElementsAre(0, 2.5))
        << first;
  }
}

TEST(Nmea, BridgeCommandsDatesAndItsEmptyTimesAreRead) {
  const Decoded dated(rmc("120000.00", "5000.000", "20270104"));
  EXPECT_EQ(dated.messages[0]["started"], "2027-01-04T12:00:00.000Z");
  EXPECT_THAT(dated.own("resolution_m"), ElementsAre(1.852));
  for (const std::string time : {"", ".00"}) {
    const std::string cycle =
        rmc(time, "5000.000", "") + nmea("$GPGLL,5000.000,N,00500.000,W," + time + ",A,A") +
        nmea("$GPGGA," + time + ",5000.000,N,00500.000,W,1,12,0.0,0.0,M,0.0,M,,");
    EXPECT_THAT(Decoded(cycle + cycle).own("t"), ElementsAre(0, 1));
  }
}

TEST(Nmea, TimeThatFallsBackIsAStrayAResetClockOrARewind) {
  const std::string start =
      rmc("120000", "5000.000") + rmc("120010", "5000.010") + rmc("120020", "5000.020");
  const Decoded stray(start + rmc("110000", "5000.021") + rmc("120021", "5000.021"));
  EXPECT_THAT(stray.own("t"), ElementsAre(0, 10, 20, 21));
  EXPECT_THAT(stray.warnings, HasSubstr("ran backwards"));

  const Decoded reset(start + rmc("120010", "5000.021") + rmc("120011", "5000.022"));
  EXPECT_THAT(reset.own("t"), ElementsAre(0, 10, 20, 21, 22));
  EXPECT_THAT(reset.of("rewind"), IsEmpty());

  const Decoded rewound(start + rmc("120010", "5000.010") + rmc("120011", "5000.011"));
  EXPECT_THAT(rewound.own("t"), ElementsAre(0, 10, 20, 10, 11));
  EXPECT_EQ(rewound.of("rewind").at(0)["t"], 10);
  EXPECT_EQ(rewound.messages.back()["t"], 11);
}

TEST(Nmea, WindIsMadeTrue) {
  // Heading east at 2 kn, with 2 kn from the north: it is felt 45° off the port bow, at 2.83 kn.
  const std::string ship = rmc("120000") + nmea("$HEHDT,90,T");
  for (const std::string wind :
       {"$WIMWV,315,R,2.8284271,N,A", "$WIMWV,270,T,3.704,K,A", "$WIMWD,0,T,5,M,2,N,1,M"}) {
    const Json report = Decoded(ship + nmea("$WIMWV,10,R,50,N,V") + nmea(wind)).of("environment");
    ASSERT_EQ(report.size(), 1) << wind;
    EXPECT_NEAR(std::remainder(report[0]["wind_from_deg"].get<double>(), 360), 0, 1e-5) << wind;
    EXPECT_NEAR(report[0]["wind_mps"], 2 * knot, 1e-5) << wind;
  }
  EXPECT_THAT(Decoded(rmc("120000") + nmea("$WIMWV,315,R,5,N,A")).of("environment"), IsEmpty());
}

TEST(Nmea, RudderAndRevolutionsAreControls) {
  const Json controls =
      Decoded(rmc("120000") + nmea("$IIRSA,-12.5,A,,V") + nmea("$IIRPM,S,1,100,100,A") +
              nmea("$IIRPM,S,2,-300,100,A") + nmea("$IIRPM,E,1,2000,,A"))
          .of("controls");
  EXPECT_EQ(controls.front()["rudder_deg"], -12.5);
  EXPECT_EQ(controls.back()["shaft_rpm"], -100);
}

TEST(Nmea, RadarTargetsArePlacedFromOwnShipAndAdmitHowCoarsely) {
  const Decoded d(rmc("120000") + nmea("$HEHDT,90,T") +
                  nmea("$RATTM,03,1.0,0.0,T,4.0,180.0,T,0,0,N,TGT03,T,,120000.00,A") +
                  nmea("$RATTM,04,1.852,270.0,R,2.0,270.0,R,0,0,K,,T,") +
                  nmea("$RATTM,05,1.0,0.0,T,0,0,T,0,0,N,,L,"));
  // A degree of latitude at 50° is 111,229 m.
  for (const char* id : {"ttm-3", "ttm-4"}) {
    EXPECT_NEAR(d.of("state", id).at(0)["lat_deg"], 50 + 1852 / 111'229.0, 1e-6);
    EXPECT_NEAR(d.of("state", id).at(0)["lon_deg"], -5, 1e-9);
  }
  EXPECT_NEAR(d.of("state", "ttm-3")[0]["north_mps"], -4 * knot, 1e-9);
  EXPECT_NEAR(d.of("state", "ttm-3")[0]["resolution_m"], 185.2, 1e-9);
  EXPECT_NEAR(d.of("state", "ttm-4")[0]["east_mps"], 2 * knot - 2 / 3.6, 1e-9);
  EXPECT_THAT(d.of("state", "ttm-5"), IsEmpty());
}

TEST(Nmea, AisPositionsOfBothClassesAreOtherShips) {
  const std::string split = ais_payload(3, 2'320'001, 1.5, 2.5);
  const Decoded d(
      rmc("120000") +
      nmea("!AIVDM,1,1,,A," + ais_payload(1, 235'000'001, -33.5, -70.25, 100, 900, 88) + ",0") +
      nmea("!ABVDM,1,1,,B," + ais_payload(18, 235'000'002, 60, 179.5, 1023, 3600) + ",0") +
      nmea("!AIVDM,2,1,7,A," + split.substr(0, 10) + ",0") +
      nmea("!AIVDM,1,1,,A," + ais_payload(1, 235'000'003, 91, 181) + ",0") +
      nmea("!AIVDM,2,2,7,A," + split.substr(10) + ",0") +
      nmea("!AIVDO,1,1,,," + ais_payload(1, 235'000'004, 50, -5) + ",0"));
  const Json a = d.of("state", "235000001").at(0);
  EXPECT_THAT((std::vector<double>{a["lat_deg"], a["lon_deg"], a["heading_deg"], a["east_mps"]}),
              near({-33.5, -70.25, 88, 10 * knot}));
  const Json b = d.of("state", "235000002").at(0);
  EXPECT_EQ(b["lon_deg"], 179.5);
  EXPECT_FALSE(b.contains("heading_deg") || b.contains("east_mps"));
  EXPECT_EQ(d.of("state", "002320001").at(0)["lat_deg"], 1.5);
  EXPECT_THAT(d.of("state", "235000003"), IsEmpty());
  EXPECT_THAT(d.of("state", "235000004"), IsEmpty());
}

TEST(Nmea, ALogWithNothingToReadIsAnError) {
  const Centre files;
  const Outcome outcome = run({"davit", "nmea", "decode", files.write("log.txt", "hello\n")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("log.txt: holds nothing"));
}

}  // namespace
}  // namespace davit::test
