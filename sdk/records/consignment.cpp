#include "consignment.hpp"

#include "davit/error.hpp"
#include "davit/store/posture.hpp"
#include "davit/store/recordings.hpp"
#include "davit/store/rules.hpp"

namespace davit::records {
namespace {

std::optional<store::Packed> stored_copy(store::Store& store, const std::string& id) {
  const store::Snapshot snapshot(store);
  const auto recording = store::recording_of(store, id);
  return recording ? std::optional(store::load_recording(store, *recording)) : std::nullopt;
}

}  // namespace

void Consignment::add(const std::string& origin, wire::Words exercise) {
  const std::string id = wire::Record(exercise.data()).message().body_as_Begin()->exercise()->str();
  std::optional<store::Parted> parted = store::part_postures(exercise);
  if (parted) {
    exercise = parted->others;
    postures_[id] = std::move(parted->postures);
  }
  const auto earlier = index_.find(id);
  const std::optional<store::Packed> held =
      earlier != index_.end() ? exercises_[earlier->second] : stored_copy(pipeline_.store(), id);
  if (held) {
    const telemetry::Comparison comparison = telemetry::compare(store::unpack(*held), exercise);
    if (comparison.likeness == telemetry::Likeness::clash) {
      throw Error("{}: {}", origin, store::describe_clash(id, comparison));
    }
    if (comparison.likeness == telemetry::Likeness::repeat) return result_.repeated.push_back(id);
  }
  if (earlier != index_.end()) {
    exercises_[earlier->second] = store::pack(exercise);
    return;
  }
  index_.emplace(id, exercises_.size());
  exercises_.push_back(store::pack(exercise));
  result_.stored.push_back(id);
}

void Consignment::store_postures() {
  for (const auto& [id, postures] : postures_) {
    store::Write write(pipeline_.store());
    if (store::add_postures(write, id, postures)) {
      store::owe(write, store::Stage::adapt, id);
    } else {
      note(
          fmt::format("{}: its posture was not stored, because it has no trainee whose consent is "
                      "recorded; see `davit consent`",
                      id));
    }
    write.commit();
  }
}

Imported Consignment::deliver() {
  roll_.note_respelt(result_.notes);
  roll_.note_strangers(result_.notes);
  store::Store& store = pipeline_.store();
  pipeline_.catch_up_after([&] {
    const store::Rules rules = store::rules_in_force(store);
    std::optional<std::string> rule_set;
    write_each(store, exercises_, [&](store::Write& write, const store::Packed& exercise) {
      if (!rule_set) rule_set = store::save_rules(write, rules);
      store::add_exercise(write, exercise, *rule_set);
    });
    store_postures();
  });
  return std::move(result_);
}

const char* optional_id(const table::Table& table, const table::Row& row,
                        std::optional<table::Column> column) {
  return column && !row.cells[*column].empty() ? table.id(row, *column).c_str() : nullptr;
}

}  // namespace davit::records
