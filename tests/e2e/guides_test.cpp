// The publishers in each language, and the examples in the guides.

#include "every_call.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

namespace fs = std::filesystem;

/// A script gets the hub's endpoint, the build tree and a scratch folder.
std::string stored_by(const std::string& script, const std::string& exercise) {
  Centre centre;
  const RunningHub hub(centre.data);
  const Outcome outcome =
      shell(script, {hub.endpoint(), system::installation(), centre.scratch.path()});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  return centre.exported(exercise);
}

/// A sanitized library needs its runtime loaded first. An interpreter's leaks are not Davit's.
constexpr const char* with_any_sanitizer =
    "ASAN_OPTIONS=detect_leaks=0:handle_segv=0 "
    R"sh(LD_PRELOAD=$(ldd $2/lib/libdavit_capture.so | awk '/libasan|libstdc/ {printf "%s ", $3}') )sh";

std::string python(const std::string& file) {
  return with_any_sanitizer + ("PYTHONPATH=$2/share/davit/python python3 -B " + file) + " $1";
}
std::string mono(const std::string& file) {
  return "mcs -warnaserror -out:$3/a.exe sdk/capture/csharp/DavitCapture.cs " + file + "; " +
         with_any_sanitizer + "LD_LIBRARY_PATH=$2/lib mono $3/a.exe $1";
}

/// The samples start at the moment that they are run.
std::string first_run_by(const std::string& script) {
  std::string lines = stored_by(script, "first-run");
  const std::size_t started = lines.find(",\"started\"");
  return lines.erase(started, lines.find('}') - started);
}

TEST(Publishers, AllFourLanguagesStoreTheSameExercise) {
  const std::string by_c = first_run_by("$2/bin/davit-publish-c $1");
  EXPECT_EQ(lines_of(by_c).size(), 88);
  EXPECT_EQ(first_run_by("$2/bin/davit-publish-cpp $1"), by_c);
  EXPECT_EQ(first_run_by(python("samples/publishers/publish.py")), by_c);
  EXPECT_EQ(first_run_by(mono("samples/publishers/Publish.cs")), by_c);
}

TEST(Publishers, EveryCallInPythonAndCSharpStoresItsMessage) {
  EXPECT_EQ(stored_by(python("tests/bindings/every_call.py"), "run"), every_call);
  EXPECT_EQ(stored_by(mono("tests/bindings/EveryCall.cs"), "run"), every_call);
}

TEST(Publishers, TheWindowsLibraryRecordsWithAKeyAndSpoolsUnderWine) {
  const fs::path package = source_tree() / "build/windows/davit-capture-windows-x64";
  if (shell("command -v wine").status != 0 || !fs::exists(package / "publish.exe")) {
    GTEST_SKIP() << "it needs Wine, and `./run package windows`";
  }
  Centre centre;
  const fs::path key = centre.scratch.path() / "bridge.key";
  davit(centre.data, {"keys", "add", "bridge-1", "-o", key});
  const std::string everywhere = RunningHub(centre.data, {.listen = "tcp://0.0.0.0:0"}).endpoint();
  const auto publish = [&] {
    return shell(
        R"(unset DAVIT_SPOOL; export WINEPREFIX=$1/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= DAVIT_KEY=Z:$2
                    trap 'wineserver -k; wineserver -w' EXIT; wine "$3" "$4")",
        {centre.scratch.path(), key, package / "publish.exe",
         replaced(everywhere, "0.0.0.0", "127.0.0.1")});
  };
  EXPECT_THAT(publish().out, HasSubstr("waits in C:"));

  // The second run has the same id and a later start, so one of the two is kept unscored.
  const RunningHub hub(centre.data, {.listen = everywhere});
  publish();
  EXPECT_THAT(centre.sql("SELECT messages, lost, open FROM recording"),
              ElementsAre("88|0|0", "88|0|0"));
  EXPECT_EQ(verdicts(centre.debrief("first-run"))[0], "pass");
}

/// Each fenced block of a guide, by its language.
std::multimap<std::string, std::string> examples_in(const std::string& guide) {
  std::multimap<std::string, std::string> blocks;
  auto open = blocks.end();
  for (const std::string& line : lines_of(read_all(source_tree() / "docs" / guide))) {
    if (line.starts_with("```")) {
      open = open == blocks.end() ? blocks.emplace(line.substr(3), "") : blocks.end();
    } else if (open != blocks.end()) {
      open->second += line + '\n';
    }
  }
  return blocks;
}

TEST(Guides, EachExampleIsFromASampleThatOtherTestsRun) {
  std::string samples;
  for (const char* folder : {"feeds", "plugin", "publishers"}) {
    for (const auto& file : fs::directory_iterator(source_tree() / "samples" / folder)) {
      if (file.is_regular_file()) samples += read_all(file);
    }
  }
  int count = 0;
  for (const char* guide : {"wiring.md", "plugins.md"}) {
    for (const auto& [language, text] : examples_in(guide)) {
      if (language == "sh" || language == "text") continue;
      EXPECT_NE(samples.find(text), std::string::npos) << guide << ":\n" << text;
      ++count;
    }
  }
  EXPECT_GE(count, 5);
}

TEST(Guides, ThePapersFiveStepsRunAsWritten) {
  std::string steps =
      "export DAVIT_DATA=$1/data PATH=$2/bin:$PATH; mkdir $1/docs; cp -r docs/study $1/docs; cd "
      "$1\n";
  for (const auto& [language, text] : examples_in("competence.md"))
    steps += language == "sh" ? text : "";
  const system::ScratchFolder home;
  const Outcome outcome = shell("set -e; " + steps, {home.path(), system::installation()});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  for (const auto& [language, text] : examples_in("competence.md")) {
    if (language != "text") continue;
    for (const std::string& line : lines_of(text)) EXPECT_THAT(outcome.out, HasSubstr(line));
  }
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("adopted the competence model"), HasSubstr("Pass next time")));
}

TEST(Guides, ThePluginTemplateBuildsAgainstAnInstallationAndScores) {
  const system::ScratchFolder home;
  const std::string steps = examples_in("plugins.md").lower_bound("sh")->second;
  const Outcome outcome = shell(
      "export HOME=$1 DAVIT_DATA=$1/data\n" + replaced(steps, "--install build", "--install $2"),
      {home.path(), system::installation()});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const Json debrief = Json::parse(lines_of(outcome.out).back());
  EXPECT_THAT(verdicts(debrief), ElementsAre("pass"));
  EXPECT_EQ(debrief["other_scores"]["docking"]["streak"], 1);
}

}  // namespace
}  // namespace davit::test
