#include "davit/pipeline/pipeline.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <thread>
#include <utility>

#include "davit/error.hpp"
#include "davit/telemetry/screen.hpp"
#include "steps.hpp"

namespace davit::pipeline {
namespace {

const Plugin& required_adapter(const Catalogue& catalogue, std::string_view kind) {
  const Plugin* adapter = catalogue.adapter_for(kind);
  if (adapter == nullptr) throw Error("no adapter serves the kind \"{}\"", kind);
  return *adapter;
}

}  // namespace

struct Pipeline::Host {
  explicit Host(const Options& options)
      : worker(options.deadline), catalogue(find_plugins(worker, options.folders)) {}

  Worker worker;
  Catalogue catalogue;
};

/// Holds the lock among pipelines. Turns may nest.
class Pipeline::Turn {
 public:
  explicit Turn(Pipeline& pipeline) : pipeline_(pipeline) {
    if (pipeline_.turns_ == 0) pipeline_.lock_.lock();
    ++pipeline_.turns_;
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    if (--pipeline_.turns_ == 0) pipeline_.lock_.unlock();
  }

  Steps steps() {
    Host& host = pipeline_.host();
    return {pipeline_.store_, host.worker, host.catalogue, pipeline_.failures_};
  }

 private:
  Pipeline& pipeline_;
};

std::vector<std::filesystem::path> plugin_folders() {
  std::vector<std::filesystem::path> folders;
  const char* path = std::getenv("DAVIT_PLUGIN_PATH");
  std::istringstream list(path != nullptr ? path : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  folders.push_back(system::installation() / "lib/davit");
  return folders;
}

Pipeline::Pipeline(store::Store& store, Options options)
    : store_(store), options_(std::move(options)), lock_(store.folder() / "pipeline.lock") {}

Pipeline::~Pipeline() = default;

Pipeline::Host& Pipeline::host() {
  if (!host_) host_ = std::make_unique<Host>(options_);
  return *host_;
}

bool Pipeline::work_a_little(store::Stage last) {
  // Jobs share a commit, but never so many that the hub's acknowledgements wait long for it.
  constexpr int max_jobs = 256;
  constexpr auto max_time = std::chrono::milliseconds(50);
  if (store::next_jobs(store_, last, 1).empty()) return false;

  Turn turn(*this);
  const std::vector<store::Job> jobs = store::next_jobs(store_, last, max_jobs);
  if (jobs.empty()) return false;
  Steps steps = turn.steps();
  std::vector<Save> saves;
  const auto stop = std::chrono::steady_clock::now() + max_time;
  do {
    saves.push_back(steps.run(jobs[saves.size()]));
  } while (saves.size() < jobs.size() && std::chrono::steady_clock::now() < stop);

  store::Write write(store_);
  for (std::size_t i = 0; i < saves.size(); ++i) {
    store::finish(write, jobs[i]);
    saves[i](write);
  }
  write.commit();
  done_ += std::ssize(saves);
  if (options_.on_progress) options_.on_progress(done_, store::count_jobs(store_, last));
  return true;
}

void Pipeline::catch_up() {
  while (work_a_little(store::Stage::score_cohort)) continue;
}

void Pipeline::catch_up_soon() {
  using namespace std::chrono_literals;
  const auto stop = std::chrono::steady_clock::now() + 1s;
  while (std::chrono::steady_clock::now() < stop &&
         !store::next_jobs(store_, store::Stage::score_cohort, 1).empty()) {
    // Locking again on the same descriptor, as the turn inside does, succeeds at once.
    if (const std::unique_lock ours(lock_, std::try_to_lock); ours) {
      work_a_little(store::Stage::score_cohort);
    } else {
      std::this_thread::sleep_for(5ms);
    }
  }
  if (const std::unique_lock ours(lock_, std::try_to_lock); ours) refresh_small_cohorts();
}

std::int64_t Pipeline::rescore() {
  std::int64_t count = 0;
  catch_up_after([&] {
    store::Write write(store_);
    store::owe_everything(write);
    count = store::count_jobs(store_, store::Stage::adapt);
    write.commit();
  });
  return count;
}

void Pipeline::catch_up_after(const std::function<void()>& change) {
  const Turn turn(*this);
  change();
  catch_up();
}

void Pipeline::refresh(store::CohortId cohort, std::string_view exercise) {
  const auto stale = [&] {
    std::vector<std::string> members = store::stale_members(store_, cohort);
    std::erase_if(members, [&](const auto& id) { return !exercise.empty() && id != exercise; });
    return members;
  };
  if (stale().empty()) return;
  Turn turn(*this);
  const Save save = turn.steps().judge(cohort, stale());
  store::Write write(store_);
  save(write);
  write.commit();
}

void Pipeline::refresh_small_cohorts() {
  constexpr int max_members = 500;
  for (const store::CohortId cohort : store::stale_cohorts(store_, max_members)) refresh(cohort);
}

Rubric Pipeline::read_rubric(std::string_view kind, const std::optional<system::File>& file) {
  const Plugin& adapter = required_adapter(host().catalogue, kind);
  Rubric rubric{{}, "null"};
  if (file) {
    if (adapter.manifest.files.empty()) throw Error("the kind \"{}\" has no rubric", kind);
    rubric.files[adapter.manifest.files.front()] = store::rule_file(file->content);
  }
  if (!adapter.manifest.reports) return rubric;
  try {
    rubric.tasks_json = Steps(store_, host().worker, host().catalogue, failures_)
                            .report(adapter, "tasks", {}, rubric.files);
  } catch (const Error& error) {
    if (!file) throw;
    // The adapter names the file as it knows it, and the user as they do.
    const std::string_view message = error.what();
    const std::string known = rubric.files.begin()->first + ':';
    const std::size_t at = message.find(known);
    throw Error("{}:{}", file->name,
                at == std::string_view::npos ? ' ' + std::string(message)
                                             : std::string(message.substr(at + known.size())));
  }
  return rubric;
}

std::string Pipeline::exercise_report(wire::Records exercise, const store::Rules& rules,
                                      const std::string& report) {
  const std::string kind = wire::Record(exercise.data()).message().body_as_Begin()->kind()->str();
  const Plugin& adapter = required_adapter(host().catalogue, kind);
  telemetry::screen(exercise, adapter.manifest.topics, store::scenario_in(rules).scene);
  return Steps(store_, host().worker, host().catalogue, failures_)
      .report(adapter, report, {}, adapter.files_from(rules), exercise);
}

std::string Pipeline::report(std::string_view plugin, const std::string& name,
                             std::span<const store::Run> runs, const std::string& options,
                             const store::Rules& files) {
  const Plugin* found = host().catalogue.named(plugin);
  if (found == nullptr) throw Error("the {} plugin is not installed", plugin);
  return Steps(store_, host().worker, host().catalogue, failures_)
      .report(*found, name, runs, files, {}, options);
}

std::vector<std::string> Pipeline::take_failures() { return std::exchange(failures_, {}); }

}  // namespace davit::pipeline
