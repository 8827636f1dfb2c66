// `davit ice`: the launch zone, from pictures.

#include <fmt/format.h>

#include "arguments.hpp"
#include "davit/error.hpp"
#include "davit/records/ice.hpp"
#include "folder.hpp"
#include "text.hpp"
#include "vision.hpp"

namespace davit::cli {
namespace {

struct Survey {
  std::vector<std::string> sources;
  std::vector<std::string> zone;
  std::string ice;
  std::string water;
  bool is_oblique = false;
  double every_s = 0;
  double offset_s = 0;
  std::string exercise;
};

std::vector<records::Cover> read_cover(const Survey& s) {
  std::vector<std::string> words{"ice", fmt::format("--zone={}", fmt::join(s.zone, " ")),
                                 "--ice=" + s.ice, "--water=" + s.water,
                                 fmt::format("--every={}", s.every_s)};
  if (s.is_oblique) words.emplace_back("--oblique");
  words.emplace_back("--");
  words.insert(words.end(), s.sources.begin(), s.sources.end());
  std::vector<records::Cover> readings;
  std::size_t hidden = 0;
  run_vision(words, [&](const nlohmann::json& line) {
    const double t = line["t"].get<double>() - s.offset_s;
    hidden += line["tenths"].is_null() ? 1 : 0;
    if (t >= 0 && !line["tenths"].is_null()) readings.push_back({t, line["tenths"]});
    return true;
  });
  if (hidden > 0)
    tell(fmt::format("Left out {} in which most of the zone is neither ice nor water.",
                     counted(hidden, "picture")));
  if (readings.empty())
    throw Error("no picture gave a reading; check --zone, --ice, --water and --offset");
  return readings;
}

void survey(const Common& common, const Survey& s) {
  std::optional<Folder> folder;
  if (!s.exercise.empty()) records::require_ice_exercise(folder.emplace(common).store, s.exercise);
  const std::vector<records::Cover> readings = read_cover(s);
  Json messages = Json::array();
  for (const auto& [t, tenths] : readings)
    messages.push_back({{"type", "ice_cover"}, {"t", t}, {"tenths", tenths}});
  if (folder) {
    records::attach_cover(folder->pipeline, s.exercise, readings);
    require_no_failures(folder->pipeline);
  }
  if (common.json) return print(debrief::dump(messages) + '\n');
  if (folder)
    return print(fmt::format("Added {} to {}, and scored it again.\n",
                             counted(readings.size(), "reading"), s.exercise));
  for (const Json& message : messages) print(debrief::dump(message) + '\n');
}

}  // namespace

void add_ice_commands(CLI::App& app, const Common& common) {
  const auto s = std::make_shared<Survey>();
  CLI::App* command =
      app.add_subcommand("ice", "Measure the ice in the launch zone from pictures or a video");
  command->add_option("files", s->sources, "Pictures, or one video")->required()->type_name("FILE");
  command->add_option("--zone", s->zone, "Its corners, in pixels from the upper left")
      ->required()
      ->type_name("X,Y");
  command->add_option("--ice", s->ice, "R,G,B or #RRGGBB; or X,Y in the first picture")
      ->required()
      ->type_name("COLOUR");
  command->add_option("--water", s->water, "Likewise")->required()->type_name("COLOUR");
  command->add_flag("--oblique", s->is_oblique, "The zone is a rectangle, seen at a slant");
  command->add_option("--every", s->every_s, "Seconds between pictures")
      ->check(within(0.001, 86400.0));
  command
      ->add_option("--offset", s->offset_s,
                   "Seconds into the pictures at which the exercise begins")
      ->check(within(-86400.0, 86400.0));
  command->add_option("--exercise", s->exercise,
                      "Add the readings to it [print them as telemetry]");
  command->callback([s, &common] { survey(common, *s); });
}

}  // namespace davit::cli
