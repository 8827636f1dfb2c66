#pragma once

#include <complex>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// Synthetic exercises whose right answers can be worked out on paper.
namespace davit::test {

/// North and east, in metres.
using Place = std::complex<double>;
using Path = std::function<Place(double t)>;

/// Straight legs at steady speeds between timed places, resting before and after them.
Path through(std::map<double, Place> places);
inline Path at(Place place) { return through({{0, place}}); }

struct Actor {
  std::string id;
  std::string role;
  /// The entity's other JSON members, such as `"length_m":9,"beam_m":3`.
  std::string shape;
  Path path;
  std::optional<double> heading_deg = 0;
  /// Whether it is reported at a time.
  std::function<bool(double t)> seen = [](double) { return true; };
};

struct Script {
  std::string exercise = "run";
  std::string trainee = "T-1";
  std::string scenario = "drill";
  std::string kind = "lifeboat";
  std::string started = "2027-01-04T09:00:00Z";
  std::vector<Actor> actors;
  /// Each is the JSON members after "t", such as `"type":"recovered","id":"a"`.
  std::multimap<double, std::string> events;
  std::optional<double> wind_from_deg = 0;
  double wind_mps = 8;
  double end_s = 80;
  bool aborted = false;

  double rate_hz = 5;
  bool with_velocities = false;
  /// Positions are rounded to this, if it is not 0.
  double rounding_m = 0;
  /// The whole scene is turned about the origin, then moved.
  double turned_deg = 0;
  Place moved;
  /// If set, the origin's latitude and longitude, and positions are sent in degrees.
  std::optional<Place> origin_deg;

  void set_task(double t, const std::string& task, const std::string& target);
  Actor& actor(const std::string& id);
  std::string lines() const;
};

/// A 9 by 3 m boat comes up into the wind at 2.5 m/s, lies at the origin from 30 s to 50 s, and
/// goes on. Its target, "target", is abeam there: 12 m off for LR, 1.5 m for PIW, 0.2 m for FRC.
Script good_stop(const std::string& task);

/// An activity log in the paper's form: a cycle every 30 s, with a change of speed in those for
/// which `acts` holds, and nothing at all in those for which `sleeps` does.
std::string activity_log(int cycles, const std::function<bool(int)>& acts,
                         const std::function<bool(int)>& sleeps = nullptr);

}  // namespace davit::test
