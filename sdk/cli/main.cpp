// The davit program's arguments.

#include <sys/stat.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <map>

#include "commands.hpp"
#include "console.hpp"
#include "davit/system/process.hpp"

namespace davit::cli {
namespace {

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
    add_record_commands();
    add_views();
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
  void add_capture_commands() {
    CLI::App* command = app_.add_subcommand("demo", "Take a simulated class through a real hub");
    command->add_flag("--no-serve")->description("Exit at the end; so far the demo always does");
    command->callback([this] { demo(common_); });

    command = app_.add_subcommand("serve", "Record and score whatever simulators send");
    command->add_option("--listen", hub_.listen, "Where the capture SDK connects")
        ->type_name("EP")
        ->capture_default_str();
    command->add_option("--subscribe", hub_.subscribe, "A simulator's plain PUB socket; repeatable")
        ->type_name("EP");
    const CLI::Option* http =
        command->add_option("--http", "Reserved for the web page")->type_name("HOST:PORT");
    command->callback([this, http] {
      if (*http) tell("This version has no web page, so --http has no effect.");
      serve(common_, hub_);
    });

    command = app_.add_subcommand("replay", "Publish a JSON Lines file through the capture SDK");
    command->add_option("file", replay_.file)->required()->type_name("FILE");
    command->add_option("--to", replay_.to, "The hub")->type_name("EP")->capture_default_str();
    command->add_option("--speed", replay_.speed, "Times real time [as fast as possible]")
        ->check(CLI::Range(1e-3, 1e9).description(""));
    command->add_option("--station", replay_.station, "The station's name")->capture_default_str();
    command->add_option("--timeout", replay_.timeout_s, "Seconds to wait for a silent hub")
        ->check(CLI::Range(0.1, 86400.0).description(""))
        ->capture_default_str();
    command->callback([this] { replay(common_, replay_); });
  }

  CLI::App* add_import(CLI::App* parent, const char* name, const char* description) {
    CLI::App* command = parent->add_subcommand(name, description);
    command->add_option("files", logs_.files)->required()->type_name("FILE");
    return command;
  }

  void add_table_options(CLI::App* command) {
    command->add_option("--encoding", table_.encoding, "The files' encoding")
        ->capture_default_str();
    command
        ->add_option_function<std::string>(
            "--date-order",
            [this](const std::string& order) {
              using enum table::DateOrder;
              table_.date_order = order == "dmy" ? day_first : month_first;
            },
            "How to read a date such as 03/04/2027")
        ->check(CLI::IsMember({"dmy", "mdy"}));
  }

  void add_record_commands() {
    CLI::App* in = app_.add_subcommand("import", "Store and score files")->require_subcommand(1);
    add_import(in, "telemetry", "Recorded exercises, as JSON Lines")->callback([this] {
      import_telemetry(common_, logs_.files);
    });

    CLI::App* command = add_import(in, "outcomes", "Task results, as a table");
    add_table_options(command);
    command->callback([this] { import_outcomes(common_, logs_.files, table_); });

    command = add_import(in, "activities", "Ice-management activity logs, one run a file");
    command->add_option("--scenario", logs_.scenario, "The runs' scenario")->required();
    command->add_option("--runs", logs_.runs, "A table: exercise, trainee, group, started, lttc_s")
        ->type_name("FILE");
    add_table_options(command);
    command->callback([this] { import_activities(common_, logs_, table_); });

    CLI::App* out = app_.add_subcommand("export", "Print stored data")->require_subcommand(1);
    add_view(*out, "telemetry", "An exercise's messages, as JSON Lines", "exercise",
             export_telemetry);

    app_.add_subcommand("rescore", "Compute every score again from what was recorded")
        ->callback([this] { rescore(common_); });
  }

  void add_view(CLI::App& parent, const char* name, const char* description, const char* subject,
                void (*show)(const Common&, const std::string&)) {
    CLI::App* command = parent.add_subcommand(name, description);
    command->add_option(subject, subject_)->required();
    command->callback([this, show] { show(common_, subject_); });
  }

  void add_views() {
    app_.add_subcommand("exercises", "List the exercises, oldest first")->callback([this] {
      show_exercises(common_);
    });
    add_view(app_, "debrief", "Show one exercise", "exercise", show_debrief);
    add_view(app_, "trainee", "Show a trainee's competence over time", "id", show_trainee);
    add_view(app_, "cohort", "Judge each run of a scenario against the others", "scenario",
             show_cohort);
  }

  CLI::App app_{"Davit records maritime training simulators and scores the exercises.", "davit"};
  Common common_;
  hub::Options hub_;
  Replay replay_;
  records::ActivityLogs logs_;
  table::Options table_;
  std::string subject_;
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
