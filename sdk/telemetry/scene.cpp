#include "davit/telemetry/scene.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "davit/wire/check.hpp"

namespace davit::telemetry {
namespace {

Entity describe(const fb::Entity& given) {
  Entity entity{wire::text(given.id()), *given.role(), {}, given.length_m().value_or(0), {}};
  const double beam_m = given.beam_m().value_or(0);
  if (given.outline() != nullptr && given.outline()->size() > 0) {
    for (const fb::Vertex* v : *given.outline()) {
      entity.shape.emplace_back(v->forward_m(), v->starboard_m());
    }
    const auto [stern, bow] =
        std::ranges::minmax(entity.shape, {}, [](Point p) { return p.real(); });
    if (entity.length_m == 0) entity.length_m = bow.real() - stern.real();
  } else if (entity.length_m > 0 && beam_m > 0) {
    const bool has_bow = entity.role == fb::Role::own_ship ||
                         entity.role == fb::Role::rescue_craft || entity.role == fb::Role::vessel;
    entity.shape = (has_bow ? hull : rectangle)(entity.length_m, beam_m);
  } else {
    entity.shape = {Point()};
  }
  return entity;
}

}  // namespace

const Entity* Scene::find(std::string_view id) const {
  const auto found = std::ranges::find(entities, id, &Entity::id);
  return found == entities.end() ? nullptr : &*found;
}

std::vector<const Entity*> Scene::tracked(fb::Role role) const {
  std::vector<const Entity*> found;
  for (const Entity& entity : entities) {
    if (entity.role == role && !entity.track.empty()) found.push_back(&entity);
  }
  return found;
}

double Scene::recovered_s(const Entity& entity) const {
  for (const fb::Recovered* recovered : all<fb::Recovered>()) {
    if (wire::text(recovered->id()) == entity.id) return *recovered->t();
  }
  return std::numeric_limits<double>::infinity();
}

std::map<std::string, double> Scene::reported_metrics() const {
  std::map<std::string, double> metrics;
  for (const fb::Metric* metric : all<fb::Metric>()) {
    metrics[metric->name()->c_str()] = *metric->value();
  }
  return metrics;
}

Scene build_scene(std::span<const fb::Message* const> messages) {
  Scene scene;
  std::unordered_map<std::string_view, std::size_t> index;
  bool all_in_metres = true;
  for (const fb::Message* message : messages) {
    if (const auto* state = message->body_as_State()) {
      all_in_metres = all_in_metres && state->north_m();
    } else if (const auto* controls = message->body_as_Controls()) {
      scene.controls.push_back(controls);
    } else if (const auto* entity = message->body_as_Entity()) {
      const auto [at, is_new] = index.try_emplace(wire::text(entity->id()), index.size());
      if (is_new) scene.entities.emplace_back();
      scene.entities[at->second] = describe(*entity);
    } else if (const auto* begin = message->body_as_Begin()) {
      scene.begin = begin;
    } else if (const auto* end = message->body_as_End()) {
      scene.end_s = *end->t();
      scene.aborted = end->aborted().value_or(false);
    } else {
      scene.events.push_back(message);
    }
  }
  std::ranges::stable_sort(scene.events, {}, [](const auto* m) { return *wire::time_of(*m); });

  std::optional<LocalFrame> frame;
  for (const fb::Message* message : messages) {
    const fb::State* state = message->body_as_State();
    if (state == nullptr) continue;
    if (!all_in_metres && !frame) frame.emplace(*state->lat_deg(), *state->lon_deg());
    const Point position = frame ? (*frame)(*state->lat_deg(), *state->lon_deg())
                                 : Point(*state->north_m(), *state->east_m());
    std::optional<Point> velocity;
    if (state->north_mps()) velocity = Point(*state->north_mps(), *state->east_mps());
    Track& track = scene.entities[index.at(wire::text(state->id()))].track;
    track.add(*state->t(), {position, state->heading_deg()}, velocity);
    if (const auto step_m = state->resolution_m()) track.admit_resolution(*step_m);
  }
  return scene;
}

}  // namespace davit::telemetry
