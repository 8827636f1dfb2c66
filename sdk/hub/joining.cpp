// The part of the intake that files what further sources send under another sender's exercise.

#include "davit/store/jobs.hpp"
#include "davit/store/queries.hpp"
#include "davit/wire/check.hpp"
#include "davit/wire/transcript.hpp"
#include "intake.hpp"

namespace davit::hub {
namespace {

using namespace std::chrono_literals;

/// Whether something was published so lately that the simulator's clock still speaks for it.
bool is_fresh(wire::Instant published) { return wire::now() - published < 1s; }

/// The simulator's clock, if it is recording this exercise at this station now.
std::optional<double> clock_of(store::Store& store, const std::string& station,
                               const std::string& exercise) {
  const auto leader = store::recording_source(store, station);
  const bool is_its = leader && store::exercise_of(store, *leader->recording) == exercise;
  return is_its ? std::optional(leader->clock_s) : std::nullopt;
}

}  // namespace

bool Intake::is_early(const store::Source& source, wire::Words records, wire::Instant published) {
  const auto* join =
      records.empty() ? nullptr : wire::Record(records.data()).message().body_as_Join();
  if (join != nullptr ? !wire::text(join->exercise()).empty() : source.joins != "") return false;
  const bool is_placed =
      !store::exercise_at(write_.store(), source.station, published, is_fresh(published)).empty();
  if (is_placed || is_fresh(published)) {
    memory_.waiting.erase(source.id);
    // The simulator's begin may be one batch behind.
    return !is_placed && wire::now() - published < 200ms;
  }
  // After an outage, the simulator has its own backlog to deliver first.
  return wire::now() <
         memory_.waiting.try_emplace(source.id, wire::now()).first->second + options_.sdk_silence;
}

void Intake::follow_exercise(store::Source& source, const Lookout& lookout) {
  store::Store& store = write_.store();
  const std::string exercise =
      !source.joins->empty()
          ? *source.joins
          : store::exercise_at(store, source.station, published_, is_fresh(published_));
  if (source.recording && store::joined_exercise(store, *source.recording) == exercise) return;
  if (source.recording) close(source);
  if (exercise.empty()) return;

  source.recording = store::open_joined(write_, source.station, exercise);
  source.lead = store::Lead::another_sender;
  wire::Transcript marks;
  append(source, marks.add(fb::CreateJoinDirect(marks.builder(), exercise.c_str())).words());
  // A source that stays from one exercise to the next declares its entities only once.
  if (source.joins->empty()) append(source, lookout.standing(wire::now_s));
}

void Intake::append_joined(store::Source& source, wire::Words records) {
  store::Store& store = write_.store();
  const std::string exercise = store::joined_exercise(store, *source.recording);
  wire::Records stamped(records.begin(), records.end());
  if (const auto clock_s =
          is_fresh(published_) ? clock_of(store, source.station, exercise) : std::nullopt) {
    for (const wire::Record record : wire::Each{stamped}) {
      if (wire::time_of(record.message()) == wire::now_s)
        wire::set_time(wire::edit(stamped, record), *clock_s);
    }
  }
  store_records(source, stamped);
  if (const auto found = store::find_exercise(store, exercise);
      found && found->state != "recording") {
    store::owe(write_, store::Stage::adapt, exercise);
    happenings_.work_owed = true;
  }
}

}  // namespace davit::hub
