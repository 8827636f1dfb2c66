#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

Strings column(const Json& rows, const char* name) {
  Strings values;
  for (const Json& row : rows)
    values.push_back(row[name].is_string() ? row[name].get<std::string>() : row[name].dump());
  return values;
}

Strings enrolled(const std::string& table) {
  Centre centre;
  records::import_class(centre.store, {"class.csv", table}, {}, "Spring");
  return centre.sql("SELECT id, name, class FROM trainee");
}

TEST(Class, AListAsPeopleSaveItGivesTheSameTrainees) {
  for (const char* table : {"trainee,name\n007,Øy Aaa\n",
                            "\xEF\xBB\xBF"
                            "Class list\r\n\r\nName; ID ;Group\r\n Øy Aaa ;007;Spring\r\n;;\r\n",
                            "Surname\tFirst name\tTrainee ID\nAaa\tØy\t007\nAaa\tØy\t007\n"}) {
    EXPECT_THAT(enrolled(table), ElementsAre("007|Øy Aaa|Spring"));
  }
  EXPECT_THAT(error_from([] { enrolled("trainee,name\n1,A\n1,B\n"); }),
              HasSubstr("class.csv:3: trainee \"1\" is listed twice"));
}

TEST(Class, AFooterIsNoTrainee) {
  for (const char* footer : {"Total,1\n", "TOTAL students,1\n\nPrinted 4 Jan 2027\n"})
    EXPECT_THAT(enrolled(std::string("ID number,name\nT-1,A B\n") + footer),
                ElementsAre("T-1|A B|Spring"));
  EXPECT_EQ(enrolled("trainee,name\nCadet 1,\nCadet 2,\n").size(), 2);
}

TEST(Class, AnIdInAnotherCaseOrFormIsTheSameTraineeAndAStrangerIsTold) {
  Centre centre;
  records::import_class(centre.store, {"a.csv", "trainee,class\nT-014,Vår\n\u00C5se,VA\u030AR\n"},
                        {}, "");
  const records::Imported imported = centre.import_outcomes(
      "trainee,date,LR\nt-014,2027-01-04,✓\nA\u030Ase,2027-01-04,✗\nT-041,2027-01-04,pass\n");
  EXPECT_THAT(centre.sql("SELECT id, class FROM trainee"),
              ElementsAre("T-014|Vår", "T-041|", "\u00C5se|Vår"));
  EXPECT_THAT(centre.sql("SELECT state FROM bn_evidence ORDER BY exercise"),
              ElementsAre("pass", "pass", "fail"));
  EXPECT_THAT(imported.notes,
              ElementsAre(HasSubstr("t-014 as T-014"), HasSubstr("on no class list: T-041.")));
}

TEST(Class, TwoPeopleWhoseIdsDifferOnlyInCaseAreNotMerged) {
  Centre centre;
  records::import_class(centre.store, {"a.csv", "trainee,name\nAB1,Alpha\n"}, {}, "");
  EXPECT_THAT(error_from([&] {
                records::import_class(centre.store, {"b.csv", "trainee,name\nab1,Bravo\n"}, {}, "");
              }),
              HasSubstr("b.csv:2: trainee \"ab1\" differs only in letter case"));
}

TEST(Class, AnotherListAddsToWhatIsKnownAndBlanksNothing) {
  Centre centre;
  records::import_class(centre.store, {"a.csv", "trainee,name\nA,Alpha\nB,Bravo\n"}, {}, "");
  const records::Enrolled second = records::import_class(
      centre.store, {"b.csv", "trainee,name,class\nA,,X\nB,Bravo,\nC,,X\n"}, {}, "");
  EXPECT_THAT((std::vector{second.added, second.changed, second.unchanged}), ElementsAre(1, 1, 1));
  EXPECT_THAT(centre.sql("SELECT id, name, class FROM trainee"),
              ElementsAre("A|Alpha|X", "B|Bravo|", "C||X"));
  EXPECT_THAT(centre.competence("C"), IsEmpty());
}

class ClassOfFour : public testing::Test {
 protected:
  ClassOfFour() {
    records::import_class(centre.store,
                          {"class.csv", "trainee,name,class\nA,Åsa,X\nB,50% [b],X\nC,,Y\nD,,Y\n"},
                          {}, "");
    centre.import_outcomes(
        "trainee,date,LR,PIW1,PIW2,FRC\nA,2027-01-01,1,1,1,1\nB,2027-01-02,0,0,1,0\nB,2027-01-03,1,"
        "0,0,0\n");
    Script blind = good_stop("LR");
    blind.trainee = "C";
    blind.wind_from_deg.reset();
    centre.import_telemetry(blind.lines());
  }

  Strings listed(const store::ExerciseFilter& filter) {
    return column(debrief::exercises_view(centre.store, filter), "trainee");
  }

  Centre centre;
};

TEST_F(ClassOfFour, ThoseWhoNeedAttentionComeFirstUntilTheDebriefIsSigned) {
  Json view = debrief::class_view(centre.store);
  EXPECT_THAT(column(view["trainees"], "trainee"), ElementsAre("B", "C", "A", "D"));
  EXPECT_THAT(column(view["trainees"], "attention"),
              ElementsAre(R"(["low_competence","fell"])", R"(["unsettled"])", "[]", "[]"));
  EXPECT_THAT(column(view["trainees"], "passes"), ElementsAre("2", "0", "4", "0"));
  debrief::sign_off(centre.pipeline, {"run", "I-1"}, "");
  view = debrief::class_view(centre.store, {"Y", "", {1, 5}});
  EXPECT_EQ(view["need_attention"], 0);
  EXPECT_THAT(column(view["trainees"], "trainee"), ElementsAre("D"));
}

TEST_F(ClassOfFour, SearchIgnoresLetterCaseAndTakesEveryCharacterAsItself) {
  EXPECT_THAT(listed({.search = "åS"}), ElementsAre("A"));
  EXPECT_THAT(listed({.search = "% [B]"}), ElementsAre("B", "B"));
  for (const char* wild : {"*", "?", "[a-z]", "' OR 1 --", "\xFF"})
    EXPECT_THAT(listed({.search = wild}), IsEmpty()) << wild;
}

TEST_F(ClassOfFour, ListsArePagedFromEitherEnd) {
  EXPECT_THAT(listed({.page = {1, 2}}), ElementsAre("B", "B"));
  EXPECT_THAT(listed({.newest_first = true, .page = {0, 2}}), ElementsAre("C", "B"));
  EXPECT_THAT(column(debrief::exercises_view(centre.store, {.trainee = "B", .newest_first = true}),
                     "exercise"),
              ElementsAre("B_2027-01-03_1", "B_2027-01-02_1"));
  debrief::sign_off(centre.pipeline, {"run", "I-1"}, "");
  EXPECT_THAT(listed({.only = debrief::only_named("unsigned")}), ElementsAre("A", "B", "B"));
}

TEST_F(ClassOfFour, WhatToPractiseRestsOnlyOnTheExercisesSoFar) {
  // Having failed nothing yet, they get the task that the model thinks hardest.
  EXPECT_EQ(centre.debrief("A_2027-01-01_1")["practise"]["task"], "PIW1");
  EXPECT_EQ(centre.debrief("B_2027-01-02_1")["practise"]["task"], "LR");
  EXPECT_EQ(centre.debrief("B_2027-01-03_1")["practise"]["task"], "PIW1");
}

TEST(Class, AnIceRunsResultIsRankedAmongTheOthers) {
  Centre centre;
  records::ActivityLogs logs{"ice"};
  std::string runs = "exercise,lttc_s\n";
  for (int run = 0; run < 9; ++run) {
    logs.files.push_back(
        centre.write(std::to_string(run) + ".csv", activity_log(9, [](int) { return true; })));
    runs += std::to_string(run) + ',' + std::to_string(100 * run) + '\n';
  }
  logs.runs = centre.write("runs.csv", runs);
  centre.import_activities(logs);
  const auto result = [&](const char* run) {
    return centre.debrief(run)["anomaly"]["performance"];
  };
  EXPECT_EQ(result("1")["verdict"], "poor");
  EXPECT_EQ(result("4")["percentile"], 50);
  EXPECT_EQ(result("7")["verdict"], "good");
}

TEST(Lists, AsTextTheyStopAt500RowsAndSaySoUnlessAllAreAskedFor) {
  Centre centre;
  std::string table = "trainee,date,LR\n";
  for (int i = 0; i < 502; ++i) table += "T" + std::to_string(i) + ",2027-01-04,pass\n";
  centre.import_outcomes(table);
  for (const char* list : {"exercises", "class"}) {
    const Outcome cut = davit(centre.data, {list});
    EXPECT_EQ(lines_of(cut.out).size(), 501);
    EXPECT_THAT(cut.err, HasSubstr("--all"));
    EXPECT_EQ(lines_of(davit(centre.data, {list, "--all"}).out).size(), 503);
  }
  EXPECT_THAT(lines_of(davit(centre.data, {"exercises"}).out).back(), HasSubstr("T501"));
  EXPECT_EQ(davit(centre.data, {"exercises", "--json"}).json().size(), 502);
}

}  // namespace
}  // namespace davit::test
