#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

// From the paper's Table 2. A competent trainee passes a first PIW task with 0.6, and another with
// 0.2, so one pass takes 0.6 to 0.36 / 0.44, and one failure to 0.24 / 0.56.
constexpr double after_pass = 0.36 / 0.44;
constexpr double after_fail = 0.24 / 0.56;
/// Competence is kept with 0.7 and gained with 0.3.
constexpr double predicted(double after) { return 0.7 * after + 0.3 * (1 - after); }

class Decisions : public testing::Test {
 protected:
  /// "first" holds for 6 s and fails; "second", a day later, passes.
  Decisions() {
    Script script = good_stop("PIW1");
    script.exercise = "second";
    script.started = "2027-01-05T09:00:00Z";
    centre.import_telemetry(script.lines());
    script = good_stop("PIW1");
    script.exercise = "first";
    script.actor("boat").path = through({{0, -75}, {30, 0}, {39, 0}, {69, 75}});
    centre.import_telemetry(script.lines());
  }

  Outcome attempt(Strings words, const std::string& reason = "because") const {
    words.insert(words.end(), {"--by", "I-1", "--reason", reason, "--json"});
    return davit(centre.data, words);
  }
  Json decide(const Strings& words, const std::string& reason = "because") const {
    const Outcome outcome = attempt(words, reason);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.json();
  }
  std::string lenient_rubric() const {
    std::string rubric = read_all(system::installation() / "share/davit/rules/lifeboat.toml");
    for (int rule = 0; rule < 3; ++rule) rubric = replaced(rubric, "at_least = 10", "at_least = 5");
    return centre.write("lenient.toml", rubric);
  }
  Json piw1(const std::string& exercise) { return centre.debrief(exercise)["tasks"][1]; }
  double before_second() { return centre.debrief("second")["competence"]["before"]; }

  Centre centre;
};

TEST_F(Decisions, AnOverrideKeepsTheMachinesVerdictAndMovesLaterCompetence) {
  EXPECT_NEAR(before_second(), predicted(after_fail), 1e-12);
  decide({"override", "first", "piw1", "pass"}, "the person was aboard");
  EXPECT_EQ(piw1("first")["verdict"], "pass");
  EXPECT_EQ(piw1("first")["machine_verdict"], "fail");
  EXPECT_NEAR(before_second(), predicted(after_pass), 1e-12);
  EXPECT_THAT(davit(centre.data, {"debrief", "first"}).out,
              AllOf(HasSubstr("pass, decided by I-1: the person was aboard"),
                    HasSubstr("The machine's verdict: FAIL")));

  centre.pipeline.rescore();
  EXPECT_NEAR(before_second(), predicted(after_pass), 1e-12);
  decide({"override", "first", "PIW1", "clear"});
  EXPECT_TRUE(piw1("first")["override"].is_null());
  EXPECT_NEAR(before_second(), predicted(after_fail), 1e-12);
}

TEST_F(Decisions, ClearingTakesBackEveryOverrideOfTheTaskAndUndoOnlyOne) {
  decide({"override", "first", "PIW1", "pass"});
  decide({"override", "first", "PIW1", "not_measurable"});
  decide({"undo", "2"});
  EXPECT_EQ(piw1("first")["verdict"], "pass");
  decide({"override", "first", "PIW1", "not_measurable"});
  decide({"override", "first", "PIW1", "clear"});
  EXPECT_EQ(piw1("first")["verdict"], "fail");
}

TEST_F(Decisions, AnExerciseThatLosesItsEvidenceLeavesTheHistory) {
  decide({"override", "first", "PIW1", "not_measurable"});
  EXPECT_TRUE(centre.debrief("first")["competence"]["after"].is_null());
  EXPECT_THAT(centre.competence("T-1"), ElementsAre(DoubleNear(after_pass, 1e-12)));
}

TEST_F(Decisions, ATaskThatWasNeverSetCanBeMarkedByEye) {
  decide({"override", "first", "PIW2", "fail"});
  EXPECT_NEAR(centre.competence("T-1").at(0), 0.6 * 0.4 * 0.4 / (0.6 * 0.4 * 0.4 + 0.4 * 0.8 * 0.8),
              1e-12);
}

TEST_F(Decisions, ReassigningRecomputesBothTraineesAndSurvivesAnotherImport) {
  const std::string recorded = centre.exported("first");
  decide({"reassign", "first", "T-2"});
  EXPECT_THAT(centre.import_telemetry(recorded).repeated, ElementsAre("first"));
  EXPECT_THAT(centre.competence("T-1"), ElementsAre(DoubleNear(after_pass, 1e-12)));
  EXPECT_THAT(centre.competence("T-2"), ElementsAre(DoubleNear(after_fail, 1e-12)));
  decide({"undo", "1"});
  EXPECT_THAT(centre.competence("T-2"), IsEmpty());
  EXPECT_NEAR(before_second(), predicted(after_fail), 1e-12);
}

TEST_F(Decisions, AVoidExerciseCountsForNothingEvenAfterRescoring) {
  decide({"void", "first"});
  centre.pipeline.rescore();
  EXPECT_EQ(centre.debrief("first")["state"], "void");
  EXPECT_THAT(centre.competence("T-1"), ElementsAre(DoubleNear(after_pass, 1e-12)));
  EXPECT_THAT(centre.sql("SELECT DISTINCT exercise FROM bn_evidence"), ElementsAre("second"));
  decide({"unvoid", "first"});
  EXPECT_NEAR(before_second(), predicted(after_fail), 1e-12);
}

TEST_F(Decisions, AVoidRunLeavesItsCohortAndKeepsItsFirstVerdict) {
  records::ActivityLogs logs{"ice"};
  for (int run = 0; run < 8; ++run) {
    logs.files.push_back(
        centre.write(std::to_string(run) + ".csv",
                     activity_log(60, [run](int cycle) { return (cycle + run) % 2 == 0; })));
  }
  centre.import_activities(logs);
  decide({"void", "7"});
  EXPECT_EQ(debrief::cohort_view(centre.pipeline, "ice")["runs"].size(), 7);
  EXPECT_TRUE(centre.debrief("7")["anomaly"]["verdict"].is_null());
  EXPECT_EQ(centre.debrief("0")["anomaly"]["verdict"], "too_few");
  EXPECT_EQ(centre.debrief("0")["anomaly"]["first_verdict"], "normal");
  decide({"unvoid", "7"});
  EXPECT_EQ(centre.debrief("7")["anomaly"]["verdict"], "normal");
}

TEST_F(Decisions, AnotherRubricHoldsThroughRescoringUntilItIsTakenBack) {
  centre.import_activities(
      {"ice", {centre.write("ice-run.csv", activity_log(3, [](int) { return true; }))}});
  EXPECT_EQ(decide({"rescore", "--rubric", lenient_rubric()}).size(), 2);
  centre.pipeline.rescore();
  EXPECT_EQ(piw1("first")["verdict"], "pass");
  EXPECT_EQ(piw1("first")["measures"][2]["source"], "centre");
  EXPECT_EQ(centre.debrief("ice-run")["state"], "scored");

  decide({"undo", "1", "--exercise", "first"});
  EXPECT_EQ(piw1("first")["verdict"], "fail");
  EXPECT_EQ(piw1("second")["measures"][2]["limit"], 5);
  decide({"undo", "1"});
  EXPECT_EQ(piw1("second")["measures"][2]["limit"], 10);
}

TEST_F(Decisions, ARefusedDecisionSaysWhyAndLeavesNoTrace) {
  const auto refusal = [&](const Strings& words, const std::string& reason = "because") {
    const Outcome outcome = attempt(words, reason);
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  };
  EXPECT_THAT(refusal({"override", "frist", "PIW1", "pass"}), HasSubstr("did you mean first?"));
  EXPECT_THAT(refusal({"override", "first", "PIW", "pass"}), HasSubstr("LR, PIW1, PIW2, FRC"));
  EXPECT_THAT(refusal({"override", "first", "PIW1", "clear"}), HasSubstr("no override"));
  EXPECT_THAT(refusal({"reassign", "first", "T-9"}, " "), HasSubstr("the reason is missing"));
  EXPECT_THAT(refusal({"unvoid", "first"}), HasSubstr("is not void"));
  EXPECT_THAT(refusal({"undo", "1"}), HasSubstr("no such decision"));
  EXPECT_THAT(refusal({"rescore", "--rubric", centre.write("bad.toml", "\nmethd = 1")}),
              HasSubstr("bad.toml:2: `methd`"));
  for (const Strings& incomplete : {Strings{"void", "first", "--by", "I-1"},
                                    {"sign", "first"},
                                    {"rescore", "--rubric", lenient_rubric(), "--reason", "r"}}) {
    EXPECT_EQ(davit(centre.data, incomplete).status, 2);
  }
  EXPECT_THAT(centre.sql("SELECT id FROM decision UNION ALL SELECT id FROM trainee"),
              ElementsAre("T-1"));
}

TEST_F(Decisions, ASignedDebriefShowsWhatWasSignedAndWhatHoldsNow) {
  ASSERT_EQ(davit(centre.data, {"sign", "second", "--by", "I-1"}).status, 0);
  centre.pipeline.rescore();
  EXPECT_THAT(centre.debrief("second")["sign_off"]["changes"], IsEmpty());

  decide({"override", "first", "PIW1", "pass"});
  const Json change = centre.debrief("second")["sign_off"]["changes"].at(0);
  EXPECT_EQ(change["name"], "before");
  EXPECT_NEAR(change["signed"], predicted(after_fail), 1e-12);
  EXPECT_NEAR(change["now"], predicted(after_pass), 1e-12);
  EXPECT_THAT(davit(centre.data, {"debrief", "second"}).out,
              HasSubstr("competence before  47%        63%"));

  ASSERT_EQ(davit(centre.data, {"undo", "1", "--by", "I-1"}).status, 0);
  EXPECT_EQ(centre.debrief("second")["signed"], false);
}

TEST_F(Decisions, NobodySignsNumbersThatChangedAfterTheyLooked) {
  const std::string seen = centre.debrief("second")["sha256"];
  decide({"void", "first"});
  EXPECT_THAT(error_from([&] { debrief::sign_off(centre.pipeline, {"second", "I-1"}, seen); }),
              HasSubstr("has changed"));
  decide({"unvoid", "first"});
  EXPECT_EQ(debrief::sign_off(centre.pipeline, {"second", "I-1"}, seen).at(0).value, seen);
}

TEST_F(Decisions, TheAuditTrailNamesClassmatesAndTheDebriefDoesNot) {
  records::import_class(centre.store, {"class.csv", "trainee,name\nT-1,Alpha Aaa\nT-2,Bravo Bbb\n"},
                        {}, "");
  decide({"sign", "first"});
  decide({"reassign", "first", "T-2"}, "t-1 had left, and Bravo took over from Alpha");
  decide({"note", "first", "Slower than Alpha Aaa"});
  const std::string saved = debrief::saved_page(centre.pipeline, "first");
  for (const char* classmate : {"T-1", "t-1 ", "Alpha", "Aaa"}) {
    EXPECT_EQ(saved.find(classmate, saved.find("id=\"saved\"")) < saved.find("</script>"), false)
        << classmate;
  }
  EXPECT_THAT(saved, HasSubstr("[another trainee] had left, and Bravo took over"));
  const Json trail = davit(centre.data, {"audit", "first", "--json"}).json();
  EXPECT_EQ(trail[0]["signed"]["trainee"], "T-1");
  EXPECT_EQ(trail[1]["previous"], "T-1");
  EXPECT_EQ(trail[2]["value"], "Slower than Alpha Aaa");
}

}  // namespace
}  // namespace davit::test
