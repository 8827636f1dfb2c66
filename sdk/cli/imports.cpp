// `davit import` and `davit scenario add`.

#include <algorithm>

#include "davit/error.hpp"
#include "davit/feeds/mapping.hpp"
#include "folder.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

void show_reading(std::size_t read, std::size_t files) {
  show_progress("Reading files", static_cast<std::int64_t>(read), static_cast<std::int64_t>(files));
}

std::string imported_text(const Json& view) {
  const Json& stored = view["imported"];
  const Json& repeated = view["repeated"];
  const auto name = [](const Json& list) {
    return list.size() == 1 ? words(list[0]) : counted(list.size(), "exercise");
  };
  std::string text =
      stored.empty() ? "Nothing new." : fmt::format("Imported and scored {}.", name(stored));
  if (const Json& revised = view["revised"]; !revised.empty())
    text = fmt::format("{}Took over the changed decisions on {}.", stored.empty() ? "" : text + ' ',
                       name(revised));
  if (!repeated.empty())
    text += fmt::format(" Already stored, and counted once: {}.", name(repeated));
  return text + '\n';
}

void report(const Common& common, Folder& folder, const records::Imported& imported) {
  constexpr std::size_t max_told = 10;
  std::vector<std::string> warnings = imported.notes;
  for (const std::string& exercise : imported.stored) {
    for (const std::string& warning : store::warnings(folder.store, exercise)) {
      warnings.push_back(fmt::format("{}: {}", exercise, warning));
    }
  }
  for (std::size_t i = 0; i < std::min(warnings.size(), max_told); ++i) {
    tell("Warning: " + warnings[i]);
  }
  if (warnings.size() > max_told) {
    tell(fmt::format("{} more warnings are in the debriefs, and in the output with --json.",
                     warnings.size() - max_told));
  }
  require_no_failures(folder.pipeline);
  show(common.json,
       {{"imported", imported.stored},
        {"repeated", imported.repeated},
        {"revised", imported.revised},
        {"warnings", warnings}},
       imported_text);
}

}  // namespace

void import_telemetry(const Common& common, const records::Paths& files) {
  Folder folder(common);
  report(common, folder, records::import_telemetry(folder.pipeline, files, show_reading));
}

void import_outcomes(const Common& common, const records::Paths& files,
                     const table::Options& options) {
  Folder folder(common);
  report(common, folder, records::import_outcomes(folder.pipeline, files, options, show_reading));
}

void import_activities(const Common& common, const records::ActivityLogs& logs,
                       const table::Options& options) {
  Folder folder(common);
  report(common, folder, records::import_activities(folder.pipeline, logs, options, show_reading));
}

void import_track(const Common& common, const records::Paths& files, const Feed& feed,
                  const table::Options& options) {
  const feeds::MappingFile mapping(feed.mapping);
  if (files.size() > 1 && !feed.particulars.exercise.empty())
    throw Error("--exercise names one file's exercise; without it, each has its file's name");
  const feeds::Particulars given = mapping.completing(feed.particulars);
  if (given.kind.empty())
    throw Error("{}: names no `kind`; add one, or give --kind", feed.mapping.string());
  std::vector<std::string> notes;
  const auto read = [&](const std::filesystem::path& file) {
    const feeds::Output track = mapping.read_track(file, options);
    for (const std::string& warning : track.warnings())
      notes.push_back(fmt::format("{}: {}", file.string(), warning));
    feeds::Particulars particulars = given;
    if (particulars.exercise.empty()) particulars.exercise = file.stem();
    if (particulars.started.empty() && track.started)
      particulars.started = wire::format_instant(*track.started).data();
    if (particulars.started.empty())
      notes.push_back(file.string() +
                      ": has no date, so it counts as its trainee's earliest. Give --started");
    try {
      return feeds::as_exercise(particulars, track.messages.records());
    } catch (const Error& error) {
      throw Error("{}: {}", file.string(), error.what());
    }
  };
  Folder folder(common);
  // A mistyped kind could not be mended once it was stored.
  folder.pipeline.read_rubric(given.kind);
  records::Imported imported = records::import_each(folder.pipeline, files, read, show_reading);
  std::ranges::move(notes, std::back_inserter(imported.notes));
  report(common, folder, imported);
}

void import_class(const Common& common, const std::filesystem::path& file,
                  const table::Options& options, const std::string& class_name) {
  Folder folder(common);
  const records::Enrolled enrolled =
      records::import_class(folder.store, table::load(file), options, class_name);
  folder.pipeline.catch_up();
  for (const std::string& note : enrolled.notes) tell("Warning: " + note);
  show(common.json, debrief::enrolled_view(enrolled), [](const Json& view) {
    return fmt::format("Trainees: {} new, {} changed, {} as before.\n", words(view["added"]),
                       words(view["changed"]), words(view["unchanged"]));
  });
}

void add_scenario(const Common& common, const std::filesystem::path& file) {
  Folder folder(common);
  const std::string name = records::add_scenario(
      folder.pipeline, store::read_rule(file),
      [&](const std::string& rubric) { return store::read_rule(file.parent_path() / rubric); });
  show(common.json, {{"scenario", name}}, [](const Json& view) {
    return fmt::format("The scenario {} is in force for exercises that begin from now on.\n",
                       words(view["scenario"]));
  });
}

void import_bundle(const Common& common, const std::filesystem::path& file,
                   const records::Pooling& pooling) {
  Folder folder(common);
  report(
      common, folder,
      records::import_bundle(folder.pipeline, file, pooling, [](std::size_t read, std::size_t all) {
        show_progress("Reading exercises", static_cast<std::int64_t>(read),
                      static_cast<std::int64_t>(all));
      }));
}

}  // namespace davit::cli
