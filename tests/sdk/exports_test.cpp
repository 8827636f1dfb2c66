#include "davit/records/exports.hpp"

#include <fmt/core.h>

#include "davit/table/writer.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

constexpr const char* results =
    "trainee,date,LR,PIW1,PIW2,FRC\n"
    "A-1,2027-01-04,pass,fail,,pass\nA-1,2027-01-04,fail,fail,pass,\nA-1,2027-01-05,pass,,,\nA-1,"
    "2027-01-06,pass,,,\n"
    "\"=cmd|' /c calc'!A1\",2027-01-04,fail,,,\n";

std::string exported(const Centre& centre, Strings arguments) {
  arguments.insert(arguments.begin(), "export");
  const Outcome outcome = davit(centre.data, arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

TEST(Csv, NoTextBecomesAFormulaAndNumbersStayNumbers) {
  std::ostringstream out;
  table::Writer csv(out);
  csv.text("=1+1")
      .text("+1")
      .text("-1")
      .text("@a")
      .text(" =1")
      .text("\t1")
      .text("a;=1")
      .text("a\"b,c")
      .text("T-1")
      .number(-1.5)
      .number({})
      .end_row();
  EXPECT_EQ(out.str(), "'=1+1,'+1,'-1,'@a,' =1,\"'\t1\",\"a;'=1\",\"a\"\"b,c\",T-1,-1.5,\n");

  Centre centre;
  centre.import_outcomes(results);
  for (const char* table : {"outcomes", "evidence", "scores"})
    EXPECT_THAT(exported(centre, {"csv", table}),
                AllOf(HasSubstr("'=cmd"), Not(HasSubstr(",=")), Not(HasSubstr("\n="))));
}

TEST(Csv, ATextThatMayBeANumberIsGuardedUnlessItIsOne) {
  std::ostringstream out;
  table::Writer csv(out);
  for (const char* text :
       {"-2.50", "+3", "-1e-3", "7", "", "-", "--1", "+-1", "-1+A1", "-inf", "=1"})
    csv.text_or_number(text);
  csv.end_row();
  EXPECT_EQ(out.str(), "-2.50,+3,-1e-3,7,,'-,'--1,'+-1,'-1+A1,'-inf,'=1\n");
}

TEST(Csv, OutcomesImportBackToTheSameCompetence) {
  Centre centre;
  centre.import_outcomes(results);
  Script windless = good_stop("LR");
  windless.trainee = "A-1";
  windless.wind_from_deg.reset();
  centre.import_telemetry(windless.lines());
  pipeline::override_task(centre.pipeline, {"run", "An instructor", "by eye"}, "FRC", "fail");
  Centre other;
  other.import_outcomes(exported(centre, {"csv", "outcomes"}));
  for (const char* trainee : {"A-1", "=cmd|' /c calc'!A1"})
    EXPECT_EQ(other.competence(trainee), centre.competence(trainee));
}

TEST(Csv, OutcomesThatComeBackToTheirOwnStoreCountOnceOrAreRefused) {
  Centre centre;
  centre.import_outcomes(results);
  Script recorded = good_stop("LR");
  recorded.trainee = "A-1";
  centre.import_telemetry(recorded.lines());
  const std::string table = exported(centre, {"csv", "outcomes"});
  const records::Imported again = centre.import_outcomes(table);
  EXPECT_THAT(again.stored, IsEmpty());
  EXPECT_EQ(again.repeated.size(), 6);
  EXPECT_THAT(
      error_from([&] { centre.import_outcomes(replaced(table, "LR,pass,run", "LR,fail,run")); }),
      HasSubstr("\"run\" is stored with another result for LR"));
  // A centre's own sheet may use that heading for something else.
  EXPECT_EQ(
      centre.import_outcomes("trainee,date,exercise,LR\nA-1,2027-03-01,run,fail\n").stored.size(),
      1);
}

TEST(Exports, WithJsonEachIsOneValue) {
  Centre centre;
  centre.import_telemetry(good_stop("LR").lines());
  EXPECT_EQ(Json::parse(exported(centre, {"telemetry", "run", "--json"})).size(),
            lines_of(good_stop("LR").lines()).size());
  EXPECT_EQ(Json::parse(exported(centre, {"csv", "scores", "--json"})),
            exported(centre, {"csv", "scores"}));
  EXPECT_EQ(Json::parse(exported(centre, {"bundle", "--json"}))[0]["exercises"], 1);
}

TEST(Csv, EvidenceHasTheNetworksNodesAndBnLearnReadsIt) {
  Centre centre;
  centre.import_outcomes(results);
  const std::string table = exported(centre, {"csv", "evidence", "--trainee", "A-1"});
  EXPECT_EQ(table,
            "trainee,LR1,PIW11,PIW21,FRC1,LR2,PIW12,PIW22,FRC2,LR3,PIW13,PIW23,FRC3\nA-1,Yes,No,,"
            "Yes,No,No,Yes,,Yes,,,\n");
  const Outcome learnt =
      davit(centre.data,
            {"bn", "learn", system::installation() / "share/davit/models/paper.xdsl",
             centre.write("e.csv", table), "-o", centre.scratch.path() / "out.xdsl", "--json"});
  EXPECT_EQ(learnt.json()["latent"], Json({"SSM1", "SSM2", "SSM3"}));
}

TEST(Csv, ScoresHaveARowAnExercise) {
  Centre centre;
  centre.import_outcomes("trainee,date,LR\nA-1,2027-01-04,pass\n");
  const table::Table scores({"scores.csv", exported(centre, {"csv", "scores"})},
                            {{"competence_after"}}, {});
  EXPECT_NEAR(scores.numbers(scores.column({"competence_after"})).at(0).value(), 0.42 / 0.54,
              1e-12);
}

TEST(Telemetry, ARunWithNoStartImportsBackTheSame) {
  Centre centre;
  centre.import_activities(
      {"ice", {centre.write("log.csv", activity_log(5, [](int) { return true; }))}, {}});
  Centre other;
  other.import_telemetry(centre.exported("log"));
  EXPECT_EQ(other.exported("log"), centre.exported("log"));
  EXPECT_TRUE(other.debrief("log")["started"].is_null());
  EXPECT_THAT(centre.import_telemetry(other.exported("log")).repeated, ElementsAre("log"));
}

/// A site with a stricter rubric than Davit's, and three exercises.
struct Site : Centre {
  Site() {
    amend_rule("lifeboat.toml", "hold = { at_least = 10", "hold = { at_least = 60");
    records::import_class(
        store,
        {"class.csv", "trainee,name,class\nZQ-7781,Cadet Xylophone,Spring\nT-2,Cadet Two,Spring\n"},
        {}, "");
    Script script = good_stop("LR");
    script.trainee = "ZQ-7781";
    script.events.emplace(40, R"("type":"bookmark","text":"Xylophone is slow")");
    script.events.emplace(41, R"("type":"metric","name":"tries","value":2,"pilot":"Xylophone")");
    script.events.emplace(42, R"("type":"sonar","pilot":"Xylophone")");
    import_telemetry(script.lines());
    sheets =
        import_outcomes(
            "trainee,date,LR,FRC\nZQ-7781,2027-01-05,pass,pass\nZQ-7781,2027-01-06,pass,fail\n")
            .stored;
    pipeline::override_task(pipeline, {sheets[0], "An instructor", "Xylophone hit it"}, "FRC",
                            "fail");
  }

  std::string bundle(const Strings& options = {}) const {
    Strings arguments{"bundle"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return test::exported(*this, arguments);
  }

  Strings sheets;
};

records::Imported pool(Centre& centre, const std::string& bundle,
                       const records::Pooling& pooling = {}) {
  return records::import_bundle(centre.pipeline, centre.write("bundle.jsonl", bundle), pooling,
                                [](std::size_t, std::size_t) {});
}

TEST(Bundle, AnotherSiteGetsTheSameScoresHoweverOftenItImports) {
  Site site;
  Centre other;
  const std::string first = site.bundle();
  EXPECT_EQ(pool(other, first).stored.size(), 3);
  EXPECT_EQ(results_in(other.debrief("run")), results_in(site.debrief("run")));
  EXPECT_EQ(other.competence("ZQ-7781"), site.competence("ZQ-7781"));
  for (const std::string& again : {first, site.bundle(), site.bundle({"--pseudonymise"})})
    EXPECT_THAT(pool(other, again).stored, IsEmpty());
  EXPECT_EQ(debrief::audit_view(other.store).size(), 1);
  EXPECT_THAT(pool(site, exported(other, {"bundle", "--pseudonymise"})).stored, IsEmpty());

  pipeline::override_task(site.pipeline, {site.sheets[0], "An instructor", "a mistake"}, "FRC",
                          "clear");
  pipeline::reassign(site.pipeline, {site.sheets[1], "An instructor", "a mistake"}, "T-2", false);
  EXPECT_EQ(pool(other, site.bundle()).revised.size(), 2);
  EXPECT_THAT(pool(other, first).revised, IsEmpty());
  for (const char* trainee : {"ZQ-7781", "T-2"})
    EXPECT_EQ(other.competence(trainee), site.competence(trainee));
}

TEST(Bundle, PseudonymisedItNamesNobodyAndKeepsTheScores) {
  Site site;
  const std::string bundle = site.bundle({"--pseudonymise"});
  for (const char* trace : {"ZQ-7781", "Xylophone", "Spring", "An instructor", "2027-01-04T09:00"})
    EXPECT_EQ(bundle.find(trace), std::string::npos) << trace;
  Centre other;
  pool(other, bundle);
  EXPECT_EQ(other.competence(other.exercises()[0]["trainee"]), site.competence("ZQ-7781"));
}

TEST(Bundle, TwoPeopleWithOneIdAreNeverMergedUnasked) {
  Site site;
  Centre other;
  other.import_outcomes("trainee,date,LR\nZQ-7781,2026-01-01,fail\n");
  EXPECT_THAT(error_from([&] { pool(other, site.bundle()); }), HasSubstr("--same-trainees"));
  pool(other, site.bundle(), {.prefix = "north-"});
  site.import_outcomes("trainee,date,LR\nZQ-7781,2027-02-01,pass\n");
  pool(other, site.bundle());
  EXPECT_EQ(other.competence("north-ZQ-7781"), site.competence("ZQ-7781"));
  EXPECT_EQ(other.competence("ZQ-7781").size(), 1);
}

TEST(Bundle, OneThatIsCutShortOrIsNoBundleChangesNothing) {
  const std::string bundle = Site().bundle();
  Centre other;
  for (const std::string& bad : {bundle.substr(0, bundle.rfind('\n', bundle.size() - 2) + 1),
                                 bundle.substr(0, 500), good_stop("LR").lines(), std::string()})
    EXPECT_THAT(error_from([&] { pool(other, bad); }), HasSubstr("bundle.jsonl: is "));
  EXPECT_THAT(other.exercises(), IsEmpty());
}

TEST(TraineesCopy, ItHoldsAllOfTheirsAndNothingOfAClassmates) {
  Site site;
  pipeline::reassign(site.pipeline, {"run", "An instructor", "It was not Xylophone"}, "T-2", false);
  shell(R"(echo a-long-password | "$1"/bin/davit --data "$2" user add T-2 trainee)",
        {system::installation(), site.data});
  const std::string text =
      exported(site, {"trainee", "T-2", "--pages", site.scratch.path() / "pages"});
  const Json copy = Json::parse(text);
  EXPECT_EQ(copy["tables"]["trainee"][0]["name"], "Cadet Two");
  EXPECT_EQ(copy["tables"]["account"][0].size(), 3);
  EXPECT_EQ(copy["tables"]["measure"].size(), 7);
  EXPECT_EQ(copy["debriefs"][0]["decisions"][0]["action"], "reassign");
  EXPECT_EQ(copy["telemetry"]["run"].size(), site.debrief("run")["messages"]);
  for (const char* trace : {"ZQ-7781", "Xylophone"})
    EXPECT_EQ(text.find(trace), std::string::npos) << trace;
  EXPECT_THAT(read_all(site.scratch.path() / "pages/001.html"), HasSubstr("Cadet Two"));
}

}  // namespace
}  // namespace davit::test
