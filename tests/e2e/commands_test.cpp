#include <csignal>

#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

class Commands : public testing::Test {
 protected:
  Outcome command(const Strings& arguments) const { return davit(centre.data, arguments); }
  Outcome import(const std::string& lines) const {
    return command({"import", "telemetry", centre.write("run.jsonl", lines)});
  }

  Centre centre;
};

TEST_F(Commands, ADebriefReadsAsValueAgainstLimit) {
  Script script = good_stop("PIW1");
  script.actor("boat").path = through({{0, -75}, {30, 0}, {39, 0}, {69, 75}});
  ASSERT_EQ(import(script.lines()).status, 0);
  // One failure takes 0.6 to 0.6 × 0.4 / (0.6 × 0.4 + 0.4 × 0.8).
  EXPECT_THAT(command({"debrief", "run"}).out,
              AllOf(HasSubstr("PIW1 (target, 0:00 to 1:20): FAIL - held 6 s of 10"),
                    HasSubstr("at most 1 kn (Davit's)"), HasSubstr("none allowed (published)"),
                    HasSubstr("60% before, 43% after; 0 of 1 tasks passed")));
  EXPECT_THAT(command({"trainee", "T-1"}).out, HasSubstr("43%"));
  EXPECT_THAT(command({"exercises"}).out, HasSubstr("scored"));
}

TEST_F(Commands, WithJsonStandardOutputIsOneValue) {
  const std::string file = centre.write("run.jsonl", good_stop("LR").lines());
  EXPECT_EQ(command({"exercises", "--json"}).json(), Json::array());
  EXPECT_EQ(command({"import", "telemetry", file, "--json"}).json()["imported"][0], "run");
  EXPECT_EQ(command({"--json", "import", "telemetry", file}).json()["repeated"][0], "run");
  EXPECT_EQ(command({"trainee", "T-1", "--json"}).json()["history"][0]["exercise"], "run");
  EXPECT_EQ(command({"cohort", "drill", "--json"}).json()["runs"][0]["verdict"], "too_few");
  EXPECT_EQ(command({"rescore", "--json"}).json()["rescored"], 1);
}

TEST_F(Commands, BadInputExitsWithOneAndWrongUsageWithTwo) {
  const Outcome malformed = import(replaced(good_stop("LR").lines(), "\"role\":", "role:"));
  EXPECT_EQ(malformed.status, 1);
  EXPECT_EQ(malformed.out, "");
  EXPECT_THAT(lines_of(malformed.err), ElementsAre(HasSubstr("run.jsonl:2: not one whole JSON")));
  EXPECT_EQ(import("").status, 1);
  EXPECT_EQ(command({"import", "telemetry", "/no/such/file"}).status, 1);
  for (const Strings& wrong : {Strings{},
                               {"frobnicate"},
                               {"debrief"},
                               {"import"},
                               {"import", "activities", "x.csv"},
                               {"exercises", "--colour"},
                               {"replay", "run.jsonl", "--speed", "nan"}}) {
    EXPECT_EQ(command(wrong).status, 2);
  }
  EXPECT_EQ(command({"--help"}).status, 0);
}

TEST_F(Commands, WarningsAreToldOnImport) {
  Script script = good_stop("LR");
  script.events.emplace(20, R"("type":"state","id":"boat","north_m":0,"east_m":0)");
  const Outcome outcome = import(replaced(script.lines(), R"({"t":20,)", R"({"t":3,)"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(lines_of(outcome.err), ElementsAre(HasSubstr("time ran backwards")));
}

TEST_F(Commands, AMistypedIdIsAnsweredWithNearMatches) {
  import(good_stop("LR").lines());
  EXPECT_THAT(command({"trainee", "t1"}).err, HasSubstr("did you mean T-1?"));
  EXPECT_THAT(command({"debrief", "rum"}).err, HasSubstr("did you mean run?"));
  EXPECT_THAT(command({"debrief", "urnx"}).err, HasSubstr("did you mean run?"));
  EXPECT_THAT(command({"cohort", "dril"}).out, HasSubstr("did you mean drill?"));
}

TEST_F(Commands, UsersTextStaysText) {
  Script script = good_stop("LR");
  script.trainee = "O'Neil'); DROP TABLE exercise;-- {0} %s";
  script.events.emplace(1, R"("type":"bookmark","\u001b[2J":1)");
  import(script.lines());
  EXPECT_EQ(command({"trainee", script.trainee, "--json"}).json()["trainee"], script.trainee);
  EXPECT_THAT(command({"debrief", "run"}).out,
              AllOf(HasSubstr(script.trainee), HasSubstr("?[2J"), Not(HasSubstr("\x1b"))));
}

TEST_F(Commands, TheDataFolderComesFromTheEnvironmentWhenNotGiven) {
  const auto folder = centre.scratch.path();
  ::unsetenv("DAVIT_DATA");
  ::setenv("XDG_DATA_HOME", (folder / "xdg").c_str(), 1);
  run({"davit", "exercises"});
  EXPECT_TRUE(exists(folder / "xdg/davit/davit.db"));
  ::setenv("DAVIT_DATA", (folder / "own").c_str(), 1);
  run({"davit", "exercises"});
  EXPECT_TRUE(exists(folder / "own/davit.db"));
}

TEST_F(Commands, ReplayFailsClearlyWithNoHubAndOnAClash) {
  const std::string file = centre.write("run.jsonl", good_stop("LR").lines());
  const Outcome unheard =
      command({"replay", file, "--timeout", "0.1", "--to", "ipc://" + file + ".none"});
  EXPECT_EQ(unheard.status, 1);
  EXPECT_THAT(unheard.err, HasSubstr("no hub answers"));

  Server server(centre.data);
  import(good_stop("FRC").lines());
  centre.write("run.jsonl", good_stop("LR").lines());
  const Outcome clash = command({"replay", file, "--to", server.endpoint()});
  EXPECT_EQ(clash.status, 1);
  EXPECT_THAT(clash.err, HasSubstr("already exists with other content"));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait().status, 0);
}

}  // namespace
}  // namespace davit::test
