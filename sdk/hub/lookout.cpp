#include "lookout.hpp"

#include <algorithm>
#include <utility>

#include "davit/wire/check.hpp"

namespace davit::hub {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_things = 4096;
constexpr double trail_step_s = 4;
constexpr std::size_t trail_states = 60;
/// Something that used to move, and has not been heard of for this long, has left the scene.
constexpr double gone_s = 30;

void keep(wire::Records& copy, wire::Record record) {
  copy.assign(record.words().begin(), record.words().end());
}

double time_of(const wire::Records& copy) {
  return *wire::time_of(wire::Record(copy.data()).message());
}

bool is_at_rest(const wire::Records& copy) {
  const fb::State* state =
      copy.empty() ? nullptr : wire::Record(copy.data()).message().body_as_State();
  return state != nullptr && state->north_mps().value_or(0) == 0 &&
         state->east_mps().value_or(0) == 0;
}

/// Adds a kept message, if there is one, and moves it to the time `t` if that is given.
void add(wire::Records& records, const wire::Records& copy, std::optional<double> t = {}) {
  if (copy.empty()) return;
  const wire::Record added = wire::append(records, wire::Record(copy.data()).bytes());
  if (t) wire::set_time(wire::edit(records, added), *t);
}

}  // namespace

Lookout::Thing* Lookout::thing(std::string_view id) {
  if (const auto found = things_.find(id); found != things_.end()) return &found->second;
  if (things_.size() >= max_things || wire::name_problem(id) != nullptr) return nullptr;
  constexpr std::size_t max_undeclared_trails = 16;
  Thing& added = things_[std::string(id)];
  added.leaves_trail = things_.size() <= max_undeclared_trails;
  return &added;
}

void Lookout::follow(Thing& thing, wire::Record state, double t) {
  clock_s_ = t;
  thing.has_moved = !thing.state.empty();
  keep(thing.state, state);
  if (!thing.leaves_trail) return;
  while (!thing.trail.empty() && time_of(thing.trail.back()) > t) thing.trail.pop_back();
  if (!thing.trail.empty() && t < time_of(thing.trail.back()) + trail_step_s) return;
  thing.trail.push_back(thing.state);
  if (thing.trail.size() > trail_states) thing.trail.pop_front();
}

void Lookout::see(wire::Record record) {
  const fb::Message& message = record.message();
  if (const auto* state = message.body_as_State()) {
    Thing* seen = thing(wire::text(state->id()));
    if (seen != nullptr && state->t()) follow(*seen, record, *state->t());
  } else if (const auto* entity = message.body_as_Entity()) {
    Thing* seen = thing(wire::text(entity->id()));
    if (seen == nullptr || wire::check(message)) return;
    keep(seen->entity, record);
    seen->leaves_trail = entity->role() == fb::Role::own_ship;
  } else if (const auto* weather = message.body_as_Environment(); weather && weather->t()) {
    if (weather->wind_from_deg()) keep(weather_[0], record);
    if (weather->wind_mps()) keep(weather_[1], record);
    if (weather->wave_height_m()) keep(weather_[2], record);
  }
}

void Lookout::clear() { *this = {}; }

wire::Records Lookout::standing(double t) const {
  wire::Records records;
  for (const auto& [id, thing] : things_) add(records, thing.entity);
  std::vector<wire::Records> weather;
  for (const wire::Records& report : weather_) {
    if (!report.empty() && std::ranges::count(weather, report) == 0) weather.push_back(report);
  }
  std::ranges::sort(weather, {}, time_of);
  for (const wire::Records& report : weather) add(records, report, t);
  for (const auto& [id, thing] : things_) {
    if (!thing.has_moved && is_at_rest(thing.state)) add(records, thing.state, t);
  }
  return records;
}

wire::Records Lookout::picture() const {
  wire::Records records;
  for (const wire::Records& report : weather_) add(records, report);
  for (const auto& [id, thing] : things_) {
    add(records, thing.entity);
    if (thing.has_moved && time_of(thing.state) < clock_s_ - gone_s) continue;
    for (const wire::Records& state : thing.trail) {
      if (state != thing.state) add(records, state);
    }
    add(records, thing.state);
  }
  return records;
}

Lookout& Lookouts::hear(store::Store& store, const store::Source& source, std::int64_t messages,
                        wire::Instant published) {
  constexpr std::size_t max_watches = 8;
  Post& post = posts_[source.station];
  auto& watches = post.watches;
  if (!watches.contains(source.id)) {
    if (watches.size() >= max_watches) {
      watches.erase(std::ranges::min_element(watches, {}, [&](const auto& entry) {
        return std::pair(entry.first == post.shown, entry.second.published);
      }));
    }
    const store::Sighting before = store::last_sighting(store, source.station);
    if (!post.heard) post.heard = before.heard;
    // After the hub's restart, a simulator that was already sending will not declare itself again.
    Lookout& lookout = watches[source.id].lookout;
    if (source.recording && !source.joins) {
      for (const wire::Record record : wire::Each{before.picture}) lookout.see(record);
    }
  }
  Watch& watch = watches[source.id];
  if (messages > 0) {
    watch.published = published;
    post.heard = wire::now();
    if (!source.joins && (post.shown.empty() || published >= watches[post.shown].published))
      post.shown = source.id;
  }
  post.messages += messages;
  post.has_news = has_news_ = true;
  return watch.lookout;
}

bool Lookouts::are_due() const { return has_news_ && Clock::now() >= saved_ + 1s; }

void Lookouts::save(store::Write& write) {
  const auto save_post = [&](const std::string& station, const Post& post) {
    store::save_sighting(write, station,
                         {post.heard, post.rate_hz,
                          post.shown.empty() ? store::last_sighting(write.store(), station).picture
                                             : post.watches.at(post.shown).lookout.picture()});
  };
  for (const std::string& station : std::exchange(hurried_, {}))
    save_post(station, posts_.at(station));
  if (!are_due()) return;

  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> counted_for = std::min<Clock::duration>(now - saved_, 2s);
  for (auto& [station, post] : posts_) {
    post.rate_hz = static_cast<double>(std::exchange(post.messages, 0)) / counted_for.count();
    if (std::exchange(post.has_news, false)) save_post(station, post);
  }
  has_news_ = false;
  saved_ = now;
}

}  // namespace davit::hub
