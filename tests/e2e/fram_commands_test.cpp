#include <fmt/core.h>

#include "cohorts.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

namespace fs = std::filesystem;

/// Sections out of order, holes in the numbers, every aspect, an orphan and a stale drawing cache.
constexpr const char* mooring =
    R"(<FM><Times><Time><IDName>Slack water</IDName><FunctionIDNr>7</FunctionIDNr></Time></Times>
<Aspects><Aspect><Name>0|Gone|3|I</Name></Aspect></Aspects>
<Functions><Function x="1.5" color="red"><IDNr>0</IDNr><IDName>Plan &amp; brief</IDName><Description>Før</Description></Function>
<Function><IDNr>3</IDNr><IDName>Heave</IDName></Function><Function><IDNr>7</IDNr><IDName>Make fast</IDName></Function></Functions>
<Outputs><Output><IDName>Slack water</IDName><FunctionIDNr>0</FunctionIDNr></Output>
<Output><IDName>Line</IDName><FunctionIDNr>3</FunctionIDNr></Output></Outputs>
<Inputs><Input><IDName>Line</IDName><FunctionIDNr>7</FunctionIDNr></Input>
<Input><IDName>line</IDName><FunctionIDNr>0</FunctionIDNr></Input></Inputs>
<Resources><Resource><IDName>Line</IDName><FunctionIDNr>7</FunctionIDNr></Resource></Resources>
<Controls><Control><IDName>Slack water</IDName><FunctionIDNr>3</FunctionIDNr></Control></Controls>
<Preconditions><Precondition><IDName>Slack water</IDName><FunctionIDNr>3</FunctionIDNr></Precondition></Preconditions></FM>)";

class FramCommands : public testing::Test {
 protected:
  Outcome command(const Strings& arguments) const { return davit(centre.data, arguments); }
  Json ask(Strings arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = command(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.json();
  }

  void add_mooring() const {
    centre.write("mooring.xfmv", mooring);
    ask({"scenario", "add", centre.write("moor.toml", "kind = 'ice'\nmodel = 'mooring.xfmv'\n")});
  }

  /// Each trainee has a run on the 1st and one on the 2nd. The last run never acts, and does best.
  void add_runs(int count) const {
    std::string table = "exercise,trainee,group,started,performance\n";
    Strings words{"import", "activities", "--scenario", "mild"};
    for (int run = 0; run < count; ++run) {
      const int pace = run == 19 ? 0 : 25 + run % 7;
      words.push_back(centre.write(fmt::format("r{}.csv", run), activity_log(60, [&](int cycle) {
                                     return cycle * pace % 60 < pace;
                                   })));
      table += fmt::format("r{},T{},{},2027-01-0{},{}\n", run, run / 2,
                           run < 8 ? "cadets" : "masters", 1 + run % 2, run);
    }
    words.insert(words.end(), {"--runs", centre.write("runs.csv", table)});
    ask(words);
  }

  Centre centre;
};

TEST_F(FramCommands, AModelsCouplingsComeFromItsLabelsAndSurviveWriting) {
  const std::string file = centre.write("mooring.xfmv", mooring);
  const Json shown = ask({"fram", "show", file});
  Strings couplings;
  for (const Json& c : shown["couplings"]) {
    couplings.push_back(fmt::format("{} {} {} {}", std::string(c["from"]), std::string(c["to"]),
                                    std::string(c["aspect"]), std::string(c["label"])));
  }
  EXPECT_THAT(couplings,
              testing::UnorderedElementsAre("f0 f7 T Slack water", "f0 f3 C Slack water",
                                            "f0 f3 P Slack water", "f3 f7 I Line", "f3 f7 R Line"));
  EXPECT_EQ(shown["orphans"], Json::parse(R"([{"function":"f0","aspect":"I","label":"line"}])"));

  const fs::path copy = centre.scratch.path() / "copy.xfmv";
  ask({"fram", "convert", file, copy});
  EXPECT_EQ(fram::read_xfmv("", read_all(copy)), fram::read_xfmv("", mooring));
  EXPECT_THAT(read_all(copy), AllOf(HasSubstr("Før"), HasSubstr(R"(color="red")")));
}

TEST_F(FramCommands, TheReferenceModelsGiveTheirCouplingsAndSurviveWriting) {
  const fs::path folder = system::installation() / "../../shared/data/fram/models";
  if (!fs::is_directory(folder)) GTEST_SKIP() << folder << " is absent";
  const Json expected = Json::parse(read_all(folder / "expected.json"));
  for (const auto& item : expected.items()) {
    const fram::Model model = fram::read_xfmv(item.key(), read_all(folder / item.key()));
    EXPECT_EQ(model.functions.size(), item.value()["functions"]);
    for (const char aspect : std::string("IPRCT")) {
      EXPECT_EQ(std::ranges::count(model.links, aspect,
                                   [](const fram::Link& link) { return link.coupling.aspect; }),
                item.value()["couplings_by_aspect"][std::string(1, aspect)])
          << item.key() << aspect;
    }
    EXPECT_EQ(fram::read_xfmv("", fram::write_xfmv(model)), model);
  }
}

TEST_F(FramCommands, AFaultyModelIsRefusedWithItsLine) {
  const auto refusal = [&](const char* from, const char* to) {
    return command({"fram", "show", centre.write("m.xfmv", replaced(mooring, from, to))}).err;
  };
  EXPECT_THAT(refusal("<IDNr>7", "<IDNr>3"), HasSubstr("m.xfmv:4: two functions have the IDNr 3"));
  EXPECT_THAT(refusal("<IDNr>7", "<IDNr>x"),
              HasSubstr("m.xfmv:4: <Function> needs a whole number"));
  EXPECT_THAT(refusal("</Outputs>", "</Out>"), HasSubstr("m.xfmv:6: is not sound XML"));
  centre.write("m.xfmv", "<html/>");
  EXPECT_THAT(
      command({"scenario", "add", centre.write("s.toml", "kind = 'ice'\nmodel = 'm.xfmv'")}).err,
      HasSubstr("is not a FRAM Model Visualiser file"));
}

TEST_F(FramCommands, ADynaFramLogForAScenariosModelComesBackOutWithWhatTheModelLacks) {
  add_mooring();
  ask({"import", "activities", "--scenario", "moor",
       centre.write(
           "a.csv",
           "\xEF\xBB\xBFTime\tActiveFunction\tActiveFunctionOutput\tDownstreamCoupledFunct"
           "ion\tCoupledFunction\tTimeTolerance\r\n"
           "0\t0\t=1+1\t3\t1\r\n5\t3\t\"taut, \"\"fast\"\"\"\t7\tI\t0\r\n9\t7\t-2.50\t0\t3\r\n")});
  EXPECT_THAT(warnings(centre.debrief("a")), ElementsAre(HasSubstr("f7 to f0 (I, 1×)")));
  const std::string csv = command({"fram", "export", "a"}).out;
  EXPECT_THAT(lines_of(csv), ElementsAre(HasSubstr("Time,Active Function,"), "0,0,'=1+1,3,C,0",
                                         R"(5,3,"taut, ""fast""",7,I,0)", "9,7,-2.50,0,I,0"));
  ask({"import", "activities", "--scenario", "moor", centre.write("b.csv", csv)});
  EXPECT_EQ(command({"fram", "export", "b"}).out, csv);

  std::string graph = command({"fram", "export", "a", "--format", "graphml"}).out;
  std::erase_if(graph, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_THAT(graph, AllOf(HasSubstr(R"(source="f3"target="f7"><datakey="weight">2<)"),
                           HasSubstr("undirected"), HasSubstr(R"("in_model">false)"),
                           Not(HasSubstr(R"("aspect">C)"))));
  EXPECT_THAT(
      command({"fram", "export", "a", "--format", "graphml", "--direction", "--aspects"}).out,
      AllOf(HasSubstr(R"(source="f7" target="f0")"), HasSubstr(R"("aspect">C)")));
}

TEST_F(FramCommands, RunsOfDifferentModelsShareNoCohort) {
  const std::string log = activity_log(3, [](int) { return true; });
  ask({"import", "activities", "--scenario", "moor", centre.write("before.csv", log)});
  add_mooring();
  ask({"import", "activities", "--scenario", "moor", centre.write("after.csv", log)});
  EXPECT_EQ(ask({"cohort", "moor", "--aspects"})["cohorts"].size(), 2);
}

TEST_F(FramCommands, CohortsOfOneTwoAndSevenHaveNoVerdictsAndNoNaN) {
  for (const int count : {1, 2, 7}) {
    add_runs(count);
    const Json view = ask({"cohort", "mild", "--matrix"});
    EXPECT_EQ(view["cohorts"][0]["merges"].size(), count - 1);
    EXPECT_EQ(view["cohorts"][0]["matrix"][count - 1][count - 1], 1);
    for (const Json& run : view["runs"]) {
      EXPECT_EQ(run["verdict"], "too_few");
      EXPECT_EQ(run["mean_similarity"].is_null(), count == 1);
      EXPECT_EQ(run["small_cluster"], false);
    }
    EXPECT_THAT(command({"cohort", "mild", "--matrix"}).out,
                AllOf(HasSubstr("r0"), Not(HasSubstr("nan"))));
  }
}

TEST_F(FramCommands, AnEmptyRunIsUnusualOnlyAmongRunsThatAreNot) {
  Strings words{"import", "activities", "--scenario", "blank"};
  for (int run = 0; run < 8; ++run)
    words.push_back(centre.write(fmt::format("e{}.csv", run), activity_log(0, nullptr)));
  ask(words);
  const Json runs = ask({"cohort", "blank"})["runs"];
  ASSERT_EQ(runs.size(), 8);
  for (const Json& run : runs) EXPECT_EQ(run["score"], 0);
  add_runs(10);
  ask({"import", "activities", "--scenario", "mild",
       centre.write("empty.csv", activity_log(0, nullptr))});
  EXPECT_EQ(centre.debrief("empty")["anomaly"]["explanation"], "did nothing that was recorded");
}

TEST_F(FramCommands, AFlagComesWithItsPerformanceItsClusterAndAnOrdinaryRun) {
  add_runs(20);
  const Json odd = ask({"cohort", "mild"})["runs"].back();
  EXPECT_EQ(odd["verdict"], "flag");
  EXPECT_EQ(odd["performance"]["percentile"], 100);
  EXPECT_EQ(odd["performance"]["verdict"], "good");
  EXPECT_EQ(odd["small_cluster"], true);
  // Those with the slowest pace are most like one who never acts.
  EXPECT_THAT(Strings({"r0", "r7", "r14"}), Contains(odd["nearest"].get<std::string>()));
}

TEST_F(FramCommands, ChosenRunsAreJudgedAgainstOneAnother) {
  add_runs(20);
  EXPECT_EQ(ask({"cohort", "mild", "--first"})["runs"].size(), 10);
  EXPECT_EQ(ask({"cohort", "mild", "--to", "2027-01-01", "--group", "cadets"})["runs"].size(), 4);
  EXPECT_THAT(ask({"cohort", "mild", "--first", "--from", "2027-01-02"})["runs"], IsEmpty());
  const Json odd =
      ask({"cohort", "mild", "--from", "2027-01-02", "--group", "masters"})["runs"].back();
  EXPECT_EQ(odd["verdict"], "too_few");
  EXPECT_EQ(odd["standing_verdict"], "flag");

  const Json groups = ask(
      {"cohort", "mild", "--compare", "cadets", "masters"})["cohorts"][0]["comparison"]["groups"];
  EXPECT_EQ(groups[0]["median_performance"], 3.5);
  EXPECT_EQ(groups[1]["flags"], 1);
  EXPECT_THAT(command({"cohort", "mild", "--group", "Cadet"}).err, HasSubstr("cadets, masters"));
  EXPECT_THAT(command({"cohort", "mild", "--from", "2027-02-30"}).err, HasSubstr("is not a day"));
}

TEST_F(FramCommands, ADismissedFlagKeepsItsVerdictAndLeavesTheListsUntilThatIsUndone) {
  add_runs(20);
  const auto review = [&](const char* exercise, const char* finding) {
    return command({"review", exercise, finding, "--by", "I-1", "--reason", "Seen"});
  };
  const auto flagged = [&] { return ask({"exercises", "--only", "flagged"}).size(); };
  EXPECT_THAT(review("r1", "confirm").err, HasSubstr("has no flag"));
  EXPECT_THAT(review("r19", "confirm").out, HasSubstr("confirmed the flag"));
  EXPECT_EQ(flagged(), 1);
  review("r19", "dismiss");
  ask({"rescore"});
  EXPECT_EQ(flagged(), 0);
  EXPECT_EQ(centre.debrief("r19")["anomaly"]["verdict"], "flag");
  ask({"undo", "2", "--by", "I-1", "--reason", "Slip"});
  EXPECT_EQ(centre.debrief("r19")["anomaly"]["review"], "confirmed");
  EXPECT_EQ(flagged(), 1);
}

}  // namespace
}  // namespace davit::test
