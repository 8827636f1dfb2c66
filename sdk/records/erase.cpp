#include <algorithm>
#include <map>
#include <set>

#include "davit/pipeline/decisions.hpp"
#include "davit/records/upkeep.hpp"
#include "davit/store/erasure.hpp"
#include "davit/store/names.hpp"
#include "davit/store/posture.hpp"
#include "davit/store/scrub.hpp"
#include "davit/store/stations.hpp"
#include "editing.hpp"

namespace davit::records {
namespace {

using store::Store;
using Case = store::Callings::Case;

class Eraser {
 public:
  Eraser(Store& store, const store::Trainee& trainee)
      : store_(store), trainee_(trainee.id), callings_({trainee}, others_than(store, trainee)) {}

  /// The slow part, which keeps nobody waiting: finds the recordings that name them.
  void search(Erased& result) {
    for (const store::RecordingId recording : store::all_recordings(store_)) {
      try {
        const wire::Records records = store::unpack(store::load_own(store_, recording));
        for (const wire::Record record : wire::Each{records}) {
          if (is_motion(record) || !may_name(callings_, record)) continue;
          suspects_.insert(recording);
          break;
        }
      } catch (const Error&) {
        ++result.unreadable;
      }
    }
  }

  std::vector<store::CohortId> erase(store::Write& write, Erased& result) {
    for (const std::string& id : store::former_exercises(store_, trainee_)) {
      suspects_.insert(store::recording_of(store_, id).value());
      rename(write, id, result);
    }
    std::vector<store::CohortId> cohorts = store::delete_trainee(write, trainee_, callings_);
    for (const store::RecordingId recording : suspects_) redact_recording(write, recording);
    store::redact_texts(write, callings_);
    result.redacted_signed = store::redact_signed(write, [&](const std::string& text) {
      if (!callings_.may_be_in(text) && text.find(line_of(trainee_)) == std::string::npos)
        return text;
      Json debrief = Json::parse(text);
      const Json before = debrief;
      if (debrief["trainee"] == trainee_) {
        debrief["trainee"] = store::erased;
        for (Json& value : debrief["competence"]) value = nullptr;
      }
      redact_all(debrief);
      return debrief == before ? text : line_of(debrief);
    });
    store::owe_scrub(write);
    return cohorts;
  }

  const store::Callings& callings() const { return callings_; }

 private:
  static std::vector<store::Trainee> others_than(Store& store, const store::Trainee& trainee) {
    std::vector<store::Trainee> others = store::all_trainees(store);
    std::erase(others, trainee);
    return others;
  }

  void rename(store::Write& write, const std::string& id, Erased& result) {
    store::Callings in_ids = callings_;
    in_ids.add(trainee_);
    const std::string stem = in_ids.replaced(id, "erased");
    if (stem == id) return;
    std::string free = stem;
    for (int copy = 2; store::recording_of(store_, free); ++copy)
      free = fmt::format("{}_{}", stem, copy);
    store::rename_exercise(write, id, free);
    result.renamed.push_back(renamed_[id] = free);
  }

  void redact_all(Json& json) const {
    Json exercise = json.value("exercise", Json());
    redact(json, callings_, store::erased, Case::any);
    if (!exercise.is_string()) return;
    // An id that merely looks like theirs is another's, and must go on matching its rows.
    const auto found = renamed_.find(exercise);
    json["exercise"] = found != renamed_.end() ? Json(found->second) : std::move(exercise);
  }

  void redact_recording(store::Write& write, store::RecordingId recording) const {
    const wire::Records records = store::unpack(store::load_own(store_, recording));
    const wire::Records redacted = edit_messages(
        records,
        [&](wire::Record record) {
          return record.message().body_type() == fb::Body::Begin || may_name(callings_, record);
        },
        [&](Json& message) {
          const Json trainee = message.value("trainee", Json());
          redact_all(message);
          if (trainee.is_string()) message["trainee"] = trainee;
          if (trainee != trainee_) return;
          message.erase("trainee");
          message.erase("background");
        });
    if (redacted == records) return;
    store::replace_own(write, recording, store::pack(redacted));
    const std::string exercise =
        store::exercise_of(store_, recording) + store::joined_exercise(store_, recording);
    if (const auto found = store::find_exercise(store_, exercise);
        found && found->state != "recording")
      store::owe(write, store::Stage::adapt, exercise);
  }

  Store& store_;
  std::string trainee_;
  store::Callings callings_;
  std::set<store::RecordingId> suspects_;
  std::map<std::string, std::string> renamed_;
};

}  // namespace

Erased erase(pipeline::Pipeline& pipeline, const std::string& trainee, bool really,
             const std::string& by, const std::string& reason) {
  Store& store = pipeline.store();
  const std::optional<store::Trainee> found = store::find_trainee(store, trainee);
  if (!found) {
    // An erasure that was cut short may still have the wiping to do.
    store::scrub_if_owed(store);
    throw Unknown("{}", store::not_found(store, store::Named::trainee, trainee));
  }
  Erased result;
  const auto take_stock = [&] {
    const std::vector<store::Exercise> exercises =
        store::list_exercises(store, {.trainee = trainee});
    // With no hub, nothing more can arrive for a run that was left open.
    if (store::hub_is_running(store)) {
      for (const store::Exercise& e : exercises) store::finished_exercise(store, e.id);
    }
    result.exercises = exercises.size();
    result.beyond_reach = store::copies_holding(store, trainee);
  };
  take_stock();
  if (!really) return result;

  Eraser eraser(store, *found);
  pipeline.catch_up_after([&] {
    eraser.search(result);
    std::vector<store::CohortId> cohorts;
    const pipeline::Ruling ruling{"", eraser.callings().replaced(by, store::erased),
                                  eraser.callings().replaced(reason, store::erased, Case::any)};
    pipeline::decide(pipeline, ruling, [&](store::Write& write) -> pipeline::Decisions {
      take_stock();
      cohorts = eraser.erase(write, result);
      return {{0, "", "erase", "", std::to_string(result.exercises)}};
    });
    for (const store::CohortId cohort : cohorts) pipeline.refresh(cohort);
    store::scrub_if_owed(store);
  });
  return result;
}

}  // namespace davit::records
