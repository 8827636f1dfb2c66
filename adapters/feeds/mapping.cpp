#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "davit/settings.hpp"
#include "davit/telemetry/scenario.hpp"
#include "davit/wire/check.hpp"
#include "fields.hpp"

namespace davit::feeds {
namespace {

struct Unit {
  /// The ending of the keys that it suits.
  std::string_view suits;
  std::string_view name;
  double scale;
};

constexpr double foot_m = 0.3048;
constexpr std::array<Unit, 27> units{{{"_m", "m", 1},
                                      {"_m", "cm", 0.01},
                                      {"_m", "mm", 0.001},
                                      {"_m", "km", 1000},
                                      {"_m", "ft", foot_m},
                                      {"_m", "nmi", 1852},
                                      {"_mps", "m/s", 1},
                                      {"_mps", "kn", telemetry::knot_mps},
                                      {"_mps", "knots", telemetry::knot_mps},
                                      {"_mps", "km/h", 1 / 3.6},
                                      {"_mps", "cm/s", 0.01},
                                      {"_mps", "ft/s", foot_m},
                                      {"_deg", "deg", 1},
                                      {"_deg", "rad", 180 / std::numbers::pi},
                                      {"_rpm", "rpm", 1},
                                      {"_rpm", "rps", 60},
                                      {"_rpm", "rad/s", 30 / std::numbers::pi},
                                      {"t", "s", 1},
                                      {"t", "ms", 1e-3},
                                      {"t", "us", 1e-6},
                                      {"t", "ns", 1e-9},
                                      {"t", "min", 60},
                                      {"t", "h", 3600},
                                      {"t", "date", 1},
                                      {"", "fraction", 1},
                                      {"", "%", 0.01},
                                      {"", "percent", 0.01}}};

double scale_of(const Settings& field, std::string_view key) {
  std::string_view ending = key == "t" ? key : "";
  for (const Unit& unit : units) {
    if (unit.suits.starts_with('_') && key.ends_with(unit.suits)) ending = unit.suits;
  }
  std::vector<std::string_view> choices;
  for (const Unit& unit : units) {
    if (unit.suits != ending) continue;
    if (unit.name == field.text("unit")) return unit.scale;
    choices.push_back(unit.name);
  }
  field.refuse("unit", fmt::format("of `{}` must be one of {}", key, fmt::join(choices, ", ")));
}

Field field_at(const Settings& table, std::string_view key) {
  if (!table.has(key)) return {};
  if (table.is_text(key)) return {{table.text(key)}};
  const Settings given = table.table(key);
  given.allow_only({"field", "unit", "scale", "offset"});
  Field field{given.is_text("field") ? std::vector{given.text("field")} : given.texts("field")};
  if (given.has("unit")) field.scale = scale_of(given, key);
  if (given.has("scale")) field.scale *= given.number("scale", -1e12, 1e12);
  if (given.has("offset")) field.offset = given.number("offset", -1e12, 1e12);
  return field;
}

/// Reads fields into a mapping, and notes their names there.
struct Reader {
  Mapping& mapping;

  std::string name(const Settings& table, std::string_view key) const {
    return table.has(key) ? mapping.names.emplace_back(table.text(key)) : "";
  }

  Field field(const Settings& table, std::string_view key) const {
    Field field = field_at(table, key);
    std::ranges::copy(field.names, std::back_inserter(mapping.names));
    if (key != "t" || !mapping.t_is_date)
      std::ranges::copy(field.names, std::back_inserter(mapping.number_names));
    return field;
  }

  /// Two that mean nothing apart.
  void pair(const Settings& table, const char* first, Field& a, const char* second,
            Field& b) const {
    if (table.has(first) != table.has(second)) table.refuse(table.has(first) ? second : first, "");
    a = field(table, first);
    b = field(table, second);
  }

  void common_fields(const Settings& given) const {
    given.allow_only({"t", "task", "target", "wind_from_deg", "wind_mps", "wave_height_m",
                      "throttle", "rudder_deg", "bow_thruster", "stern_thruster", "shaft_rpm"});
    Mapping& m = mapping;
    m.t_is_date = given.has("t") && !given.is_text("t") && given.table("t").has("unit") &&
                  given.table("t").text("unit") == "date";
    m.task_field = name(given, "task");
    m.target_field = name(given, "target");
    for (const auto& [key, member] : {std::pair{"t", &m.t},
                                      {"wind_from_deg", &m.wind_from_deg},
                                      {"wind_mps", &m.wind_mps},
                                      {"wave_height_m", &m.wave_height_m},
                                      {"throttle", &m.throttle},
                                      {"rudder_deg", &m.rudder_deg},
                                      {"bow_thruster", &m.bow_thruster},
                                      {"stern_thruster", &m.stern_thruster},
                                      {"shaft_rpm", &m.shaft_rpm}}) {
      *member = field(given, key);
    }
  }

  TrackFields track(const Settings& given) const {
    given.allow_only({"id", "id_field", "each", "role", "north_m", "east_m", "lat_deg", "lon_deg",
                      "heading_deg", "north_mps", "east_mps", "speed_mps", "course_deg", "length_m",
                      "beam_m"});
    TrackFields t;
    t.id_field = name(given, "id_field");
    t.each = name(given, "each");
    if (!t.id_field.empty() && given.has("id"))
      given.refuse("id", "cannot stand beside `id_field`; keep one");
    if (!t.each.empty() && t.id_field.empty()) given.refuse("id_field", "");
    if (t.id_field.empty()) t.id = given.text("id");
    if (const char* problem = wire::name_problem(t.id); problem && t.id_field.empty())
      given.refuse("id", problem);
    if (given.has("role")) t.role = telemetry::role_in(given);
    pair(given, "north_m", t.north_m, "east_m", t.east_m);
    pair(given, "lat_deg", t.lat_deg, "lon_deg", t.lon_deg);
    pair(given, "north_mps", t.north_mps, "east_mps", t.east_mps);
    pair(given, "speed_mps", t.speed_mps, "course_deg", t.course_deg);
    pair(given, "length_m", t.length_m, "beam_m", t.beam_m);
    t.heading_deg = field(given, "heading_deg");
    if (given.has("north_m") == given.has("lat_deg")) {
      given.refuse("north_m", "cannot stand beside `lat_deg`; keep one pair");
    }
    return t;
  }
};

void require_one_frame(const Settings& file, const Mapping& mapping) {
  bool metres = false;
  bool degrees = false;
  for (const TrackFields& track : mapping.tracks)
    (track.north_m.names.empty() ? degrees : metres) = true;
  for (const wire::Record record : wire::Each{mapping.fixed.scene}) {
    if (const auto* state = record.message().body_as_State())
      (state->north_m() ? metres : degrees) = true;
  }
  if (metres && degrees && !mapping.origin) {
    file.refuse("track",
                "and the entities mix metres and degrees. Add an [origin], with the lat_deg and "
                "lon_deg of the point that the metres count from");
  }
}

}  // namespace

MappingFile::MappingFile(const std::filesystem::path& path) {
  const Settings file(path.string(), system::read_file(path, 16));
  file.allow_only({"kind", "scenario", "origin", "fields", "track", "entity", "wind", "task"});
  Mapping mapping;
  if (file.has("kind")) mapping.kind = file.text("kind");
  if (file.has("scenario")) mapping.scenario = file.text("scenario");
  if (file.has("origin")) {
    const Settings origin = file.table("origin");
    origin.allow_only({"lat_deg", "lon_deg"});
    mapping.origin.emplace(origin.number("lat_deg", -90, 90), origin.number("lon_deg", -180, 360));
  }
  const Reader reader{mapping};
  if (file.has("fields")) reader.common_fields(file.table("fields"));
  if (file.has("track") || !file.has("fields")) {
    for (const Settings& track : file.tables("track"))
      mapping.tracks.push_back(reader.track(track));
  }
  mapping.fixed = telemetry::read_scene(file);
  require_one_frame(file, mapping);
  mapping_ = std::make_shared<const Mapping>(std::move(mapping));
}

Particulars MappingFile::completing(Particulars given) const {
  if (given.kind.empty()) given.kind = mapping_->kind;
  if (given.scenario.empty()) given.scenario = mapping_->scenario;
  return given;
}

}  // namespace davit::feeds
