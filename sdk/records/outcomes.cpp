#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "consignment.hpp"
#include "davit/error.hpp"

namespace davit::records {
namespace {

using table::Column;
using table::Row;
using table::Table;
using Tasks = std::vector<std::string>;

constexpr const char* kind = "lifeboat";

/// The exercises of one trainee, date and scenario are told apart by their attempt number.
struct Sitting {
  std::string trainee;
  wire::Instant date;
  std::string scenario;

  auto operator<=>(const Sitting&) const = default;
};

struct Draft {
  std::size_t line;
  std::string background;
  /// By the task's place in the rubric. A blank result still shows that the task was listed.
  std::map<std::size_t, std::optional<bool>> results;
};

std::optional<std::size_t> place_of(const Tasks& tasks, std::string_view word) {
  const auto found = std::ranges::find(tasks, table::simplified(word), table::simplified);
  return found == tasks.end() ? std::nullopt : std::optional(found - tasks.begin());
}

/// One file's rows, gathered into exercises.
class Sheet {
 public:
  Sheet(const std::filesystem::path& path, const table::Options& options, const Tasks& tasks)
      : table_(table::load(path), {{"trainee", "trainee id"}, {"date", "started"}}, options),
        tasks_(tasks),
        trainee_(table_.column({"trainee", "trainee id"})),
        date_(table_.column({"date", "started"})),
        attempt_(table_.find({"attempt"})),
        scenario_(table_.find({"scenario"})),
        background_(table_.find({"background"})),
        task_(table_.find({"task"})),
        result_(task_ ? table_.find({"result", "outcome", "verdict", "passed"}) : std::nullopt) {
    for (std::size_t place = 0; !result_ && place < tasks.size(); ++place) {
      if (const auto column = table_.find({tasks[place]})) wide_.emplace(*column, place);
    }
    if (!result_ && wide_.empty()) {
      throw Error("{}: the header needs the columns task and result, or some of {}", table_.name(),
                  fmt::join(tasks, ", "));
    }
    if (table_.rows().empty()) throw Error("{}: has a header and no rows", table_.name());
  }

  void add_to(Consignment& consignment) {
    account_for_other_columns(consignment);
    const auto dates = table_.dates(date_);
    const auto attempts =
        attempt_ ? table_.numbers(*attempt_) : std::vector<std::optional<double>>(dates.size());
    for (std::size_t i = 0; i < dates.size(); ++i) take(table_.rows()[i], dates[i], attempts[i]);

    // Exercises of one start are ordered by import. So each keeps a line of its sitting's, and
    // those lines go to the attempts in their order.
    std::map<std::size_t, std::pair<const Sitting*, int>> by_line;
    for (const auto& [sitting, drafts] : sittings_) {
      std::set<std::size_t> lines;
      for (const auto& entry : drafts) lines.insert(entry.second.line);
      for (const auto& entry : drafts) {
        by_line[lines.extract(lines.begin()).value()] = {&sitting, entry.first};
      }
    }
    for (const auto& [line, exercise] : by_line)
      write(*exercise.first, exercise.second, consignment);
  }

 private:
  /// A column of results under a strange name would be lost evidence; any other is only noted.
  void account_for_other_columns(Consignment& consignment) const {
    const std::set<std::optional<Column>> used{trainee_,    date_, attempt_, scenario_,
                                               background_, task_, result_};
    for (Column column = 0; column < table_.headings().size(); ++column) {
      const std::string& heading = table_.headings()[column];
      if (used.contains(column) || wide_.contains(column) || heading.empty()) continue;
      const auto is_verdict = [&](const Row& row) {
        const std::string word = table::simplified(row.cells[column]);
        return word == "pass" || word == "fail";
      };
      const bool lacks_a_task = !result_ && wide_.size() < tasks_.size();
      if (lacks_a_task && std::ranges::any_of(table_.rows(), is_verdict)) {
        throw Error(
            "{}: the column \"{}\" holds results, but the rubric's tasks are {}. Rename or "
            "remove it",
            table_.name(), heading, fmt::join(tasks_, ", "));
      }
      consignment.note(fmt::format("{}: the column \"{}\" was not used", table_.name(), heading));
    }
  }

  void take(const Row& row, std::optional<wire::Instant> date, std::optional<double> attempt) {
    if (!date) table_.refuse(row, date_, "is missing");
    if (attempt && (*attempt < 0 || *attempt > 1e6 || *attempt != std::floor(*attempt))) {
      table_.refuse(row, *attempt_, "is not a whole number");
    }
    const char* scenario = optional_id(table_, row, scenario_);
    auto& drafts = sittings_[{table_.id(row, trainee_), *date, scenario ? scenario : ""}];

    std::map<std::size_t, std::optional<bool>> results;
    for (const auto& [column, place] : wide_) results[place] = table_.result(row, column);
    if (result_) {
      const auto place = place_of(tasks_, table_.id(row, *task_));
      if (!place) {
        table_.refuse(row, *task_, fmt::format("is not one of {}", fmt::join(tasks_, ", ")));
      }
      results[*place] = table_.result(row, *result_);
    }

    int number = attempt ? static_cast<int>(*attempt) : drafts.empty() ? 1 : drafts.rbegin()->first;
    if (drafts.contains(number) && drafts[number].results.contains(results.begin()->first)) {
      if (attempt) table_.refuse(row, *attempt_, "is given twice for this trainee and date");
      ++number;
    }
    Draft& draft = drafts.try_emplace(number, row.line).first->second;
    draft.results.merge(results);
    if (const char* background = optional_id(table_, row, background_))
      draft.background = background;
  }

  void write(const Sitting& sitting, int attempt, Consignment& consignment) const {
    const Draft& draft = sittings_.at(sitting).at(attempt);
    const std::string started = wire::format_instant(sitting.date).data();
    std::string when = started.substr(0, started.ends_with("T00:00:00.000Z") ? 10 : 19);
    std::erase(when, ':');
    const bool has_scenario = !sitting.scenario.empty();
    const std::string id = fmt::format("{}_{}{}{}_{}", sitting.trainee, when,
                                       has_scenario ? "_" : "", sitting.scenario, attempt);

    wire::Transcript transcript;
    flatbuffers::FlatBufferBuilder& b = transcript.builder();
    transcript.add(fb::CreateBeginDirect(
        b, id.c_str(), sitting.trainee.c_str(), has_scenario ? sitting.scenario.c_str() : nullptr,
        kind, started.c_str(), nullptr, {}, nullptr,
        draft.background.empty() ? nullptr : draft.background.c_str()));
    for (const auto& [place, passed] : draft.results) {
      if (passed) transcript.add(fb::CreateOutcomeDirect(b, 0, tasks_[place].c_str(), passed));
    }
    transcript.add(fb::CreateEnd(b, 0));
    consignment.add(fmt::format("{}:{}", table_.name(), draft.line), transcript.records());
  }

  Table table_;
  const Tasks& tasks_;
  Column trainee_;
  Column date_;
  std::optional<Column> attempt_;
  std::optional<Column> scenario_;
  std::optional<Column> background_;
  /// Both are there in the long form.
  std::optional<Column> task_;
  std::optional<Column> result_;
  /// In the wide form, each task's column and its place in the rubric.
  std::map<Column, std::size_t> wide_;
  std::map<Sitting, std::map<int, Draft>> sittings_;
};

}  // namespace

Imported import_outcomes(pipeline::Pipeline& pipeline, const Paths& files,
                         const table::Options& options, const Progress& progress) {
  const Tasks tasks = nlohmann::json::parse(pipeline.read_rubric(kind).tasks_json);
  Consignment consignment(pipeline);
  for (std::size_t i = 0; i < files.size(); ++i) {
    Sheet(files[i], options, tasks).add_to(consignment);
    progress(i + 1, files.size());
  }
  return consignment.deliver();
}

}  // namespace davit::records
