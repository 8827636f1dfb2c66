#include "davit/telemetry/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "davit/telemetry/json.hpp"
#include "davit/telemetry/scenario.hpp"

namespace davit::telemetry {
namespace {

/// The operator may have named the trainee and the scenario in one copy only.
std::string begin_completed_by(const fb::Message& begin, const fb::Begin& other) {
  const wire::Records named = with_names(begin, std::string(wire::text(other.trainee())),
                                         std::string(wire::text(other.scenario())));
  return to_json(wire::Record(named.data()).message());
}

bool say_the_same(wire::Record a, wire::Record b) {
  if (std::ranges::equal(a.bytes(), b.bytes())) return true;
  const fb::Message& first = a.message();
  const fb::Message& second = b.message();
  if (first.body_type() != second.body_type()) return false;
  if (first.body_type() != fb::Body::Begin) return to_json(first) == to_json(second);
  return begin_completed_by(first, *second.body_as_Begin()) ==
         begin_completed_by(second, *first.body_as_Begin());
}

/// Whether `part` is `whole` less some messages that `part` admits to having missed.
bool is_part_of(wire::Words part, wire::Words whole) {
  wire::Record next = wire::Each{whole}.begin();
  const wire::Record stop = wire::Each{whole}.end();
  bool ended = false;
  for (const wire::Record record : wire::Each{part}) {
    for (std::uint32_t spare = record.lost_before(); next != stop; ++next, --spare) {
      if (say_the_same(record, next)) break;
      if (spare == 0) return false;
    }
    if (next == stop) return false;
    ++next;
    ended = record.message().body_type() == fb::Body::End;
  }
  return next == stop || !ended;
}

std::string first_difference(wire::Words held, wire::Words newcomer) {
  wire::Record ours = wire::Each{held}.begin();
  std::size_t number = 1;
  for (const wire::Record theirs : wire::Each{newcomer}) {
    if (ours == wire::Each{held}.end()) break;
    if (!say_the_same(ours, theirs)) {
      return fmt::format("message {} was {:.240} and is now {:.240}", number,
                         to_json(ours.message()), to_json(theirs.message()));
    }
    ++ours;
    ++number;
  }
  return fmt::format("they differ from message {} on", number);
}

}  // namespace

wire::Words joined_part(wire::Words records) {
  for (const wire::Record record : wire::Each{records}) {
    if (record.message().body_type() == fb::Body::Join)
      return records.subspan(record.words().data() - records.data());
  }
  return records.last(0);
}

Comparison compare(wire::Words held, wire::Words newcomer) {
  const wire::Words held_rest = joined_part(held);
  const wire::Words new_rest = joined_part(newcomer);
  const wire::Words held_own = held.first(held.size() - held_rest.size());
  const wire::Words new_own = newcomer.first(newcomer.size() - new_rest.size());
  if (is_part_of(new_own, held_own) && is_part_of(new_rest, held_rest))
    return {Likeness::repeat, {}};
  if (is_part_of(held_own, new_own)) return {Likeness::fuller, {}};
  return {Likeness::clash, first_difference(held, newcomer)};
}

bool repeats(wire::Words held, wire::Words newcomer) { return is_part_of(newcomer, held); }

}  // namespace davit::telemetry
