#include <algorithm>

#include "consignment.hpp"
#include "davit/error.hpp"
#include "davit/store/names.hpp"
#include "davit/wire/check.hpp"

namespace davit::records {
namespace {

using table::Row;
using table::Table;

struct Facts {
  const char* trainee = nullptr;
  const char* group = nullptr;
  std::optional<wire::Instant> started;
  std::optional<double> lttc_s;
  std::optional<double> performance;
};

/// By exercise. The texts point into the table.
std::map<std::string, Facts> read_facts(const Table& runs) {
  const std::size_t count = runs.rows().size();
  const auto started_column = runs.find({"started", "date"});

  const auto started = started_column ? runs.dates(*started_column)
                                      : std::vector<std::optional<wire::Instant>>(count);
  const auto numbers = [&](table::Names names) {
    const auto column = runs.find(names);
    return column ? runs.numbers(*column) : std::vector<std::optional<double>>(count);
  };
  const auto lttc = numbers({"lttc_s", "lttc"});
  const auto performance = numbers({"performance"});
  const table::Column exercise = runs.column({"exercise"});
  const auto trainee = runs.find({"trainee"});
  const auto group = runs.find({"group"});

  std::map<std::string, Facts> all;
  for (std::size_t i = 0; i < count; ++i) {
    const Row& row = runs.rows()[i];
    const Facts facts{optional_id(runs, row, trainee), optional_id(runs, row, group), started[i],
                      lttc[i], performance[i]};
    if (!all.emplace(runs.id(row, exercise), facts).second) {
      runs.refuse(row, exercise, "is listed twice");
    }
  }
  return all;
}

fb::Aspect aspect_in(const Table& log, const Row& row, table::Column column) {
  using enum fb::Aspect;
  // The digits are DynaFRAM's.
  static const std::map<std::string, fb::Aspect> spellings{
      {"i", I}, {"3", I}, {"input", I},    {"p", P}, {"4", P}, {"precondition", P},
      {"r", R}, {"5", R}, {"resource", R}, {"c", C}, {"1", C}, {"control", C},
      {"t", T}, {"2", T}, {"time", T},     {"o", O}, {"6", O}, {"output", O}};
  const auto found = spellings.find(table::simplified(row.cells[column]));
  if (found == spellings.end()) log.refuse(row, column, "is not one of I, P, R, C, T and O");
  return found->second;
}

/// Returns the time of the last activity.
double transcribe(const std::filesystem::path& path, const table::Options& options,
                  wire::Transcript& transcript, Consignment& consignment) {
  const table::Names time{"Time (s)", "Time", "t"};
  const table::Names from{"Active Function", "from"};
  const table::Names to{"Downstream Function", "Downstream Coupled Function", "to"};
  const table::Names aspect{"Aspect of Function", "Coupled Function Aspect", "Coupled Function",
                            "aspect"};
  const Table log(table::load(path), {time, from, to, aspect}, options);
  if (log.rows().empty()) {
    consignment.note(fmt::format(
        "{}: has no activities, and counts as a run in which nothing was done", log.name()));
    transcript.add(fb::CreateMetricDirect(transcript.builder(), 0, "logged_activities", 0));
  }
  const table::Column time_column = log.column(time);
  const table::Column from_column = log.column(from);
  const table::Column to_column = log.column(to);
  const table::Column aspect_column = log.column(aspect);
  const auto output_column = log.find({"Activity", "Active Function Output", "output"});

  const auto times = log.numbers(time_column);
  double last_s = 0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Row& row = log.rows()[i];
    if (!times[i] || *times[i] < 0 || *times[i] > wire::max_time_s) {
      log.refuse(row, time_column, "must be seconds since the run began, from 0 to 86400");
    }
    const char* output = output_column ? row.cells[*output_column].c_str() : nullptr;
    transcript.add(fb::CreateActivityDirect(
        transcript.builder(), times[i], log.id(row, from_column).c_str(),
        log.id(row, to_column).c_str(), aspect_in(log, row, aspect_column), output));
    last_s = std::max(last_s, *times[i]);
  }
  return last_s;
}

}  // namespace

Imported import_activities(pipeline::Pipeline& pipeline, const ActivityLogs& logs,
                           const table::Options& options, const Progress& progress) {
  store::require_name("the scenario's name", logs.scenario);
  std::optional<Table> runs;
  std::map<std::string, Facts> facts_by_run;
  if (logs.runs)
    facts_by_run =
        read_facts(runs.emplace(Table(table::load(*logs.runs), {{"exercise"}}, options)));

  store::Store& store = pipeline.store();
  const std::string own_kind =
      store::scenario_in(store::load_rules(store, store::scenario_set(store, logs.scenario))).kind;
  const char* kind = own_kind.empty() ? "ice" : own_kind.c_str();

  Consignment consignment(pipeline);
  for (std::size_t i = 0; i < logs.files.size(); ++i) {
    const std::filesystem::path& path = logs.files[i];
    // A glob over a folder of logs often takes in the table of runs too.
    if (std::error_code error; runs && std::filesystem::equivalent(path, *logs.runs, error))
      continue;
    const std::string id = path.stem();
    if (runs && !facts_by_run.contains(id)) {
      consignment.note(fmt::format("{}: has no row for \"{}\"", runs->name(), id));
    }
    const Facts facts = facts_by_run[id];
    const std::string trainee =
        facts.trainee != nullptr ? consignment.trainee_for(facts.trainee) : "";

    wire::Transcript transcript;
    flatbuffers::FlatBufferBuilder& b = transcript.builder();
    const auto started = wire::format_instant(facts.started.value_or(wire::Instant()));
    transcript.add(fb::CreateBeginDirect(
        b, id.c_str(), trainee.empty() ? nullptr : trainee.c_str(), logs.scenario.c_str(), kind,
        facts.started ? started.data() : nullptr, nullptr, {}, facts.group));
    const double last_s = transcribe(path, options, transcript, consignment);
    if (facts.lttc_s) transcript.add(fb::CreateMetricDirect(b, last_s, "lttc_s", facts.lttc_s));
    if (facts.performance)
      transcript.add(fb::CreateMetricDirect(b, last_s, "performance", facts.performance));
    transcript.add(fb::CreateEnd(b, last_s));
    consignment.add(path, transcript.records());
    progress(i + 1, logs.files.size());
  }
  return consignment.deliver();
}

}  // namespace davit::records
