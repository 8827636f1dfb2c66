#include <memory>

#include "arguments.hpp"
#include "cohort_text.hpp"
#include "console.hpp"
#include "davit/debrief/cohort.hpp"
#include "davit/error.hpp"
#include "davit/fram/export.hpp"
#include "davit/fram/profile.hpp"
#include "davit/store/cohorts.hpp"
#include "davit/store/copies.hpp"
#include "folder.hpp"

namespace davit::cli {
namespace {

namespace fs = std::filesystem;

fram::Model model_at(const fs::path& path) {
  const system::File file = store::read_rule(path);
  return fram::read_xfmv(file.name, file.content);
}

void add_keep(CLI::App& command, bool& direction, bool& aspects) {
  command.add_flag("--direction", direction, "Keep the direction of couplings in the graph");
  command.add_flag("--aspects", aspects, "Keep every aspect, and the background functions");
}

void add_cohort(CLI::App& app, const Common& common) {
  const auto o = std::make_shared<debrief::CohortOptions>();
  CLI::App* command =
      app.add_subcommand("cohort", "Judge each run of a scenario against the others");
  command->add_option("scenario", o->scenario)->required();
  command->add_option("--from", o->from, "Only runs from this day on, in UTC")
      ->type_name("YYYY-MM-DD");
  command->add_option("--to", o->to, "Only runs up to and on this day")->type_name("YYYY-MM-DD");
  CLI::Option* group = command->add_option("--group", o->group, "Only this group's runs");
  command->add_flag("--first", o->first_runs, "Only each trainee's first run");
  command->add_option("--compare", o->compare, "Compare two groups")
      ->expected(2)
      ->allow_extra_args(false)
      ->type_name("GROUP")
      ->excludes(group);
  command->add_option("--linkage", o->linkage, "How clusters are joined [average]")
      ->transform(CLI::IsMember({"single", "complete", "average", "ward"}, CLI::ignore_case));
  command->add_option("--clusters", o->clusters, "Cut the tree into this many")
      ->check(within(1, 1 << 30));
  const CLI::Option* matrix =
      command->add_flag("--matrix")->description("Give the similarity matrix too");
  add_keep(*command, o->direction, o->aspects);
  command->callback([o, matrix, &common] {
    if (*matrix) o->matrix = std::numeric_limits<std::int64_t>::max();
    Folder folder(common);
    show(common.json, debrief::cohort_view(folder.pipeline, *o), cohort_text);
  });
}

void add_review(CLI::App& app, const Common& common) {
  const auto ruling = std::make_shared<pipeline::Ruling>();
  const auto finding = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand("review", "Confirm or dismiss the flag on an unusual run");
  command->add_option("exercise", ruling->exercise)->required();
  command->add_option("finding", *finding)
      ->required()
      ->transform(CLI::IsMember({"confirm", "dismiss"}, CLI::ignore_case));
  for (CLI::Option* option : add_ruling(*command, *ruling)) option->required();
  command->callback([=, &common] {
    decide(common,
           [&](pipeline::Pipeline& p) { return debrief::review_flag(p, *ruling, *finding); });
  });
}

struct Given {
  fs::path in;
  fs::path out;
  std::string exercise;
  std::string format;
  fram::Keep keep;
};

void save(const Common& common, const fs::path& path, const std::string& content) {
  system::write_file(path, content);
  show(common.json, {{"written", path.string()}},
       [](const Json& view) { return "Wrote " + words(view["written"]) + ".\n"; });
}

void convert(const Common& common, const Given& given) {
  const fram::Model model = model_at(given.in);
  if (std::error_code error; fs::equivalent(given.in, given.out, error)) {
    throw Error("{}: would lose its groups and its curves; write to another file",
                given.in.string());
  }
  const std::string ending = table::simplified(given.out.extension().string());
  if (ending != "xfmv" && ending != "graphml")
    throw Error("{}: must end in .xfmv or .graphml", given.out.string());
  save(common, given.out,
       ending == "xfmv" ? fram::write_xfmv(model)
                        : fram::to_graphml(model, {model, {}, given.keep}));
}

std::string run_text(store::Store& store, const Given& given) {
  const store::Snapshot snapshot(store);
  const std::string id = store::get_exercise(store, given.exercise).id;
  const store::RuleFile file = store::model_of(store, id);
  if (file.content.empty() || store::load_summary(store, id, fram::profile_name).empty()) {
    throw Error("\"{}\" has no FRAM instantiation", id);
  }
  const fram::Model model = fram::read_xfmv("its model", file.content);
  const std::vector<std::string> outputs = store::activity_outputs(store, id);
  std::vector<fram::Activity> activities;
  for (const auto& [t, from, to, aspect] : store::activities(store, id)) {
    activities.push_back({t, {from, to, aspect[0]}, outputs[activities.size()]});
  }
  const std::string format =
      given.format.empty() ? table::simplified(given.out.extension().string()) : given.format;
  return format == "graphml" ? fram::to_graphml(model, {model, fram::count(activities), given.keep})
         : format == "xfmv"  ? file.content
                             : fram::to_dynafram(model, activities);
}

void export_run(const Common& common, const Given& given) {
  Folder folder(common);
  folder.pipeline.catch_up();
  const std::string text = run_text(folder.store, given);
  given.out.empty() ? print(common.json ? debrief::dump(text) + '\n' : text)
                    : save(common, given.out, text);
  store::note_copy_of(folder.store, given.exercise, "FRAM instantiation", place_of(given.out));
}

}  // namespace

void add_fram_commands(CLI::App& app, const Common& common) {
  add_cohort(app, common);
  add_review(app, common);

  const auto given = std::make_shared<Given>();
  CLI::App* parent =
      app.add_subcommand("fram", "FRAM models and instantiations")->require_subcommand(1);
  CLI::App* command = parent->add_subcommand("show", "List a model's functions and couplings");
  command->add_option("model", given->in, "A FRAM Model Visualiser file")
      ->required()
      ->type_name("FILE");
  command->callback([given, &common] {
    show(common.json, Json::parse(fram::to_json(model_at(given->in))), model_text);
  });

  command = parent->add_subcommand("convert", "Write a model as .xfmv or .graphml");
  command->add_option("model", given->in)->required()->type_name("FILE");
  command->add_option("out", given->out)->required()->type_name("FILE");
  add_keep(*command, given->keep.direction, given->keep.aspects);
  command->callback([given, &common] { convert(common, *given); });

  command = parent->add_subcommand("export",
                                   "A run's activities as DynaFRAM CSV, its graph, or its model");
  command->add_option("exercise", given->exercise)->required();
  command->add_option("-o,--output", given->out, "[standard output]")->type_name("FILE");
  command->add_option("--format", given->format, "[by the output's ending, else dynafram]")
      ->check(CLI::IsMember({"dynafram", "graphml", "xfmv"}));
  add_keep(*command, given->keep.direction, given->keep.aspects);
  command->callback([given, &common] { export_run(common, *given); });
}

}  // namespace davit::cli
