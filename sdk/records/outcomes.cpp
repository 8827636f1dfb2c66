#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "consignment.hpp"
#include "davit/error.hpp"
#include "davit/records/models.hpp"
#include "davit/store/queries.hpp"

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
  std::map<std::string, double> facts;
  /// What the table calls it, if anything.
  std::string exercise;
};

/// Words, or numbers from 0 to 1.
std::vector<std::optional<double>> daylight_in(const Table& table, Column column) {
  static const std::map<std::string, double> words{
      {"day", 1},        {"daylight", 1}, {"yes", 1},  {"true", 1}, {"dusk", 0.3}, {"dawn", 0.3},
      {"twilight", 0.3}, {"night", 0},    {"dark", 0}, {"no", 0},   {"false", 0}};
  const auto is_word = [&](const Row& row) {
    return words.contains(table::simplified(row.cells[column]));
  };
  if (std::ranges::none_of(table.rows(), is_word)) return table.numbers(column);
  std::vector<std::optional<double>> values;
  for (const Row& row : table.rows()) {
    if (!is_word(row) && !row.cells[column].empty())
      table.refuse(row, column, "is not day, dusk or night");
    values.push_back(is_word(row) ? std::optional(words.at(table::simplified(row.cells[column])))
                                  : std::nullopt);
  }
  return values;
}

/// A model that cannot be read must not keep results out. Scoring then says what is wrong with it.
nlohmann::json model_in_force(pipeline::Pipeline& pipeline) try {
  return nlohmann::json::parse(pipeline.report(competence_scorer, "model", {}));
} catch (const Error&) {
  return {{"tasks", nlohmann::json::array()}, {"facts", nlohmann::json::array()}};
}

std::optional<std::size_t> place_of(const Tasks& tasks, std::string_view word) {
  const auto found = std::ranges::find(tasks, table::simplified(word), table::simplified);
  return found == tasks.end() ? std::nullopt : std::optional(found - tasks.begin());
}

/// One file's rows, gathered into exercises.
class Sheet {
 public:
  Sheet(const std::filesystem::path& path, const table::Options& options, const Tasks& tasks,
        const std::set<std::string>& facts)
      : table_(table::load(path), {{"trainee", "trainee id"}, {"date", "started"}}, options),
        tasks_(tasks),
        trainee_(table_.column({"trainee", "trainee id"})),
        date_(table_.column({"date", "started"})),
        attempt_(table_.find({"attempt"})),
        scenario_(table_.find({"scenario"})),
        background_(table_.find({"background"})),
        exercise_(table_.find({"exercise"})),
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
    for (const std::string& fact : facts) {
      const bool is_light = fact == "daylight";
      if (const auto column = is_light ? table_.find({fact, "light"}) : table_.find({fact}))
        facts_[*column] = {fact, is_light ? daylight_in(table_, *column) : table_.numbers(*column)};
    }
  }

  void add_to(Consignment& consignment, store::Store& store) {
    account_for_other_columns(consignment);
    const auto dates = table_.dates(date_);
    const auto attempts =
        attempt_ ? table_.numbers(*attempt_) : std::vector<std::optional<double>>(dates.size());
    for (std::size_t i = 0; i < dates.size(); ++i) {
      const Row& row = table_.rows()[i];
      take(row, consignment.trainee_for(table_.id(row, trainee_)), dates[i], attempts[i]);
    }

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
    for (const auto& [line, exercise] : by_line) {
      const auto [sitting, attempt] = exercise;
      const Draft& draft = sittings_.at(*sitting).at(attempt);
      is_stored(store, *sitting, draft) ? consignment.repeat(draft.exercise)
                                        : write(*sitting, attempt, consignment);
    }
  }

 private:
  /// A column of results under a strange name would be lost evidence; any other is only noted.
  void account_for_other_columns(Consignment& consignment) const {
    const std::set<std::optional<Column>> used{
        trainee_,  date_,       attempt_,
        scenario_, background_, exercise_,
        task_,     result_,     table_.find({"machine_verdict"})};
    for (Column column = 0; column < table_.headings().size(); ++column) {
      const std::string& heading = table_.headings()[column];
      if (used.contains(column) || wide_.contains(column) || facts_.contains(column) ||
          heading.empty())
        continue;
      const auto is_verdict = [&](const Row& row) {
        const std::string word = table::simplified(row.cells[column]);
        return word == "pass" || word == "fail";
      };
      const bool lacks_a_task = !result_ && wide_.size() < tasks_.size();
      if (lacks_a_task && std::ranges::any_of(table_.rows(), is_verdict)) {
        throw Error(
            "{}: the column \"{}\" holds results, but the tasks are {}. Rename or "
            "remove it",
            table_.name(), heading, fmt::join(tasks_, ", "));
      }
      consignment.note(fmt::format("{}: the column \"{}\" was not used", table_.name(), heading));
    }
  }

  void take(const Row& row, const std::string& trainee, std::optional<wire::Instant> date,
            std::optional<double> attempt) {
    if (!date) table_.refuse(row, date_, "is missing");
    if (attempt && (*attempt < 0 || *attempt > 1e6 || *attempt != std::floor(*attempt))) {
      table_.refuse(row, *attempt_, "is not a whole number");
    }
    const char* scenario = optional_id(table_, row, scenario_);
    auto& drafts = sittings_[{trainee, *date, scenario ? scenario : ""}];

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
    if (exercise_) draft.exercise = row.cells[*exercise_];
    if (const char* background = optional_id(table_, row, background_))
      draft.background = background;
    for (const auto& [column, fact] : facts_) {
      if (const auto value = fact.second[&row - table_.rows().data()])
        draft.facts[fact.first] = *value;
    }
  }

  /// Whether the table names an exercise of that day which the store holds, as an export does.
  /// Throws if it says something else of it.
  bool is_stored(store::Store& store, const Sitting& sitting, const Draft& draft) const {
    const auto held =
        draft.exercise.empty() ? std::nullopt : store::find_exercise(store, draft.exercise);
    if (!held ||
        !held->started.starts_with(std::string_view(wire::format_instant(sitting.date).data(), 10)))
      return false;
    const auto refuse = [&](std::string_view what, std::string_view command) {
      throw Error(
          "{}:{}: the exercise \"{}\" is stored with another {}. To change that, use `davit {}`",
          table_.name(), draft.line, held->id, what, command);
    };
    if (held->trainee != sitting.trainee) refuse("trainee", "reassign");
    const std::vector<store::TaskOutcome> outcomes = store::task_outcomes(store, held->id);
    for (const auto& [place, passed] : draft.results) {
      const auto outcome = std::ranges::find(outcomes, tasks_[place], &store::TaskOutcome::task);
      if (passed != table::result_in(outcome != outcomes.end() ? outcome->verdict : ""))
        refuse("result for " + tasks_[place], "override");
    }
    return true;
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
    for (const auto& [name, value] : draft.facts)
      transcript.add(fb::CreateMetricDirect(b, 0, name.c_str(), value));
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
  std::optional<Column> exercise_;
  /// Both are there in the long form.
  std::optional<Column> task_;
  std::optional<Column> result_;
  /// In the wide form, each task's column and its place in the rubric.
  std::map<Column, std::size_t> wide_;
  /// The name of each fact that has a column, and its value in each row.
  std::map<Column, std::pair<std::string, std::vector<std::optional<double>>>> facts_;
  std::map<Sitting, std::map<int, Draft>> sittings_;
};

}  // namespace

Imported import_outcomes(pipeline::Pipeline& pipeline, const Paths& files,
                         const table::Options& options, const Progress& progress) {
  Tasks tasks = nlohmann::json::parse(pipeline.read_rubric(kind).tasks_json);
  const nlohmann::json model = model_in_force(pipeline);
  for (const std::string task : model["tasks"]) {
    if (!place_of(tasks, task)) tasks.push_back(task);
  }
  std::set<std::string> facts(model["facts"].begin(), model["facts"].end());
  facts.insert({"wave_height_m", "daylight"});
  for (const char* known_otherwise : {"background", "scenario", "started_s", "days_since_last"})
    facts.erase(known_otherwise);
  Consignment consignment(pipeline);
  for (std::size_t i = 0; i < files.size(); ++i) {
    Sheet(files[i], options, tasks, facts).add_to(consignment, pipeline.store());
    progress(i + 1, files.size());
  }
  return consignment.deliver();
}

}  // namespace davit::records
