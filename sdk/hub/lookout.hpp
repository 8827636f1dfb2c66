#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "davit/store/stations.hpp"

namespace davit::hub {

/// Keeps the present scene of one station: for the console, and for a run that the operator starts
/// long after the simulator declared its entities.
class Lookout {
 public:
  void see(wire::Record record);

  /// Forgets the scene, as when a new exercise or another simulator begins.
  void clear();

  /// What still holds at `t` and will not be sent again, as if sent at `t`: the entities, the
  /// weather, and the position of whatever was placed only once, at rest.
  wire::Records standing(double t) const;

  wire::Records picture() const;

 private:
  struct Thing {
    wire::Records entity;
    wire::Records state;
    bool has_moved = false;
    /// Only own ship leaves one, and whatever might be own ship.
    bool leaves_trail = true;
    std::deque<wire::Records> trail;
  };

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  /// Null if there is no room for another.
  Thing* thing(std::string_view id);
  void follow(Thing& thing, wire::Record state, double t);

  std::unordered_map<std::string, Thing, Hash, std::equal_to<>> things_;
  /// The latest message with each of the wind's direction, its speed, and the wave height.
  std::array<wire::Records, 3> weather_;
  double clock_s_ = 0;
};

/// Every station's lookout, and how lively the station is. It outlives transactions.
class Lookouts {
 public:
  /// Notes that a source has sent this many messages, and returns its own lookout. The console
  /// shows the source that published last, not one that is catching up or has only joined.
  Lookout& hear(store::Store& store, const store::Source& source, std::int64_t messages,
                wire::Instant published);

  /// Whether there is something new, and a second has passed since the last save.
  bool are_due() const;

  /// Has a station saved with this transaction, so that a new run never looks silent.
  void hurry(const std::string& station) { hurried_.insert(station); }

  /// Saves what is due or hurried.
  void save(store::Write& write);

 private:
  using Clock = std::chrono::steady_clock;

  struct Watch {
    Lookout lookout;
    wire::Instant published;
  };

  struct Post {
    /// By source.
    std::map<std::string, Watch> watches;
    std::string shown;
    std::optional<wire::Instant> heard;
    std::int64_t messages = 0;
    double rate_hz = 0;
    bool has_news = false;
  };

  std::map<std::string, Post> posts_;
  std::set<std::string> hurried_;
  bool has_news_ = false;
  Clock::time_point saved_;
};

}  // namespace davit::hub
