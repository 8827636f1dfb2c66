#include "centre.hpp"

#include <sqlite3.h>

#include <fstream>
#include <sstream>

#include "davit/error.hpp"

namespace davit::test {
namespace {

namespace fs = std::filesystem;

void quietly(std::size_t /*read*/, std::size_t /*files*/) {}

int add_row(void* rows, int count, char** values, char** /*names*/) {
  std::string& row = static_cast<Strings*>(rows)->emplace_back();
  for (int i = 0; i < count; ++i) {
    row += fmt::format("{}{}", i > 0 ? "|" : "", values[i] != nullptr ? values[i] : "");
  }
  return 0;
}

}  // namespace

std::filesystem::path source_tree() { return DAVIT_SOURCE_TREE; }

const std::filesystem::path& spool_folder() {
  static const system::ScratchFolder folder;
  return folder.path();
}

// Set before any test, and inherited by the programs that tests start.
const int spool_is_private = ::setenv("DAVIT_SPOOL", spool_folder().c_str(), 1);

Centre::Centre(pipeline::Options options) : pipeline(store, std::move(options)) {}

fs::path Centre::write(const std::string& name, std::string_view content) const {
  fs::path path = scratch.path() / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

void Centre::amend_rule(const std::string& name, const std::string& from,
                        const std::string& to) const {
  write("data/rules/" + name,
        replaced(read_all(system::installation() / "share/davit/rules" / name), from, to));
}

records::Imported Centre::import_telemetry(std::string_view lines) {
  return records::import_telemetry(pipeline, {write("run.jsonl", lines)}, quietly);
}

records::Imported Centre::import_outcomes(std::string_view table, const table::Options& options) {
  return records::import_outcomes(pipeline, {write("outcomes.csv", table)}, options, quietly);
}

records::Imported Centre::import_activities(const records::ActivityLogs& logs) {
  return records::import_activities(pipeline, logs, {}, quietly);
}

Json Centre::exercises() {
  pipeline.catch_up();
  return debrief::exercises_view(store);
}

Json Centre::debrief(const std::string& exercise) {
  return debrief::exercise_view(pipeline, exercise);
}

Json Centre::score(std::string_view lines) { return debrief(import_telemetry(lines).stored.at(0)); }

std::vector<double> Centre::competence(const std::string& trainee) {
  std::vector<double> values;
  const Json view = debrief::trainee_view(pipeline, trainee);
  for (const Json& step : view["history"]) values.push_back(step["competence"]);
  return values;
}

std::string Centre::exported(const std::string& exercise) {
  std::ostringstream out;
  records::export_telemetry(store, exercise, out);
  return out.str();
}

Strings Centre::sql(const std::string& statements) const {
  sqlite3* raw = nullptr;
  sqlite3_open((data / "davit.db").c_str(), &raw);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection(raw, sqlite3_close);
  sqlite3_busy_timeout(raw, 30'000);
  Strings rows;
  if (sqlite3_exec(raw, statements.c_str(), add_row, &rows, nullptr) != SQLITE_OK) {
    throw Error("{}: {}", statements, sqlite3_errmsg(raw));
  }
  return rows;
}

RunningHub::RunningHub(const fs::path& data, hub::Options options)
    : hub_(data, std::move(options)),
      endpoint_(hub_.endpoint()),
      thread_([this] { hub_.run(stop_); }) {}

RunningHub::~RunningHub() {
  stop_ = true;
  thread_.join();
}

bool eventually(const std::function<bool()>& holds) {
  using namespace std::chrono_literals;
  for (const auto stop = std::chrono::steady_clock::now() + 1min; !holds();) {
    if (std::chrono::steady_clock::now() > stop) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

std::string error_from(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::string read_all(const fs::path& path) { return system::read_file(path, 1024); }

Strings lines_of(const std::string& text) {
  std::istringstream in(text);
  Strings lines;
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

Strings verdicts(const Json& debrief) {
  Strings all;
  for (const Json& task : debrief["tasks"]) all.push_back(task["verdict"]);
  return all;
}

Json results_in(const Json& debrief) {
  Json results;
  for (const char* part : {"tasks", "metrics", "series", "competence", "anomaly", "warnings",
                           "messages", "lost", "state"}) {
    results[part] = debrief[part];
  }
  return results;
}

}  // namespace davit::test
