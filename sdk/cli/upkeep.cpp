// backup, restore, verify, erase and prune.

#include "davit/records/upkeep.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "arguments.hpp"
#include "folder.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

struct Given {
  std::filesystem::path file;
  std::string trainee;
  std::string by;
  std::string reason;
  int days = 0;
  bool may_replace = false;
  bool really = false;
};

void backup(const Common& common, const Given& given) {
  Folder folder(common);
  records::back_up(folder.store, given.file, given.may_replace);
  show(common.json, {{"backup", given.file}, {"bytes", std::filesystem::file_size(given.file)}},
       [](const Json& view) {
         return fmt::format(
             "Saved {} ({:.1f} MB). It holds personal data and the hub's key; keep it as safe as "
             "the data folder.\n",
             words(view["backup"]), view["bytes"].get<double>() / 1e6);
       });
}

void restore(const Common& common, const Given& given) {
  const std::filesystem::path folder = common.data_folder();
  show(common.json, {{"data", folder}, {"exercises", records::restore(given.file, folder)}},
       [](const Json& view) {
         return fmt::format(
             "Restored {} to {}. Erase again anyone who was erased after the backup was made.\n",
             counted(view["exercises"], "exercise"), words(view["data"]));
       });
}

void verify(const Common& common, const Given& /*given*/) {
  Folder folder(common);
  const auto [chunks, recomputed, faults] = records::verify(folder.store, show_progress);
  show(common.json,
       {{"ok", faults.empty()}, {"chunks", chunks}, {"recomputed", recomputed}, {"faults", faults}},
       [](const Json& view) {
         constexpr std::size_t max_listed = 50;
         if (view["ok"] == true) {
           return fmt::format("All is well: the database, {}, and the scores of {}.\n",
                              counted(view["chunks"], "chunk"),
                              counted(view["recomputed"], "exercise"));
         }
         std::string text;
         for (std::size_t i = 0; i < std::min(view["faults"].size(), max_listed); ++i)
           text += words(view["faults"][i]) + '\n';
         return text;
       });
  if (faults.empty()) return;
  throw Error("{} found. {}", counted(faults.size(), "fault"),
              recomputed > 0 ? "If a plugin is missing, put it back. If one has changed, or a "
                               "model has, `davit rescore` brings them up to date"
                             : "Restore a backup into a new folder");
}

std::string login_name() {
  const passwd* entry = ::getpwuid(::getuid());
  return entry != nullptr ? entry->pw_name : std::to_string(::getuid());
}

std::string erased_text(const Json& view) {
  std::string text =
      fmt::format("{} {}, with {}.\n", view["erased"] == true ? "Erased" : "This would erase",
                  words(view["trainee"]), counted(view["exercises"], "exercise"));
  for (const Json& id : view["renamed"])
    text +=
        fmt::format("Another trainee's exercise was named after them, and is now {}.\n", words(id));
  if (view["redacted_signed"] > 0)
    text += fmt::format("They were taken out of {} of other trainees.\n",
                        counted(view["redacted_signed"], "signed debrief"));
  if (view["unreadable"] > 0)
    text += fmt::format("{} could not be searched for their name; see `davit verify`.\n",
                        counted(view["unreadable"], "damaged recording"));
  Rows rows;
  for (const Json& copy : view["beyond_reach"])
    rows.push_back({start_time(copy["made"]), words(copy["kind"]), words(copy["place"])});
  return text +
         (rows.empty()
              ? "\nDavit has made no backup or export that could hold them.\n"
              : "\nThese backups and exports may hold them, and are beyond Davit's reach:\n" +
                    columns(rows, "  ")) +
         "So are the files that were imported, spools on simulators, wherever the hub's log goes, "
         "and copies made by other means.\n";
}

void erase(const Common& common, const Given& given) {
  Folder folder(common);
  const records::Erased erased =
      records::erase(folder.pipeline, given.trainee, given.really,
                     given.by.empty() ? login_name() : given.by, given.reason);
  Json view{{"trainee", given.trainee},
            {"erased", given.really},
            {"exercises", erased.exercises},
            {"renamed", erased.renamed},
            {"redacted_signed", erased.redacted_signed},
            {"unreadable", erased.unreadable},
            {"beyond_reach", Json::array()}};
  for (const store::Copy& copy : erased.beyond_reach)
    view["beyond_reach"].push_back(
        {{"kind", copy.kind}, {"place", copy.place}, {"made", copy.made}});
  show(common.json, view, erased_text);
  if (given.really) return;
  tell("Nothing was erased. An erasure cannot be taken back, so it needs --yes.");
  throw CLI::RuntimeError(2);
}

void prune(const Common& common, const Given& given) {
  Folder folder(common);
  const auto [exercises, messages, strays] = records::prune(
      folder.pipeline, wire::now() - std::chrono::days(given.days), given.really, show_progress);
  if (given.really && messages + strays > 0) records::shrink(folder.store);
  show(common.json,
       {{"pruned", given.really},
        {"exercises", exercises},
        {"messages", messages},
        {"strays", strays}},
       [](const Json& view) {
         return fmt::format(
             "{} {} of motion from {}, and {} that belonged to none. Results and replays stay.\n",
             view["pruned"] == true ? "Dropped" : "With --yes, this would drop",
             counted(view["messages"], "message"), counted(view["exercises"], "exercise"),
             words(view["strays"]));
       });
}

}  // namespace

void add_upkeep_commands(CLI::App& app, const Common& common) {
  const auto given = std::make_shared<Given>();
  const auto add = [&](const char* name, const char* description,
                       void (*act)(const Common&, const Given&)) {
    return app.add_subcommand(name, description)->callback([&common, given, act] {
      act(common, *given);
    });
  };
  CLI::App* command =
      add("backup", "Save the whole data folder as one file, even while recording", backup);
  command->add_option("file", given->file)->required()->type_name("FILE");
  command->add_flag("--replace", given->may_replace, "Even if such a file is there");
  add("restore", "Put a backup into a new data folder", restore)
      ->add_option("file", given->file)
      ->required()
      ->type_name("FILE");
  add("verify", "Check the database, every checksum, and that scores equal a recomputation",
      verify);

  command = add("erase", "Remove every trace of a trainee from the data folder", erase);
  command->add_option("trainee", given->trainee)->required();
  command->add_flag("--yes", given->really, "Really do it; it cannot be taken back");
  command->add_option("--by", given->by, "Who decides [your login name]")->type_name("NAME");
  command->add_option("--reason", given->reason, "Why");

  command = add("prune", "Drop the raw motion of old exercises, and keep their results", prune);
  command->add_option("--older-than", given->days, "Since they began")
      ->required()
      ->type_name("DAYS")
      ->check(within(0, 100'000));
  command->add_flag("--yes", given->really, "Really do it; without this it only counts");
}

}  // namespace davit::cli
