// The davit program's arguments.

#include <sys/stat.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "arguments.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "davit/records/stations.hpp"
#include "davit/system/process.hpp"

namespace davit::cli {
namespace {

using pipeline::Pipeline;

/// Holds what is parsed. A command runs as soon as parsing is complete.
class Arguments {
 public:
  Arguments() {
    app_.set_version_flag("--version", "davit " DAVIT_VERSION);
    app_.require_subcommand(0, 1);
    app_.fallthrough();
    app_.footer("Every command takes --data DIR and --json. Start with `davit demo`.");
    app_.add_option("--data", common_.data, "The data folder [$DAVIT_DATA, $XDG_DATA_HOME/davit]")
        ->type_name("DIR");
    app_.add_flag("--json", common_.json, "Print one JSON value instead of text");
    add_capture_commands();
    add_wiring_commands(app_, common_, feed_);
    add_record_commands();
    add_views();
    add_fram_commands(app_, common_);
    add_ice_commands(app_, common_);
    add_engagement_commands(app_, common_);
    add_station_commands();
    add_decisions();
    add_rescore();
    add_user_commands();
    add_model_commands(app_, common_);
    add_network_commands(app_, common_);
    add_export_commands(app_, common_);
    add_upkeep_commands(app_, common_);
    add_manual_commands(app_);
  }

  int run(int count, char** words) {
    try {
      app_.parse(count, words);
      if (!app_.get_subcommands().empty()) return 0;
      std::fputs(app_.help().c_str(), stderr);
    } catch (const CLI::ParseError& error) {
      if (app_.exit(error) == 0) return 0;
    }
    return 2;
  }

 private:
  void add_http(CLI::App* command) {
    command->add_option("--http", hub_.web.address, "Where the web page is served [127.0.0.1:8570]")
        ->type_name("HOST:PORT");
  }

  void add_capture_commands() {
    CLI::App* command = app_.add_subcommand("demo", "Take a simulated class through a real hub");
    const CLI::Option* no_serve =
        command->add_flag("--no-serve")
            ->description("Print a debrief and exit, instead of serving the web page");
    add_http(command);
    command->callback(
        [this, no_serve] { demo(common_, *no_serve ? std::nullopt : std::optional(hub_.web)); });

    command = app_.add_subcommand("serve",
                                  "Record and score what simulators send, and serve the web page");
    command->add_option("--config", hub_.file, "Its settings [davit.toml in the data folder]")
        ->type_name("FILE");
    command
        ->add_option("--listen", hub_.listen,
                     "Where the capture SDK connects; repeatable [tcp://127.0.0.1:5570]")
        ->type_name("EP");
    command->add_option("--subscribe", hub_.subscribe, "A simulator's plain PUB socket; repeatable")
        ->type_name("EP");
    add_http(command);
    CLI::Option* certificate =
        command->add_option("--tls-cert", hub_.web.certificate, "A PEM certificate")
            ->type_name("FILE");
    certificate->needs(command->add_option("--tls-key", hub_.web.key, "Its private key")
                           ->type_name("FILE")
                           ->needs(certificate));
    command->callback([this] { serve(common_, hub_); });
  }

  CLI::App* add_import(CLI::App* parent, const char* name, const char* description) {
    CLI::App* command = parent->add_subcommand(name, description);
    command->add_option("files", logs_.files)->required()->type_name("FILE");
    return command;
  }

  void add_record_commands() {
    CLI::App* in = app_.add_subcommand("import", "Store and score files")->require_subcommand(1);
    add_import(in, "telemetry", "Recorded exercises, as JSON Lines")->callback([this] {
      import_telemetry(common_, logs_.files);
    });

    CLI::App* command = add_import(in, "outcomes", "Task results, as a table");
    add_table_options(*command, table_);
    command->callback([this] { import_outcomes(common_, logs_.files, table_); });

    command = add_import(in, "activities", "FRAM activity logs, one run a file");
    command->add_option("--scenario", logs_.scenario, "The runs' scenario")->required();
    command
        ->add_option("--runs", logs_.runs,
                     "A table: exercise, trainee, group, started, lttc_s, performance")
        ->type_name("FILE");
    add_table_options(*command, table_);
    command->callback([this] { import_activities(common_, logs_, table_); });

    command = add_import(in, "track", "A simulator's own logs as tables, one run a file");
    add_mapping(*command, feed_);
    add_particulars(*command, feed_.particulars, "[the file's name]");
    add_table_options(*command, table_);
    command->callback([this] { import_track(common_, logs_.files, feed_, table_); });

    command = in->add_subcommand("bundle", "Another site's exercises");
    command->add_option("file", file_)->required()->type_name("FILE");
    command->add_option("--prefix", pooling_.prefix,
                        "Put before that site's ids, to keep them apart");
    command->add_flag("--same-trainees", pooling_.same_trainees,
                      "An id means one person at both sites");
    command->callback([this] { import_bundle(common_, file_, pooling_); });

    command = in->add_subcommand("class", "A class list: trainee, name, class");
    command->add_option("file", file_)->required()->type_name("FILE");
    command->add_option("--class", class_.class_name, "The class, for rows that name none");
    add_table_options(*command, table_);
    command->callback([this] { import_class(common_, file_, table_, class_.class_name); });

    CLI::App* scenario =
        app_.add_subcommand("scenario", "What a simulator may not send: tasks, hulls, wind")
            ->require_subcommand(1);
    command = scenario->add_subcommand("add", "Add a scenario's TOML file, or replace it");
    command->add_option("file", file_)->required()->type_name("FILE");
    command->callback([this] { add_scenario(common_, file_); });
    scenario->add_subcommand("list", "List the scenario files")->callback([this] {
      show_scenarios(common_);
    });
  }

  CLI::App* add_view(CLI::App& parent, const char* name, const char* description,
                     const char* subject, void (*show)(const Common&, const std::string&)) {
    CLI::App* command = parent.add_subcommand(name, description);
    command->add_option(subject, subject_)->required();
    return command->callback([this, show] { show(common_, subject_); });
  }

  CLI::App* add_list(const char* name, const char* description, std::string& search,
                     store::Page& page) {
    CLI::App* command = app_.add_subcommand(name, description);
    command->add_option("--search", search, "Only rows that contain this");
    command->add_option("--limit", page.limit, "This many rows at most")->check(within(0, 1 << 30));
    command->add_flag_callback(
        "--all", [&page] { page.limit = 1 << 30; },
        "Every row; as text, a list otherwise stops at 500");
    command->add_option("--offset", page.offset, "Skip this many rows")->check(within(0, 1 << 30));
    return command;
  }

  void add_views() {
    CLI::App* command = add_list("exercises", "List the exercises, oldest first", exercises_.search,
                                 exercises_.page);
    command->add_option("--trainee", exercises_.trainee, "Only this trainee's");
    command->add_option("--scenario", exercises_.scenario, "Only this scenario's");
    command->add_option("--only", text_)
        ->check(CLI::IsMember({"unassigned", "unsigned", "flagged"}));
    command->add_flag("--newest", exercises_.newest_first, "Newest first");
    command->callback([this] {
      exercises_.only = debrief::only_named(text_);
      show_exercises(common_, exercises_);
    });

    command = add_list("class", "List trainees, those who need attention first", class_.search,
                       class_.page);
    command->add_option("class", class_.class_name, "Only this class");
    command->callback([this] { show_class(common_, class_); });

    command = add_list("audit", "List the decisions, oldest first", audit_.search, audit_.page);
    command->add_option("exercise", audit_.exercise, "Only this exercise's");
    command->add_flag("--newest", audit_.newest_first, "Newest first");
    command->callback([this] { show_audit(common_, audit_); });

    command = app_.add_subcommand("debrief", "Show one exercise");
    command->add_option("exercise", subject_)->required();
    const CLI::Option* html =
        command->add_option("--html", file_, "Save it as a page that needs no server")
            ->type_name("FILE");
    command->callback([this, html] {
      *html ? save_debrief(common_, subject_, file_) : show_debrief(common_, subject_);
    });

    add_view(app_, "check", "Show what a feed sent, what looks wrong, and what it lacks",
             "file-or-exercise", show_check);
    add_view(app_, "trainee", "Show a trainee's competence over time", "id", show_trainee);
  }

  void add_new_flag(CLI::App* command) {
    command->add_flag("--new", choice_.is_new, "Accept a trainee who is on no class list");
  }

  void add_station_commands() {
    app_.add_subcommand("status", "Show each station")->callback([this] { show_status(common_); });
    CLI::App* station =
        app_.add_subcommand("station", "Choose who is at a station, and mark a run by hand")
            ->require_subcommand(1);
    const auto add = [&](const char* name, const char* description,
                         const std::function<void(Pipeline&)>& act) {
      CLI::App* command = station->add_subcommand(name, description);
      command->add_option("station", subject_)->required();
      return command->callback([this, act] { at_station(common_, subject_, act); });
    };
    for (CLI::App* command :
         {add("assign", "Choose the trainee and scenario, for a simulator that names none",
              [this](Pipeline& p) { records::assign(p.store(), subject_, choice_); }),
          add("start", "Start a run, for a simulator that sends only motion",
              [this](Pipeline& p) { records::start_run(p.store(), subject_, choice_); })}) {
      command->add_option_function<std::string>(
          "--trainee", [this](const std::string& id) { choice_.trainee = id; }, "Their id");
      command->add_option_function<std::string>(
          "--scenario", [this](const std::string& name) { choice_.scenario = name; }, "Its name");
      add_new_flag(command);
    }
    CLI::App* command = add("task", "Set a task",
                            [this](Pipeline& p) { records::set_task(p.store(), subject_, task_); });
    command->add_option("task", task_.task, "[the scenario's next]");
    command->add_option("target,--target", task_.target, "[the one in the scenario]");
    add("bookmark", "Mark this moment for the debrief", [this](Pipeline& p) {
      records::add_bookmark(p.store(), subject_, text_);
    })->add_option("text", text_);
    add("stop", "End the run, and score it", [this](Pipeline& p) {
      records::stop_run(p, subject_, abort_);
    })->add_flag("--abort", abort_, "It was cut short: an undecided task is not failed");
    add_view(*station, "remove", "Take an idle station off the list", "station", remove_station);
  }

  CLI::App* add_decision(const char* name, const char* description, bool needs_reason,
                         const std::function<pipeline::Decisions(Pipeline&)>& decision) {
    CLI::App* command = app_.add_subcommand(name, description);
    const auto [by, reason] = add_ruling(*command, ruling_);
    by->required();
    reason->required(needs_reason);
    return command->callback([this, decision] { decide(common_, decision); });
  }

  void add_decisions() {
    const auto add = [this](const char* name, const char* description, bool needs_reason,
                            const auto& decision) {
      CLI::App* command = add_decision(name, description, needs_reason, decision);
      command->add_option("exercise", ruling_.exercise)->required();
      return command;
    };
    CLI::App* command =
        add("override", "Overrule a task's verdict, give one by eye, or clear that", true,
            [this](Pipeline& p) { return override_task(p, ruling_, task_.task, text_); });
    command->add_option("task", task_.task)->required();
    command->add_option("verdict", text_)
        ->required()
        ->transform(CLI::IsMember({"pass", "fail", "not_measurable", "clear"}, CLI::ignore_case));

    command = add("reassign", "Give an exercise to another trainee", true,
                  [this](Pipeline& p) { return reassign(p, ruling_, text_, choice_.is_new); });
    command->add_option("trainee", text_)->required();
    add_new_flag(command);

    add("void", "Leave an exercise out of every score", true,
        [this](Pipeline& p) { return make_void(p, ruling_); });
    add("unvoid", "Count a void exercise again", true,
        [this](Pipeline& p) { return unvoid(p, ruling_); });
    add("note", "Add a remark to a debrief", false,
        [this](Pipeline& p) { return add_note(p, ruling_, text_); })
        ->add_option("text,--text", text_)
        ->required();
    add("sign", "Sign a debrief as it is now", false,
        [this](Pipeline& p) { return debrief::sign_off(p, ruling_, ""); });

    command = add_decision("undo", "Take a decision back", false,
                           [this](Pipeline& p) { return undo(p, ruling_, audit_.id); });
    command->add_option("decision", audit_.id, "Its number in `davit audit`")->required();
    command->add_option("--exercise", ruling_.exercise, "Only for this one of its exercises");
  }

  void add_rescore() {
    CLI::App* command =
        app_.add_subcommand("rescore", "Compute every score again; or some, under another rubric");
    CLI::Option* rubric =
        command->add_option("--rubric", file_, "Hold exercises to this rubric")->type_name("FILE");
    for (CLI::Option* option : add_ruling(*command, ruling_)) rubric->needs(option->needs(rubric));
    CLI::Option* named =
        command->add_option("exercises,--exercise", named_, "[all of the rubric's kind]")
            ->needs(rubric);
    command->add_option("--scenario", text_, "Only this scenario's")
        ->needs(rubric)
        ->excludes(named);
    command->callback([this, rubric] {
      if (!*rubric) return rescore(common_);
      decide(common_, [this](Pipeline& p) {
        return change_rubric(p, ruling_, store::read_rule(file_), named_, text_);
      });
    });
  }

  void add_user_commands() {
    CLI::App* user =
        app_.add_subcommand("user", "Accounts for the web page")->require_subcommand(1);
    CLI::App* command = user->add_subcommand(
        "add", "Make an account. The password is asked for, or read from standard input");
    command->add_option("name", account_.name)->required();
    command->add_option("role,--role", account_.role)
        ->required()
        ->check(CLI::IsMember({"operator", "instructor", "trainee"}));
    command->add_option("--trainee", account_.trainee,
                        "Whose results a trainee sees [the account's name]");
    add_new_flag(command);
    command->callback([this] { add_user(common_, account_, choice_.is_new); });
    add_view(*user, "password", "Change an account's password", "name", change_password);
    add_view(*user, "remove", "Remove an account", "name", remove_user);
    user->add_subcommand("list", "List the accounts")->callback([this] { show_users(common_); });
  }

  CLI::App app_{"Davit records maritime training simulators and scores the exercises.", "davit"};
  Common common_;
  HubSettings hub_;
  Feed feed_;
  records::ActivityLogs logs_;
  table::Options table_;
  records::Pooling pooling_;
  store::ExerciseFilter exercises_;
  debrief::ClassFilter class_;
  store::DecisionFilter audit_;
  pipeline::Ruling ruling_;
  records::Choice choice_;
  telemetry::Scenario::Task task_;
  store::Account account_;
  std::vector<std::string> named_;
  std::filesystem::path file_;
  std::string subject_;
  std::string text_;
  bool abort_ = false;
};

}  // namespace
}  // namespace davit::cli

int main(int count, char** words) try {
  // What Davit writes is about people, so it is for its owner alone.
  ::umask(077);
  davit::system::keep_freed_memory();
  const int status = davit::cli::Arguments().run(count, words);
  davit::cli::finish_output();
  return status;
} catch (const std::exception& error) {
  davit::cli::tell_failure(error.what());
  return 1;
}
