#include "davit/telemetry/screen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "davit/error.hpp"
#include "davit/telemetry/compare.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/telemetry/limits.hpp"
#include "davit/telemetry/scenario.hpp"
#include "davit/wire/check.hpp"
#include "davit/wire/instant.hpp"
#include "davit/wire/transcript.hpp"

namespace davit::telemetry {
namespace {

struct Entry {
  wire::Record record;
  /// For a message with no time of its own, that of the one before it.
  double t;
  std::size_t number;
  fb::Body type;
  bool kept = true;
};

/// Counts the occurrences of each complaint, so that a flood makes one warning.
class Complaints {
 public:
  void add(const std::string& complaint, const Entry& at, std::size_t count = 1) {
    constexpr std::size_t max_kinds = 50;
    const bool has_room = tallies_.size() < max_kinds || tallies_.contains(complaint);
    const std::string key = has_room ? complaint : "Further faults of other kinds were found";
    tallies_.try_emplace(key, Tally{0, at.number, at.t}).first->second.count += count;
  }

  void drop(const std::string& complaint, Entry& entry) {
    add(complaint, entry);
    entry.kept = false;
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> texts;
    texts.reserve(tallies_.size());
    for (const auto& [complaint, tally] : tallies_) {
      texts.push_back(fmt::format("{}: {} message{}, first at message {} (t = {:g} s)", complaint,
                                  tally.count, tally.count == 1 ? "" : "s", tally.number, tally.t));
    }
    return texts;
  }

 private:
  struct Tally {
    std::size_t count;
    std::size_t number;
    double t;
  };
  std::map<std::string, Tally> tallies_;
};

/// Drops what is unknown or invalid, and notes losses.
std::vector<Entry> sift(wire::Words exercise, Complaints& complaints) {
  std::vector<Entry> entries;
  entries.reserve(exercise.size() / 12);
  double t = 0;
  for (const wire::Record record : wire::Each{exercise}) {
    const fb::Message& message = record.message();
    const fb::Body type = message.body_type();
    // A begin was checked on arrival, and one made from an imported log may lack a start.
    const auto fault = type == fb::Body::Begin ? std::nullopt : wire::check(message);
    if (!fault) t = wire::time_of(message).value_or(t);
    Entry& entry = entries.emplace_back(record, t, entries.size() + 1, type);

    if (record.lost_before() > 0) complaints.add("Lost on the way", entry, record.lost_before());
    entry.kept = type != fb::Body::NONE && type <= fb::Body::MAX;
    if (!entry.kept || message.unknown() != nullptr) {
      for (const std::string& part : unknown_parts(message)) {
        complaints.add(fmt::format("The unknown {} was not scored", part), entry);
      }
    }
    if (fault) {
      complaints.drop(fmt::format("Left out, because in a {} message {} {}", type_name(type),
                                  fault->field, fault->problem),
                      entry);
    }
  }
  return entries;
}

void count_from_begin(wire::Records& exercise) {
  const double clock_s =
      wire::Record(exercise.data()).message().body_as_Begin()->clock_s().value_or(0);
  if (clock_s == 0) return;
  for (const wire::Record record : wire::Each{exercise}) {
    const std::optional<double> t = wire::time_of(record.message());
    // To the microsecond, so that 1000.3 less 1000 is 0.3.
    if (t && *t != wire::now_s)
      wire::set_time(wire::edit(exercise, record), std::round((*t - clock_s) * 1e6) / 1e6);
  }
}

/// `announced` are the simulator's rewinds, in order of time, for a further source that follows
/// its clock back without saying so.
void apply_rewinds(std::span<Entry> entries, std::span<const double> announced = {}) {
  constexpr double jitter_s = 0.5;
  double horizon = wire::max_time_s;
  double later_s = horizon;
  for (Entry& entry : std::views::reverse(entries)) {
    if (!entry.kept || entry.type == fb::Body::Entity) continue;
    if (entry.type == fb::Body::Rewind) horizon = std::min(horizon, entry.t);
    if (entry.t > later_s + jitter_s) {
      const auto after = std::ranges::upper_bound(announced, later_s + jitter_s);
      if (after != announced.begin()) horizon = std::min(horizon, *(after - 1));
    }
    later_s = entry.t;
    entry.kept = entry.t <= horizon;
  }
}

wire::Words words_of(std::span<const Entry> entries) {
  const wire::Words last = entries.back().record.words();
  return {entries.front().record.words().data(), last.data() + last.size()};
}

/// `joined` starts with a join, and has one before each further source's messages. Of two copies of
/// a source, the fuller counts.
void screen_joined(std::span<Entry> joined, std::span<const Entry> own) {
  if (joined.empty()) return;
  std::vector<double> rewinds;
  for (const Entry& entry : own) {
    if (entry.type == fb::Body::Rewind) rewinds.push_back(entry.t);
  }
  std::ranges::sort(rewinds);
  constexpr std::size_t max_compared = 64;
  const auto leave_out = [](std::span<Entry> source) {
    for (Entry& entry : source) entry.kept = false;
  };
  std::vector<std::span<Entry>> earlier;
  for (auto first = joined.begin(); first != joined.end();) {
    const auto last = std::ranges::find(first + 1, joined.end(), fb::Body::Join, &Entry::type);
    const std::span source(std::exchange(first, last), last);
    const auto holds_it = [&](auto held) { return repeats(words_of(held), words_of(source)); };
    if (std::ranges::any_of(earlier, holds_it)) {
      leave_out(source);
      continue;
    }
    for (const std::span<Entry> held : earlier) {
      if (repeats(words_of(source), words_of(held))) leave_out(held);
    }
    if (earlier.size() < max_compared) earlier.push_back(source);
    for (Entry& entry : source) {
      if (entry.type == fb::Body::Join || entry.type == fb::Body::End) entry.kept = false;
    }
    apply_rewinds(source, rewinds);
  }
}

/// Keeps the longest run of states that rises in time, preferring later arrivals. One stray
/// sample then costs one sample, and an unannounced rewind acts like an announced one.
void keep_rising(const std::vector<Entry*>& states, const std::vector<double>& rewinds,
                 std::string_view id, Complaints& complaints) {
  const auto falls = [](const Entry* a, const Entry* b) { return a->t >= b->t; };
  if (std::ranges::adjacent_find(states, falls) == states.end()) return;

  std::vector<double> tails;
  std::vector<std::size_t> rank(states.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    rank[i] = std::ranges::lower_bound(tails, states[i]->t) - tails.begin();
    if (rank[i] == tails.size()) tails.emplace_back();
    tails[rank[i]] = states[i]->t;
  }
  std::size_t wanted = tails.size();
  for (std::size_t i = states.size(); i-- > 0;) {
    states[i]->kept = rank[i] + 1 == wanted;
    if (states[i]->kept) --wanted;
  }
  const std::string complaint =
      fmt::format("Left out, because time ran backwards or stood still for \"{}\"", id);
  for (const Entry* state : states) {
    // After a rewind it is natural to send that instant again.
    if (!state->kept && !std::ranges::binary_search(rewinds, state->t)) {
      complaints.add(complaint, *state);
    }
  }
}

void screen_states(std::vector<Entry>& entries, Complaints& complaints) {
  std::unordered_map<std::string_view, std::vector<Entry*>> tracks;
  std::vector<double> rewinds;
  std::size_t in_metres = 0;
  std::size_t in_degrees = 0;
  for (const Entry& entry : entries) {
    if (!entry.kept) continue;
    if (entry.type == fb::Body::Rewind) rewinds.push_back(entry.t);
    if (const auto* entity = entry.record.message().body_as_Entity()) {
      tracks.try_emplace(wire::text(entity->id()));
    } else if (const auto* state = entry.record.message().body_as_State()) {
      in_metres += state->north_m() ? 1 : 0;
      in_degrees += state->lat_deg() ? 1 : 0;
    }
  }
  if (tracks.size() > max_entities)
    throw Error("it has more than the limit of {} entities", max_entities);
  for (Entry& entry : entries) {
    if (!entry.kept || entry.type != fb::Body::State) continue;
    const fb::State& state = *entry.record.message().body_as_State();
    const std::string_view id = wire::text(state.id());
    if (const auto track = tracks.find(id); track == tracks.end()) {
      complaints.drop(fmt::format("Left out, because no entity \"{}\" was declared", id), entry);
    } else if (!(in_metres >= in_degrees ? state.north_m() : state.lat_deg())) {
      complaints.drop("Left out, because positions in metres and in degrees are mixed", entry);
    } else {
      track->second.push_back(&entry);
    }
  }
  std::ranges::sort(rewinds);
  for (const auto& [id, states] : tracks) keep_rising(states, rewinds, id, complaints);
}

void note_disorder(std::span<const Entry> entries, Complaints& complaints) {
  std::array<double, static_cast<std::size_t>(fb::Body::MAX) + 1> latest{};
  for (const Entry& entry : entries) {
    if (!entry.kept || entry.type <= fb::Body::State || entry.type == fb::Body::Rewind) continue;
    double& previous = latest[static_cast<std::size_t>(entry.type)];
    if (entry.t < previous) {
      complaints.add(fmt::format("Put in order, because time ran backwards among {} messages",
                                 type_name(entry.type)),
                     entry);
    }
    previous = entry.t;
  }
}

struct Ending {
  double t;
  bool aborted;
};

Ending find_ending(std::span<const Entry> entries, std::vector<std::string>& warnings) {
  const fb::End* end = nullptr;
  double last_t = 0;
  for (const Entry& entry : entries) {
    if (!entry.kept) continue;
    if (entry.type == fb::Body::End) {
      end = entry.record.message().body_as_End();
    } else if (entry.type > fb::Body::Entity) {
      last_t = entry.t;
    }
  }
  if (end == nullptr) {
    warnings.push_back(fmt::format(
        "No end message arrived, so the exercise was closed as aborted at t = {:g} s", last_t));
    return {last_t, true};
  }
  if (*end->t() < last_t - 1) {
    warnings.push_back(
        fmt::format("Time ran backwards at the end message (t = {:g} s), so the "
                    "exercise was taken to end at t = {:g} s",
                    *end->t(), last_t));
  }
  return {std::max(*end->t(), last_t), end->aborted().value_or(false)};
}

std::vector<Bookmark> find_bookmarks(std::span<const Entry> entries) {
  std::vector<Bookmark> found;
  for (const Entry& entry : entries) {
    if (!entry.kept || entry.type != fb::Body::Bookmark) continue;
    found.push_back(
        {entry.t, std::string(wire::text(entry.record.message().body_as_Bookmark()->text()))});
  }
  std::ranges::stable_sort(found, {}, &Bookmark::t);
  return found;
}

}  // namespace

Screening screen(wire::Records& exercise, const std::vector<std::string>& topics,
                 wire::Words scene) {
  count_from_begin(exercise);
  const std::size_t recorded_words = exercise.size();
  supply(exercise, scene);

  Complaints complaints;
  std::vector<Entry> entries = sift(exercise, complaints);
  const auto supplied = std::ranges::partition_point(entries, [&](const Entry& entry) {
    return entry.record.words().data() < exercise.data() + recorded_words;
  });
  const auto joined = std::ranges::find(entries.begin(), supplied, fb::Body::Join, &Entry::type);
  const std::span own(entries.begin(), joined);
  apply_rewinds(own);
  screen_joined({joined, supplied}, own);
  screen_states(entries, complaints);
  note_disorder(own, complaints);

  Screening found{complaints.warnings(), {}};
  const Ending ending = find_ending(own, found.warnings);
  // Only the exercise's own source says how long it lasted.
  for (Entry& entry : std::span(joined, entries.end())) {
    if (entry.type != fb::Body::Entity && entry.t > ending.t) entry.kept = false;
  }
  found.bookmarks = find_bookmarks(entries);
  found.aborted = ending.aborted;
  const fb::Begin& begin = *entries.at(0).record.message().body_as_Begin();
  if (const auto started = wire::parse_instant(wire::text(begin.started()));
      started && started->assumed_utc) {
    found.warnings.emplace_back(
        "The start time has no offset such as Z or +01:00, and was read as UTC");
  }

  std::array<bool, static_cast<std::size_t>(fb::Body::MAX) + 1> wanted{};
  for (const fb::Body type : fb::EnumValuesBody()) {
    wanted[static_cast<std::size_t>(type)] =
        type == fb::Body::Begin ||
        (type != fb::Body::End && std::ranges::find(topics, type_name(type)) != topics.end());
  }
  std::size_t size = 0;
  for (const Entry& entry : entries) {
    if (!entry.kept || !wanted[static_cast<std::size_t>(entry.type)]) continue;
    const wire::Words words = entry.record.words();
    if (words.data() != &exercise[size]) {
      std::memmove(&exercise[size], words.data(), words.size_bytes());
    }
    size += words.size();
  }
  exercise.resize(size);

  wire::Transcript end;
  wire::append(exercise, end.add(fb::CreateEnd(end.builder(), ending.t, ending.aborted)).bytes());
  return found;
}

std::vector<const fb::Message*> messages_in(wire::Words records) {
  std::vector<const fb::Message*> messages;
  for (const wire::Record record : wire::Each{records}) messages.push_back(&record.message());
  return messages;
}

}  // namespace davit::telemetry
