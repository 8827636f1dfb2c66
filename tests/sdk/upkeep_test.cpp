#include "davit/records/upkeep.hpp"

#include <fmt/core.h>

#include "davit/records/exports.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

namespace fs = std::filesystem;

void quietly(const char* /*doing*/, std::int64_t /*done*/, std::int64_t /*total*/) {}

Script run_by(const std::string& trainee, const std::string& exercise) {
  Script script = good_stop("LR");
  script.trainee = trainee;
  script.exercise = exercise;
  return script;
}

Strings faults(Centre& centre) { return records::verify(centre.store, quietly).faults; }

TEST(Backup, TakenWhileRecordingItRestoresWholeWithTheCentresRules) {
  Centre centre;
  centre.amend_rule("competence.xdsl", "<probabilities>0.6 0.4<", "<probabilities>0.5 0.5<");
  centre.import_telemetry(run_by("T-1", "done").lines());
  pipeline::override_task(centre.pipeline, {"done", "An instructor", "by eye"}, "LR", "fail");
  const RunningHub hub(centre.data);
  Program live({"davit-lifeboat-sim", "--to=" + hub.endpoint(), "--exercise=live", "--speed=20"});
  ASSERT_TRUE(eventually([&] {
    return !centre.sql("SELECT 1 FROM exercise_status WHERE state = 'recording' AND messages > 99")
                .empty();
  }));

  const fs::path file = centre.scratch.path() / "evening.davit";
  ASSERT_EQ(davit(centre.data, {"backup", file}).status, 0);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(davit(centre.data, {"backup", file}).err, HasSubstr("is there already"));

  const fs::path restored = centre.scratch.path() / "restored";
  ASSERT_EQ(davit(restored, {"restore", file, "--json"}).json()["exercises"], 2);
  EXPECT_EQ(results_in(davit(restored, {"debrief", "done", "--json"}).json()),
            results_in(centre.debrief("done")));
  EXPECT_EQ(davit(restored, {"debrief", "live", "--json"}).json()["state"], "scored");
  EXPECT_EQ(davit(restored, {"verify", "--json"}).json()["ok"], true);
  EXPECT_THAT(davit(restored, {"restore", file}).err, HasSubstr("holds records already"));
}

TEST(Backup, ADamagedOneIsNotRestored) {
  Centre centre;
  centre.import_telemetry(run_by("T-1", "done").lines());
  const fs::path file = centre.scratch.path() / "whole";
  records::back_up(centre.store, file, false);
  const std::string bytes = read_all(file);
  for (const std::string& content :
       {bytes.substr(0, bytes.size() / 2), std::string("trainee,date\n"), std::string()}) {
    const system::ScratchFolder folder;
    const Outcome outcome = davit(folder.path(), {"restore", centre.write("bad", content)});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("/bad: "));
    EXPECT_THAT(davit(folder.path(), {"exercises", "--json"}).json(), IsEmpty());
  }
}

TEST(Verify, ItFindsEachKindOfDamageAndChangesNothing) {
  for (const auto& [damage, finding] : std::vector<std::pair<std::string, std::string>>{
           {"UPDATE chunk SET checksum = checksum + 1",
            "\"run\": a chunk of its telemetry fails its checksum"},
           {"DELETE FROM chunk", "messages short"},
           {"UPDATE score SET value = 0.99 WHERE name = 'after'",
            "\"run\" differs from a recomputation in its scores"},
           {"UPDATE task_outcome SET verdict = 'fail' WHERE task = 'LR'", "in its verdicts"},
           {"UPDATE measure SET value = value + 0.001", "in its measures"},
           {"UPDATE exercise SET void = 1", "in its standing"},
           {"UPDATE rule_file SET content = CAST(content || ' ' AS BLOB)",
            "no longer has its hash"},
           {"UPDATE signed_debrief SET json = replace(json, 'pass', 'fail')",
            "The signed debrief of \"run\""}}) {
    Centre centre;
    centre.import_telemetry(run_by("T-1", "run").lines());
    debrief::sign_off(centre.pipeline, {"run", "An instructor", ""}, "");
    EXPECT_THAT(faults(centre), IsEmpty());
    centre.sql(damage);
    EXPECT_THAT(faults(centre), Contains(HasSubstr(finding))) << damage;
    EXPECT_EQ(davit(centre.data, {"verify"}).status, 1);
  }
}

TEST(Verify, ScoresThatAreOnlyStaleAreNoFault) {
  Centre centre;
  for (int run = 0; run < 12; ++run)
    centre.import_activities(
        {"ice",
         {centre.write(fmt::format("{}.csv", run),
                       activity_log(40 + run, [](int cycle) { return cycle % 2 == 0; }))},
         {}});
  EXPECT_THAT(faults(centre), IsEmpty());
}

/// Every byte in the data folder, and every stored message.
std::string all_held(Centre& centre) {
  std::string bytes;
  for (const auto& entry : fs::recursive_directory_iterator(centre.data)) {
    // Closing a file of the database in this process would drop SQLite's locks on it.
    if (entry.is_regular_file()) bytes += shell("cat \"$1\"", {entry.path()}).out;
  }
  for (const Json& e : centre.exercises()) bytes += centre.exported(e["exercise"]);
  return bytes;
}

TEST(Erase, NoTraceIsLeftAndOthersKeepTheirResults) {
  Centre centre;
  const RunningHub hub(centre.data);
  records::import_class(centre.store,
                        {"class.csv", "trainee,name\nZQ-7781,Cadet Xylophone\nT-2,Cadet Two\n"}, {},
                        "");
  const auto replay = [&](const std::string& lines) {
    return davit(centre.data, {"replay", centre.write("run.jsonl", lines), "--to", hub.endpoint()});
  };
  replay(run_by("ZQ-7781", "own").lines());
  Script other = run_by("T-2", "other");
  other.events.emplace(40, R"("type":"bookmark","text":"zq-7781 took the helm")");
  replay(other.lines());
  // The same id with other content is kept aside, under the name of who sent it.
  replay(run_by("ZQ-7781", "other").lines());
  const Strings imported = centre
                               .import_outcomes(
                                   "trainee,date,background,LR\nZQ-7781,2027-01-02,yes,pass\nZQ-"
                                   "7781,2027-01-03,yes,fail\n")
                               .stored;
  debrief::sign_off(centre.pipeline, {imported[1], "An instructor", ""}, "");
  davit(centre.data, {"export", "xapi"});
  pipeline::reassign(centre.pipeline, {imported[1], "An instructor", "It was not Xylophone"}, "T-2",
                     false);
  pipeline::add_note(centre.pipeline, {"other", "An instructor", ""},
                     "Better than Cadet Xylophone");
  shell(R"(echo a-long-password | "$1"/bin/davit --data "$2" user add ZQ-7781 trainee)",
        {system::installation(), centre.data});
  davit(centre.data, {"station", "assign", "replay", "--trainee", "ZQ-7781"});
  davit(centre.data, {"backup", centre.scratch.path() / "before.davit"});
  davit(centre.data,
        {"export", "trainee", "ZQ-7781", "-o", centre.scratch.path() / "ZQ-7781.json"});
  davit(centre.data, {"export", "trainee", "T-2"});
  davit(centre.data, {"fram", "export", "own"});
  const auto kept = centre.competence("T-2");

  EXPECT_EQ(davit(centre.data, {"erase", "ZQ-7781"}).status, 2);
  ASSERT_THAT(all_held(centre), HasSubstr("ZQ-7781"));
  const Json erased =
      davit(centre.data, {"erase", "ZQ-7781", "--yes", "--reason", "Xylophone asked", "--json"})
          .json();
  EXPECT_EQ(erased["exercises"], 2);
  Strings kinds;
  for (const Json& copy : erased["beyond_reach"]) kinds.push_back(copy["kind"]);
  EXPECT_THAT(kinds, ElementsAre("xapi", "backup", "trainee", "FRAM instantiation"));

  const std::string held = all_held(centre);
  for (const char* trace : {"ZQ-7781", "zq-7781", "Xylophone"})
    EXPECT_EQ(held.find(trace), std::string::npos) << trace;
  EXPECT_EQ(centre.competence("T-2"), kept);
  EXPECT_EQ(centre.debrief("other")["bookmarks"][0]["text"], "[erased] took the helm");
  EXPECT_EQ(centre.debrief(erased["renamed"][0])["trainee"], "T-2");
  EXPECT_THAT(faults(centre), IsEmpty());
  EXPECT_EQ(replay(run_by("T-2", "later").lines()).status, 0);
}

TEST(Erase, ANameIsFoundBesideTypographicMarksAndNotInsideALongerOne) {
  Centre centre;
  records::import_class(centre.store, {"class.csv", "trainee,name\nT-1,Cadet Xylo\nT-3,木琴\n"}, {},
                        "");
  centre.import_telemetry(run_by("T-2", "other").lines());
  pipeline::add_note(centre.pipeline, {"other", "An instructor", ""},
                     "Xylo’s turn—Xylo—“Xylo”\u00A0Xylo… Xyloé ØXylo 木琴さんの番");
  const auto note = [&] {
    return centre.debrief("other")["decisions"][0]["value"].get<std::string>();
  };
  EXPECT_THAT(note(), HasSubstr("[another trainee]’s turn"));
  for (const char* trainee : {"T-1", "T-3"})
    records::erase(centre.pipeline, trainee, true, "An operator", "");
  EXPECT_EQ(note(),
            "[erased]’s turn—[erased]—“[erased]”\u00A0[erased]… Xyloé ØXylo [erased]さんの番");
}

TEST(Erase, ANameGoesInAnyLetterCaseUnlessItIsAlsoAnEverydayWord) {
  Centre centre;
  records::import_class(centre.store, {"class.csv", "trainee,name\nT-1,Will Xylo O'Zed Åbq\n"}, {},
                        "");
  Script other = run_by("T-2", "other");
  other.events.emplace(40, R"("type":"bookmark","text":"xylo steers")");
  centre.import_telemetry(other.lines());
  pipeline::add_note(centre.pipeline, {"other", "An instructor", ""},
                     "XYLO, xylo, O’Zed, ÅBQ, A\u030Abq: Will will");
  records::erase(centre.pipeline, "T-1", true, "An operator", "xylo asked");
  EXPECT_EQ(centre.debrief("other")["decisions"][0]["value"],
            "[erased], [erased], [erased], [erased], [erased]: [erased] will");
  EXPECT_THAT(all_held(centre), Not(HasSubstr("xylo")));
}

TEST(Erase, CohortsAreJudgedAgainWithoutThem) {
  Centre centre;
  records::ActivityLogs logs{"ice", {}, {}};
  std::string runs = "exercise,trainee\n";
  for (int run = 0; run < 8; ++run) {
    logs.files.push_back(
        centre.write(fmt::format("{}.csv", run),
                     activity_log(40 + run, [](int cycle) { return cycle % 2 == 0; })));
    runs += fmt::format("{0},{0}\n", run);
  }
  logs.runs = centre.write("runs.txt", runs);
  centre.import_activities(logs);
  const std::string verdicts = "SELECT DISTINCT text FROM score WHERE name = 'verdict'";
  ASSERT_THAT(centre.sql(verdicts), ElementsAre("normal"));
  records::erase(centre.pipeline, "3", true, "An operator", "");
  EXPECT_THAT(centre.sql(verdicts), ElementsAre("too_few"));
  EXPECT_EQ(centre.exercises().size(), 7);
}

TEST(Retention, OldMotionGoesAndResultsStayThroughRescoresAndDecisions) {
  Centre centre;
  Script old = run_by("T-1", "old");
  old.started = "2020-01-06T09:00:00Z";
  Script recent = run_by("T-1", "recent");
  recent.started = wire::format_instant(wire::now()).data();
  centre.import_telemetry(old.lines() + recent.lines());
  const Json before = results_in(centre.debrief("old"));
  const Json chart = debrief::chart_view(centre.pipeline, "old");

  EXPECT_EQ(davit(centre.data, {"prune", "--older-than", "365", "--json"}).json()["exercises"], 1);
  EXPECT_EQ(lines_of(centre.exported("old")).size(), lines_of(old.lines()).size());
  EXPECT_EQ(
      davit(centre.data, {"prune", "--older-than", "365", "--yes", "--json"}).json()["messages"],
      2 * (80 * 5 + 1));
  EXPECT_THAT(error_from([&] { centre.exported("old"); }), HasSubstr("retention"));
  EXPECT_EQ(lines_of(centre.exported("recent")).size(), lines_of(recent.lines()).size());

  EXPECT_THAT(davit(centre.data, {"check", "old"}).err, HasSubstr("retention"));
  EXPECT_THAT(
      davit(centre.data, {"rescore", "--rubric", source_tree() / "adapters/lifeboat/lifeboat.toml",
                          "--by", "An instructor", "--reason", "A new year"})
          .err,
      HasSubstr("retention has dropped their motion: 1"));
  centre.pipeline.rescore();
  EXPECT_EQ(results_in(centre.debrief("old")), before);
  EXPECT_EQ(debrief::chart_view(centre.pipeline, "old"), chart);
  pipeline::override_task(centre.pipeline, {"old", "An instructor", "by eye"}, "LR", "fail");
  EXPECT_LT(centre.competence("T-1")[0], 0.6);
  EXPECT_THAT(faults(centre), IsEmpty());

  centre.import_telemetry(old.lines());
  EXPECT_EQ(lines_of(centre.exported("old")).size(), lines_of(old.lines()).size());
}

TEST(Settings, AFileConfiguresTheHubAndItsRetention) {
  Centre centre;
  Script old = run_by("T-1", "old");
  old.started = "2020-01-06T09:00:00Z";
  centre.import_telemetry(old.lines());
  const std::string socket = "ipc://" + (centre.scratch.path() / "hub").string();
  centre.write(
      "data/davit.toml",
      fmt::format("listen = '{}'\nsubscribe = []\nhttp = '127.0.0.1:0'\nkeep_telemetry_days = 30\n",
                  socket));
  const Program hub({"davit", "--data", centre.data, "serve"});
  EXPECT_TRUE(eventually([&] {
    return hub.err().find("retention dropped the motion of 1 exercise") != std::string::npos;
  })) << hub.err();
  EXPECT_THAT(hub.err(), HasSubstr("listening on " + socket));
  EXPECT_THAT(
      davit(centre.data, {"serve", "--config", centre.write("bad.toml", "\nlisen = 1")}).err,
      HasSubstr("bad.toml:2: `lisen` is not known"));
}

TEST(Formats, ADatabaseOfEachVersionOpensWhole) {
  const int newest = std::stoi(Centre().sql("PRAGMA user_version").at(0));
  for (int version = 1; version <= newest; ++version) {
    const system::ScratchFolder data;
    const std::string stem = source_tree() / "tests/fixtures" / fmt::format("format-{}", version);
    ASSERT_EQ(
        shell(R"(gzip -dc "$1.db.gz" >"$2/davit.db"; sqlite3 "$2/davit.db" 'PRAGMA user_version')",
              {stem, data.path()})
            .out,
        fmt::format("{}\n", version));
    // What the version that wrote it answered.
    const Outcome asked = shell(R"(bash tests/fixtures/ask.sh "$1/bin/davit" "$2")",
                                {system::installation(), data.path()});
    EXPECT_EQ(asked.out, read_all(stem + ".txt")) << asked.err;
    EXPECT_EQ(davit(data.path(), {"verify"}).status, 0) << version;
  }
}

}  // namespace
}  // namespace davit::test
