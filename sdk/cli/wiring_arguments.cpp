#include <cstdlib>

#include "arguments.hpp"

namespace davit::cli {
namespace {

/// A station that nobody names is the key's, or else `usual`.
void add_sending(CLI::App& command, Sending& sending, const std::string& usual) {
  add_hub(command, sending);
  command.add_option("--station", sending.station, "The station's name [" + usual + ']');
  command.add_option("--speed", sending.speed, "Times real time, for a file [as fast as possible]")
      ->check(within(1e-3, 1e9));
  command.parse_complete_callback([&sending, usual] {
    const char* set = std::getenv("DAVIT_KEY");
    if (sending.station.empty() && sending.key.empty() && (set == nullptr || *set == '\0'))
      sending.station = usual;
  });
}

CLI::App* add_feed(CLI::App& parent, const char* name, const char* description, Feed& feed) {
  CLI::App* command = parent.add_subcommand(name, description);
  feeds::Origin& origin = feed.origin;
  CLI::Option* device = command
                            ->add_option("source,--file,--serial", origin.device,
                                         "A file, a serial device, or - for a pipe")
                            ->type_name("PATH");
  CLI::Option* udp = command->add_option("--udp", origin.udp, "Listen for datagrams")
                         ->type_name("[HOST:]PORT")
                         ->excludes(device);
  command->add_option("--allow-from", origin.allow_from, "A sender beyond this machine; repeatable")
      ->type_name("ADDRESS")
      ->allow_extra_args(false)
      ->needs(udp);
  command->add_option("--tcp", origin.tcp, "Connect to a server")
      ->type_name("HOST:PORT")
      ->excludes(device, udp);
  command->add_option("--baud", origin.baud, "Of a serial device")->capture_default_str();
  add_sending(*command, feed.sending, name);
  add_particulars(*command, feed.particulars,
                  "Make one exercise of it all [the operator starts and stops runs]");
  command->add_flag("--join", feed.joins, "Add to what another sender records at this station")
      ->excludes("--exercise");
  for (const char* option : {"--trainee", "--scenario", "--kind", "--started"})
    command->get_option(option)->needs("--exercise");
  return command;
}

void add_keys(CLI::App& app, const Common& common, Feed& feed) {
  CLI::App* keys =
      app.add_subcommand("keys", "Let in stations on other machines")->require_subcommand(1);
  std::string& station = feed.sending.station;
  CLI::App* command = keys->add_subcommand("add", "Make a station's key file, and allow it");
  command->add_option("station", station)->required();
  command->add_option("-o,--output", feed.sending.key, "[STATION.key]")->type_name("FILE");
  command->callback([&] { add_key(common, station, feed.sending.key); });
  command = keys->add_subcommand("remove", "Shut a station out");
  command->add_option("station", station)->required();
  command->callback([&] { remove_keys(common, station); });
  keys->add_subcommand("list", "List the stations that have keys")->callback([&] {
    show_keys(common);
  });
}

}  // namespace

void add_hub(CLI::App& command, Sending& sending) {
  command.add_option("--to", sending.to, "The hub")->type_name("EP")->capture_default_str();
  command
      .add_option("--key", sending.key, "From `davit keys add`, for a hub elsewhere [$DAVIT_KEY]")
      ->type_name("FILE");
  command.add_option("--timeout", sending.timeout_s, "Seconds to wait for the hub")
      ->check(within(0.1, 86400.0))
      ->capture_default_str();
}

void add_mapping(CLI::App& command, Feed& feed) {
  command.add_option("--map,--mapping", feed.mapping, "Where each field is, and in what unit")
      ->type_name("FILE")
      ->required();
}

void add_particulars(CLI::App& command, feeds::Particulars& particulars,
                     const char* about_exercise) {
  command.add_option("--exercise", particulars.exercise, about_exercise)->type_name("ID");
  command.add_option("--trainee", particulars.trainee)->type_name("ID");
  command.add_option("--scenario", particulars.scenario)->type_name("NAME");
  command.add_option("--kind", particulars.kind, "lifeboat, ice, or a plugin's own");
  command.add_option("--started", particulars.started, "Such as 2027-01-04T09:00:00Z")
      ->type_name("TIME");
}

void add_wiring_commands(CLI::App& app, const Common& common, Feed& feed) {
  CLI::App* command =
      app.add_subcommand("replay", "Publish a JSON Lines file through the capture SDK");
  command->add_option("file", feed.origin.device)->required()->type_name("FILE");
  add_sending(*command, feed.sending, "replay");
  command->callback([&] { replay(common, feed.origin.device, feed.sending); });

  CLI::App* feeds =
      app.add_subcommand("feed", "Record a simulator that does not link the SDK, or a camera")
          ->require_subcommand(1);
  add_feed(*feeds, "nmea", "NMEA 0183; by default on UDP port 10110", feed)->callback([&] {
    feed_nmea(common, feed);
  });
  command = add_feed(*feeds, "json", "A simulator's own JSON", feed);
  add_mapping(*command, feed);
  command->callback([&] { feed_json(common, feed); });

  command = app.add_subcommand("nmea", "NMEA 0183 logs")
                ->require_subcommand(1)
                ->add_subcommand("decode", "Print a log as JSON Lines telemetry");
  command->add_option("file", feed.origin.device)->required()->type_name("FILE");
  add_particulars(*command, feed.particulars, "[the file's name]");
  command->callback([&] { decode_nmea(common, feed.origin.device, feed.particulars); });

  command = app.add_subcommand("deliver", "Send what dead simulators left in this user's spool");
  add_hub(*command, feed.sending);
  command->callback([&] { deliver(common, feed.sending); });
  add_keys(app, common, feed);
}

}  // namespace davit::cli
