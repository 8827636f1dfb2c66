#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "davit/debrief/views.hpp"
#include "davit/hub/hub.hpp"
#include "davit/records/records.hpp"

namespace davit::test {

using debrief::Json;
using Strings = std::vector<std::string>;

std::filesystem::path source_tree();

/// Where this test program's publishers spool, in place of the user's own folder.
const std::filesystem::path& spool_folder();

/// A new data folder, with the real store, worker and plugins behind it.
struct Centre {
  explicit Centre(pipeline::Options options = {});

  /// Writes a file in the scratch folder, and returns its path.
  std::filesystem::path write(const std::string& name, std::string_view content) const;

  /// Puts a copy of a shipped rule file in force, with the first `from` in it changed to `to`.
  void amend_rule(const std::string& name, const std::string& from, const std::string& to) const;

  records::Imported import_telemetry(std::string_view lines);
  records::Imported import_outcomes(std::string_view table, const table::Options& options = {});
  records::Imported import_activities(const records::ActivityLogs& logs);

  Json exercises();
  Json debrief(const std::string& exercise);
  /// Imports one exercise, and returns its debrief.
  Json score(std::string_view lines);
  std::vector<double> competence(const std::string& trainee);
  std::string exported(const std::string& exercise);

  /// Runs SQL on a connection of its own, as a researcher would. Columns are joined by '|'.
  Strings sql(const std::string& statements) const;

  system::ScratchFolder scratch;
  std::filesystem::path data = scratch.path() / "data";
  store::Store store{data};
  pipeline::Pipeline pipeline;
};

/// A real hub on its own thread, and by default on a free port.
class RunningHub {
 public:
  explicit RunningHub(const std::filesystem::path& data,
                      hub::Options options = {.listen = "tcp://127.0.0.1:0"});
  ~RunningHub();

  const std::string& endpoint() const { return endpoint_; }
  const Strings& endpoints() const { return hub_.endpoints(); }

 private:
  hub::Hub hub_;
  std::string endpoint_;
  std::atomic<bool> stop_ = false;
  std::thread thread_;
};

/// Polls until `holds`. False if it has not within a minute.
bool eventually(const std::function<bool()>& holds);

/// The message of what `action` throws; empty if it throws nothing.
std::string error_from(const std::function<void()>& action);

std::string read_all(const std::filesystem::path& path);
Strings lines_of(const std::string& text);
/// With the first `from`, which must be there, changed to `to`.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// The verdicts of a debrief's tasks, in order.
Strings verdicts(const Json& debrief);

/// A debrief's numbers and verdicts, without what says where it came from.
Json results_in(const Json& debrief);

}  // namespace davit::test
