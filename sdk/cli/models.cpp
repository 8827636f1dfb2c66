// `davit model` and `davit calibrate`.

#include "davit/debrief/models.hpp"

#include <fmt/format.h>

#include "arguments.hpp"
#include "folder.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

struct Given {
  std::string model;
  std::filesystem::path output;
  bool may_replace = false;
  bool adopts = false;
  pipeline::Ruling ruling;
  debrief::Calibrating calibrating;
};

std::string models_text(const Json& view) {
  Rows rows;
  for (const Json& model : view["shipped"])
    rows.push_back({words(model["model"]), words(model["title"])});
  const Json& in_force = view["in_force"];
  return fmt::format(
      "In force: {}\n  Tasks: {}\n{}\nShipped with Davit\n{}", words(in_force["title"]),
      fmt::join(in_force["tasks"].get<std::vector<std::string>>(), ", "),
      view["adopted"].is_null()
          ? ""
          : fmt::format("  Adopted by {}; `davit undo {}` takes that back\n",
                        words(view["adopted"]["by"]), words(view["adopted"]["decision"])),
      columns(rows, "  "));
}

std::string calibration_text(const Json& view) {
  std::string text = fmt::format(
      "{}\nFitted to {} in {} of {}, from the expert's values at confidence {}.\n\n{}\n",
      words(view["model"]), counted(view["results"], "result"),
      counted(view["exercises"], "exercise"), counted(view["trainees"], "trainee"),
      words(view["confidence"]), fit_text(view));
  text += view["models"].empty() ? "With one trainee, nobody can be held out to test the fit.\n"
                                 : fmt::format(
                                       "Each exercise predicted from the earlier ones, on trainees "
                                       "held out in {} folds:\n\n{}",
                                       words(view["folds"]), validation_text(view["models"]));
  if (!view["adopted"].is_null()) return text + '\n' + decided_text(view["adopted"]);
  return text + (view["output"].is_null()
                     ? "\nNo score has changed. To use this fit, add --adopt --by NAME --reason "
                       "TEXT; to keep it, -o FILE.\n"
                     : fmt::format("\nNo score has changed. To use this fit: davit model adopt {} "
                                   "--by NAME --reason TEXT\n",
                                   words(view["output"])));
}

void calibrate(const Common& common, const Given& given) {
  Folder folder(common);
  auto [view, fitted] = debrief::calibrate(
      folder.pipeline, records::find_model(folder.store, given.model), given.calibrating);
  view["output"] = given.output.empty()
                       ? Json()
                       : Json(records::save_model(fitted, given.output, given.may_replace));
  view["adopted"] =
      given.adopts ? debrief::decisions_view(
                         folder.store, records::adopt_model(folder.pipeline, given.ruling, fitted))
                   : Json();
  require_no_failures(folder.pipeline);
  show(common.json, view, calibration_text);
}

void copy_model(const Common& common, const Given& given) {
  Folder folder(common);
  show(common.json,
       {{"output", records::save_model(records::find_model(folder.store, given.model), given.output,
                                       given.may_replace)}},
       [](const Json& view) {
         return fmt::format("Saved {}, and its network beside it.\n", words(view["output"]));
       });
}

CLI::Option* add_output(CLI::App& command, Given& given) {
  command.add_flag("--replace", given.may_replace, "Even if such files are there");
  return command.add_option("-o,--output", given.output, "Save it as NAME.toml and NAME.xdsl")
      ->type_name("NAME");
}

}  // namespace

void add_model_commands(CLI::App& app, const Common& common) {
  const auto given = std::make_shared<Given>();
  constexpr const char* about_model = "A shipped model's name, or a .toml file [the one in force]";

  CLI::App* command =
      app.add_subcommand("calibrate", "Fit the competence model to the stored results");
  command->add_option("--model", given->model, about_model);
  command
      ->add_option("--confidence", given->calibrating.confidence,
                   "How many records the expert's values count as [the model's]")
      ->check(within(0.1, 1e9));
  command->add_option("--folds", given->calibrating.folds, "Hold trainees out in this many parts")
      ->check(within(2, 100))
      ->capture_default_str();
  command->add_option("--seed", given->calibrating.seed, "For dealing them out")
      ->capture_default_str();
  add_output(*command, *given);
  CLI::Option* adopt = command->add_flag("--adopt", given->adopts, "Put the fitted model in force");
  for (CLI::Option* option : add_ruling(*command, given->ruling))
    adopt->needs(option->needs(adopt));
  command->callback([&common, given] { calibrate(common, *given); });

  CLI::App* group = app.add_subcommand("model", "Competence models")->require_subcommand(1);
  group->add_subcommand("list", "Show the one in force, and those that ship")->callback([&common] {
    Folder folder(common);
    show(common.json, debrief::models_view(folder.pipeline), models_text);
  });

  command = group->add_subcommand("copy", "Save a model's two files, to edit them");
  command->add_option("model", given->model, about_model);
  add_output(*command, *given)->required();
  command->callback([&common, given] { copy_model(common, *given); });

  command = group->add_subcommand("adopt", "Put a model in force, and score everyone under it");
  command->add_option("model", given->model, "A shipped model's name, or a .toml file")->required();
  for (CLI::Option* option : add_ruling(*command, given->ruling)) option->required();
  command->callback([&common, given] {
    decide(common, [&](pipeline::Pipeline& p) {
      return records::adopt_model(p, given->ruling, records::find_model(p.store(), given->model));
    });
  });
}

}  // namespace davit::cli
