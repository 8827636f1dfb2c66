#include "testing.hpp"

namespace davit::test {
namespace {

constexpr const char* wide =
    "trainee,date,LR,PIW1,PIW2,FRC\n"
    "A,2027-01-04,pass,fail,,pass\n"
    "B,2027-01-04,fail,,,\n"
    "A,2027-01-04,fail,pass,,\n";

Strings evidence(const Centre& centre) {
  return centre.sql(
      "SELECT trainee, group_concat(variable || '=' || state, ' ') FROM exercise e "
      "JOIN bn_evidence ON exercise = e.id GROUP BY number ORDER BY trainee, number");
}

TEST(ImportOutcomes, RowsOfOneDateAreSuccessiveExercises) {
  Centre centre;
  centre.import_outcomes(wide);
  EXPECT_THAT(evidence(centre),
              ElementsAre("A|FRC=pass LR=pass PIW1=fail", "A|LR=fail PIW1=pass", "B|LR=fail"));
}

TEST(ImportOutcomes, TheLongFormOfTheSameResultsIsTheSameExercises) {
  Centre centre;
  const Strings ids = centre.import_outcomes(wide).stored;
  const records::Imported again = centre.import_outcomes(
      "Trainee;Date;Task;Result\nA;4.1.2027;frc;YES\nB;4.1.2027;LR;0\nA;4.1.2027;PIW 1;false\n"
      "A;4.1.2027;LR;1\nA;4.1.2027;LR;no\nA;4.1.2027;PIW1;Passed\n");
  EXPECT_THAT(again.stored, IsEmpty());
  EXPECT_EQ(again.repeated, ids);
}

TEST(ImportOutcomes, AnAttemptColumnGivesTheOrder) {
  Centre centre;
  centre.import_outcomes("trainee,date,attempt,LR\nA,2027-01-04,10,pass\nA,2027-01-04,2,fail\n");
  EXPECT_THAT(evidence(centre), ElementsAre("A|LR=fail", "A|LR=pass"));
}

TEST(ImportOutcomes, ASheetThatHasGrownAddsOnlyItsNewRows) {
  Centre centre;
  centre.import_outcomes(wide);
  EXPECT_THAT(centre.import_outcomes(wide + std::string("B,2027-01-05,pass,,,\n")).stored,
              ElementsAre("B_2027-01-05_1"));
}

TEST(ImportOutcomes, ARefusedSheetStoresNoneOfItsRows) {
  Centre centre;
  const auto error = [&](const std::string& from, const std::string& to) {
    return error_from([&] { centre.import_outcomes(replaced(wide, from, to)); });
  };
  EXPECT_THAT(error("fail,pass,,", "fail,pas,,"), HasSubstr("outcomes.csv:4: PIW1 \"pas\""));
  EXPECT_THAT(error("B,", ","), HasSubstr("outcomes.csv:3: trainee is missing"));
  EXPECT_THAT(error("FRC", "FRB"), HasSubstr("\"FRB\" holds results"));
  EXPECT_THAT(centre.exercises(), IsEmpty());
}

TEST(ImportOutcomes, AChangedResultIsAClashThatNamesBothSides) {
  Centre centre;
  centre.import_outcomes(wide);
  EXPECT_THAT(error_from([&] {
                centre.import_outcomes(replaced(wide, "B,2027-01-04,fail", "B,2027-01-04,pass"));
              }),
              AllOf(HasSubstr("outcomes.csv:3"), HasSubstr("B_2027-01-04_1"),
                    HasSubstr(R"("passed":false)"), HasSubstr(R"("passed":true)")));
}

TEST(ImportActivities, ATableOfRunsSuppliesTraineeStartAndResult) {
  Centre centre;
  const auto log = centre.write("S51.csv", activity_log(4, [](int) { return true; }));
  const auto runs =
      centre.write("runs.csv", "exercise,trainee,started,lttc_s\nS51,T-9,2027-01-04,480\n");
  centre.import_activities({"mild", {log, runs}, runs});
  const Json debrief = centre.debrief("S51");
  EXPECT_EQ(debrief["trainee"], "T-9");
  EXPECT_EQ(debrief["started"], "2027-01-04T00:00:00.000Z");
  EXPECT_EQ(debrief["metrics"]["lttc_s"], 480);
  EXPECT_TRUE(debrief["metrics"].at("over_speed_s").is_null());
}

TEST(ImportActivities, OneBadLogStoresNoneOfThem) {
  Centre centre;
  const std::string log = activity_log(4, [](int) { return true; });
  const records::Paths files{centre.write("a.csv", log),
                             centre.write("b.csv", log + "9,,f1,f4,X\n")};
  EXPECT_THAT(error_from([&] { centre.import_activities({"mild", files, {}}); }),
              HasSubstr("b.csv:29: Aspect of Function \"X\""));
  EXPECT_THAT(centre.exercises(), IsEmpty());
}

TEST(ImportTelemetry, WindowsLineEndsABomAndBlankLinesChangeNothing) {
  const std::string clean = good_stop("LR").lines();
  std::string saved = "\xEF\xBB\xBF";
  for (const std::string& line : lines_of(clean)) saved += line + "\r\n\r\n";
  Centre centre;
  centre.import_telemetry(saved);
  EXPECT_THAT(centre.import_telemetry(clean).repeated, ElementsAre("run"));
}

TEST(ImportTelemetry, WhatIsExportedIsWhatWasImported) {
  const std::string lines = good_stop("FRC").lines();
  Centre centre;
  centre.import_telemetry(lines);
  const Strings given = lines_of(lines);
  const Strings back = lines_of(centre.exported("run"));
  ASSERT_EQ(back.size(), given.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    ASSERT_EQ(nlohmann::json::parse(back[i]), nlohmann::json::parse(given[i]));
  }
}

TEST(ImportTelemetry, AMissingEndIsAWarningAndTheWholeFileMendsIt) {
  const std::string whole = good_stop("LR").lines();
  Centre centre;
  const Json cut = centre.score(whole.substr(0, whole.find(R"({"type":"state","t":35,)")));
  EXPECT_THAT(warnings(cut), ElementsAre(HasSubstr("No end message")));
  EXPECT_EQ(verdicts(cut)[0], "not_attempted");

  const Json mended = centre.score(whole);
  EXPECT_THAT(warnings(mended), IsEmpty());
  EXPECT_EQ(verdicts(mended)[0], "pass");
  EXPECT_EQ(centre.exercises().size(), 1);
}

TEST(ImportTelemetry, StrangersAreCountedAndKeptOutOfScoring) {
  Script script = good_stop("LR");
  script.events = {{0, R"("type":"task","task":"LR","target":"target","by":"staff")"},
                   {1, R"("type":"state","id":"ghost","north_m":0,"east_m":0)"},
                   {2, R"("type":"state","id":"ghost","north_m":0,"east_m":0)"},
                   {3, R"("type":"sonar")"}};
  const Json debrief = Centre().score(script.lines());
  EXPECT_EQ(verdicts(debrief)[0], "pass");
  EXPECT_EQ(debrief["messages"], lines_of(script.lines()).size());
  EXPECT_THAT(warnings(debrief),
              ElementsAre(HasSubstr(R"(no entity "ghost" was declared: 2 messages)"),
                          HasSubstr(R"(field "by" of task)"), HasSubstr(R"(type "sonar")")));
}

TEST(ImportTelemetry, ABadLineInTheSecondExerciseStoresNeither) {
  Script second = good_stop("LR");
  second.exercise = "second";
  const std::string first = good_stop("LR").lines();
  Centre centre;
  EXPECT_THAT(
      error_from([&] { centre.import_telemetry(first + replaced(second.lines(), "-75", "NaN")); }),
      HasSubstr("run.jsonl:" + std::to_string(lines_of(first).size() + 6) +
                ": \"north_m\" is NaN"));
  EXPECT_THAT(centre.sql("SELECT * FROM recording"), IsEmpty());
}

}  // namespace
}  // namespace davit::test
