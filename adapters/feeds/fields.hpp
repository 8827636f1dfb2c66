#pragma once

#include <optional>
#include <string>
#include <vector>

#include "davit/feeds/mapping.hpp"
#include "davit/telemetry/geometry.hpp"
#include "davit/telemetry/scenario.hpp"

/// A mapping file, once read.
namespace davit::feeds {

/// A number in Davit's unit: the mean of these fields, times `scale`, plus `offset`.
struct Field {
  /// Empty if it is not mapped.
  std::vector<std::string> names;
  double scale = 1;
  double offset = 0;
};

/// Where one entity's state is, or each of several entities'.
struct TrackFields {
  /// One of these two is set.
  std::string id;
  std::string id_field;
  /// A list in the record, with an item for each entity.
  std::string each;
  fb::Role role = fb::Role::other;
  Field north_m, east_m, lat_deg, lon_deg, heading_deg;
  Field north_mps, east_mps, speed_mps, course_deg;
  Field length_m, beam_m;
};

struct Mapping {
  std::string kind;
  std::string scenario;

  Field t;
  bool t_is_date = false;
  std::string task_field;
  std::string target_field;
  Field wind_from_deg, wind_mps, wave_height_m;
  Field throttle, rudder_deg, bow_thruster, stern_thruster, shaft_rpm;
  std::vector<TrackFields> tracks;

  /// If set, every position in degrees becomes metres from here.
  std::optional<telemetry::LocalFrame> origin;
  /// What the file gives as a scenario's would: only the scene and the tasks.
  telemetry::Scenario fixed;

  /// Every field that it names, and those of them that hold numbers.
  std::vector<std::string> names;
  std::vector<std::string> number_names;
};

}  // namespace davit::feeds
