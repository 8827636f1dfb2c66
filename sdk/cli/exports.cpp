// `davit export`.

#include "davit/records/exports.hpp"

#include <iostream>
#include <sstream>

#include "arguments.hpp"
#include "davit/store/copies.hpp"
#include "folder.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

struct Given {
  records::Selection selection;
  std::string subject;
  std::filesystem::path output;
  std::filesystem::path pages;
  std::string base = "https://davit.invalid";
  bool pseudonymised = false;
};

using Write = std::function<void(std::ostream&)>;

/// A table becomes one text, and JSON Lines a list.
void print_as_one_value(const Write& write, bool is_table) {
  std::ostringstream out;
  write(out);
  std::string text = std::move(out).str();
  if (is_table) return print(debrief::dump(text) + '\n');
  text.pop_back();
  std::ranges::replace(text, '\n', ',');
  print('[' + text + "]\n");
}

/// To the file or to standard output. `trainee` is whose records these are, if one person's.
void send(const Common& common, Folder& folder, const Given& given, const store::Copy& what,
          const Write& write) {
  if (!given.output.empty()) {
    system::write_file(given.output, write);
  } else if (!common.json || what.kind == "xapi" || what.kind == "trainee" ||
             what.kind == "chart") {
    write(std::cout);
  } else {
    print_as_one_value(write, what.kind.starts_with("csv"));
  }
  store::note_copy(folder.store, {what.kind, place_of(given.output), what.trainee});
  if (!given.output.empty())
    show(common.json, {{"output", given.output}},
         [](const Json& view) { return fmt::format("Saved {}.\n", words(view["output"])); });
}

void export_xapi(const Common& common, const Given& given) {
  Folder folder(common);
  const records::Exercises chosen = records::select(folder.pipeline, given.selection);
  send(common, folder, given, {"xapi", "", given.selection.trainee}, [&](std::ostream& out) {
    records::export_xapi(folder.store, chosen, records::trainees_in(folder.store, given.selection),
                         given.base, out);
  });
}

void export_csv(const Common& common, const Given& given) {
  Folder folder(common);
  const records::Exercises chosen = records::select(folder.pipeline, given.selection);
  send(common, folder, given, {"csv " + given.subject, "", given.selection.trainee},
       [&](std::ostream& out) {
         if (given.subject == "outcomes")
           return records::export_outcomes(folder.store, chosen, out);
         if (given.subject == "scores") return records::export_scores(folder.pipeline, chosen, out);
         if (const std::size_t later = records::export_evidence(folder.pipeline, chosen, out);
             later > 0)
           tell(
               fmt::format("Left out, since the network has no slice for them: {}. `davit "
                           "calibrate` uses them all.",
                           counted(later, "later exercise")));
       });
}

void export_bundle(const Common& common, const Given& given) {
  Folder folder(common);
  const records::Exercises chosen = records::select(folder.pipeline, given.selection);
  send(common, folder, given,
       {given.pseudonymised ? "pseudonymised bundle" : "bundle", "", given.selection.trainee},
       [&](std::ostream& out) {
         if (const std::size_t thinned =
                 records::export_bundle(folder.store, chosen, given.pseudonymised, out);
             thinned > 0)
           tell(fmt::format("Left out, since retention has dropped their motion: {}.",
                            counted(thinned, "exercise")));
       });
}

void export_telemetry(const Common& common, const Given& given) {
  Folder folder(common);
  send(common, folder, given,
       {"telemetry", "", store::get_exercise(folder.store, given.subject).trainee},
       [&](std::ostream& out) { records::export_telemetry(folder.store, given.subject, out); });
}

void export_chart(const Common& common, const Given& given) {
  Folder folder(common);
  const Json chart = debrief::chart_view(folder.pipeline, given.subject);
  send(common, folder, given,
       {"chart", "", store::get_exercise(folder.store, given.subject).trainee},
       [&](std::ostream& out) { out << debrief::dump(chart) << '\n'; });
}

void export_trainee(const Common& common, const Given& given) {
  Folder folder(common);
  Json debriefs = Json::array();
  if (!given.pages.empty()) std::filesystem::create_directories(given.pages);
  for (const store::Exercise& e : records::select(folder.pipeline, {.trainee = given.subject})) {
    debriefs.push_back(debrief::exercise_view(folder.pipeline, e.id));
    if (given.pages.empty()) continue;
    system::write_file(given.pages / fmt::format("{:03}.html", debriefs.size()),
                       debrief::saved_page(folder.pipeline, e.id));
  }
  if (!given.pages.empty())
    store::note_copy(folder.store,
                     {"debriefs", std::filesystem::absolute(given.pages), given.subject});
  send(common, folder, given, {"trainee", "", given.subject}, [&](std::ostream& out) {
    records::export_trainee(folder.store, given.subject, debrief::dump(debriefs), out);
  });
}

}  // namespace

void add_export_commands(CLI::App& app, const Common& common) {
  CLI::App* group =
      app.add_subcommand("export", "Print stored data, or save it with -o")->require_subcommand(1);
  const auto given = std::make_shared<Given>();
  const auto add = [&](const char* name, const char* description,
                       void (*act)(const Common&, const Given&)) {
    CLI::App* command = group->add_subcommand(name, description);
    command->add_option("-o,--output", given->output, "[standard output]")->type_name("FILE");
    return command->callback([&common, given, act] { act(common, *given); });
  };
  const auto add_selection = [&](CLI::App* command) {
    command->add_option("exercises,--exercise", given->selection.exercises, "[all]");
    command->add_option("--trainee", given->selection.trainee, "Only this trainee's")
        ->type_name("ID");
    command->add_option("--scenario", given->selection.scenario, "Only this scenario's")
        ->type_name("NAME");
    command->add_option("--class", given->selection.class_name, "Only this class's")
        ->type_name("NAME");
    return command;
  };
  add_selection(add("xapi", "An array of xAPI 1.0.3 statements", export_xapi))
      ->add_option("--base", given->base, "Your centre's address, for accounts and activities")
      ->type_name("URL")
      ->capture_default_str();
  CLI::App* command = add("csv", "A table of outcomes, evidence or scores", export_csv);
  command->add_option("table", given->subject)
      ->required()
      ->check(CLI::IsMember({"outcomes", "evidence", "scores"}));
  add_selection(command);
  add_selection(add("bundle", "Exercises for another site to import", export_bundle))
      ->add_flag("--pseudonymise,--pseudonymize", given->pseudonymised,
                 "Without names, ids, remarks or true dates");
  add("telemetry", "An exercise's messages, as JSON Lines", export_telemetry)
      ->add_option("exercise", given->subject)
      ->required();
  add("chart", "What an exercise's debrief draws, as JSON", export_chart)
      ->add_option("exercise", given->subject)
      ->required();
  command = add("trainee", "All that is held on one trainee, as JSON", export_trainee);
  command->add_option("id", given->subject)->required();
  command->add_option("--pages", given->pages, "Also save each debrief there, as a page")
      ->type_name("DIR");
}

}  // namespace davit::cli
