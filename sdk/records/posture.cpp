#include "davit/records/posture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "davit/engagement/model.hpp"
#include "davit/engagement/postures.hpp"
#include "davit/records/records.hpp"
#include "davit/store/clocks.hpp"
#include "davit/store/names.hpp"
#include "davit/store/recordings.hpp"
#include "davit/store/scrub.hpp"
#include "davit/store/trainees.hpp"
#include "davit/telemetry/screen.hpp"
#include "davit/wire/check.hpp"

namespace davit::records {
namespace {

/// An exercise's begin, its messages on `topic` from among its own and `further`, and its end.
wire::Records screened(store::Store& store, const std::string& exercise, const std::string& topic,
                       wire::Words further = {}) {
  wire::Records records = recorded(store, exercise);
  records.insert(records.end(), further.begin(), further.end());
  telemetry::screen(records, {topic});
  return records;
}

/// The frames that fall in the exercise, as messages on the simulator's clock.
wire::Records aligned(store::Store& store, const Attachment& attachment,
                      const engagement::Keypoints& keypoints, double end_s) {
  const std::optional<wire::Instant> began = store::first_reading(store, attachment.exercise);
  const double begin_s = store::clock_at_begin(store, attachment.exercise);
  const store::Snapshot snapshot(store);
  wire::Transcript postures;
  for (const auto& [video_s, posture] : keypoints) {
    const std::chrono::duration<double> since(video_s - attachment.offset_s);
    std::optional<store::Reading> clock = store::Reading{begin_s + since.count(), true};
    if (began) {
      clock = store::clock_at(store, attachment.exercise,
                              *began + std::chrono::round<std::chrono::milliseconds>(since));
    }
    if (clock && clock->is_running && clock->clock_s >= begin_s && clock->clock_s < begin_s + end_s)
      engagement::add_posture(postures, {clock->clock_s, posture}, attachment.camera);
  }
  return postures.take();
}

}  // namespace

void record_consent(pipeline::Pipeline& pipeline, const store::Consent& consent, bool is_new) {
  constexpr std::size_t max_reason_bytes = 10'000;
  store::require_name("the trainee's id", consent.trainee);
  store::require_name("the name of who records it", consent.by);
  if (consent.reason.size() > max_reason_bytes)
    throw Error("the reason is longer than {} bytes", max_reason_bytes);
  store::Store& store = pipeline.store();
  pipeline.catch_up_after([&] {
    store::Write write(store);
    if (consent.is_given) {
      store::accept_trainee(write, consent.trainee, is_new);
    } else if (!store::find_trainee(store, consent.trainee)) {
      throw Unknown("{}", store::not_found(store, store::Named::trainee, consent.trainee));
    }
    store::add_consent(write, consent);
    write.commit();
    store::scrub_if_owed(store);
  });
}

void require_consent(store::Store& store, const std::string& trainee) {
  if (store::has_consented(store, trainee)) return;
  if (!store::find_trainee(store, trainee)) {
    throw Unknown("{}. Record their consent first, with `davit consent give`",
                  store::not_found(store, store::Named::trainee, trainee));
  }
  throw Error(
      "nothing was stored, because the consent of \"{}\" is not recorded; see `davit consent`",
      trainee);
}

void adopt_model(pipeline::Pipeline& pipeline, const system::File& model,
                 const std::string& trainee, const std::string& camera) {
  store::require_name("the camera's name", camera);
  engagement::read_model(model);
  pipeline.catch_up_after([&] {
    store::Write write(pipeline.store());
    require_consent(write.store(), trainee);
    store::save_engagement_model(write, trainee, camera, model.content);
    write.commit();
  });
}

std::pair<std::size_t, std::vector<std::string>> attach_posture(
    pipeline::Pipeline& pipeline, const Attachment& attachment,
    const std::function<engagement::Keypoints()>& read) {
  store::require_name("the camera's name", attachment.camera);
  store::Store& store = pipeline.store();
  const std::string& id = attachment.exercise;
  const auto require_fit = [&] {
    const store::Exercise exercise = store::finished_exercise(store, id);
    if (exercise.trainee.empty())
      throw Error("\"{}\" has no trainee, so nobody has consented; assign one first", id);
    require_consent(store, exercise.trainee);
  };
  require_fit();
  const wire::Records pauses = screened(store, id, "pause");
  const std::vector<const fb::Message*> marks = telemetry::messages_in(pauses);
  const double end_s = *wire::time_of(*marks.back());
  std::vector<std::string> warnings;
  if (marks.size() > 2 && !store::first_reading(store, id)) {
    throw Error(
        "\"{}\" was paused, and was not recorded live, so how long for is unknown and a video "
        "cannot be aligned with it. Import posture messages with the simulator's times instead",
        id);
  }
  if (!store::first_reading(store, id))
    warnings.emplace_back(
        "The exercise was not recorded live, so it is taken to have run in real time");

  const wire::Records postures = aligned(store, attachment, read(), end_s);
  if (postures.empty()) {
    throw Error("no frame falls within \"{}\" if it began {:g} s into the video; mend --offset", id,
                attachment.offset_s);
  }
  pipeline.catch_up_after([&] {
    store::Write write(store);
    require_fit();
    store::delete_postures(write, id, attachment.camera);
    store::add_postures(write, id, postures);
    store::owe(write, store::Stage::adapt, id);
    write.commit();
  });
  return {store::tally(postures).messages, warnings};
}

engagement::Keypoints stored_posture(store::Store& store, const std::string& exercise,
                                     const std::string& camera) {
  const std::vector<std::string> cameras =
      store::cameras_of(store, store::get_exercise(store, exercise).id);
  if (cameras.empty()) throw Error("\"{}\" has no posture", exercise);
  if (std::ranges::count(cameras, camera) == 0) {
    throw Error(R"("{}" has no camera "{}"; give --camera with one of: {})", exercise, camera,
                fmt::join(cameras, ", "));
  }
  return engagement::keypoints_in(telemetry::messages_in(
      screened(store, exercise, "posture", store::load_postures(store, exercise, camera))));
}

}  // namespace davit::records
