#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "davit/telemetry/track.hpp"
#include "davit/wire/records.hpp"

namespace davit::telemetry {

struct Entity {
  std::string_view id;
  fb::Role role = fb::Role::other;
  Outline shape;
  /// 0 if neither a length nor an outline was given.
  double length_m = 0;
  Track track;
};

/// A screened exercise, arranged for an adapter. It points into the messages, which must outlive
/// it.
struct Scene {
  const fb::Begin* begin = nullptr;
  double end_s = 0;
  bool aborted = false;
  /// In the order of their first declarations. The last declaration of an id counts.
  std::vector<Entity> entities;
  /// In order of arrival. They come at every frame, and so are kept apart from the events.
  std::vector<const fb::Controls*> controls;
  /// All else, in order of time and then of arrival.
  std::vector<const fb::Message*> events;

  /// Null if there is none.
  const Entity* find(std::string_view id) const;

  /// The entities of one role that have a track.
  std::vector<const Entity*> tracked(fb::Role role) const;

  /// When an entity was taken out of the scene; infinite if never.
  double recovered_s(const Entity& entity) const;

  /// The last value of each metric that the simulator measured itself.
  std::map<std::string, double> reported_metrics() const;

  template <class Table>
  std::vector<const Table*> all() const {
    std::vector<const Table*> found;
    for (const fb::Message* event : events) {
      if (event->body_type() != fb::BodyTraits<Table>::enum_value) continue;
      found.push_back(static_cast<const Table*>(event->body()));
    }
    return found;
  }
};

Scene build_scene(std::span<const fb::Message* const> messages);

}  // namespace davit::telemetry
