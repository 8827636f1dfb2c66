#include "davit/records/ice.hpp"

#include "davit/error.hpp"
#include "davit/store/clocks.hpp"
#include "davit/store/queries.hpp"
#include "davit/store/recordings.hpp"
#include "davit/wire/transcript.hpp"

namespace davit::records {

void require_ice_exercise(store::Store& store, const std::string& exercise) {
  const store::Exercise found = store::finished_exercise(store, exercise);
  if (found.kind != "ice")
    throw Error(R"("{}" is of the kind "{}", which has no launch zone)", exercise, found.kind);
}

void attach_cover(pipeline::Pipeline& pipeline, const std::string& exercise,
                  std::span<const Cover> readings) {
  store::Store& store = pipeline.store();
  require_ice_exercise(store, exercise);
  const double begin_s = store::clock_at_begin(store, exercise);
  wire::Transcript source;
  source.add(fb::CreateJoinDirect(source.builder(), exercise.c_str()));
  for (const auto& [t, tenths] : readings)
    source.add(fb::CreateIceCover(source.builder(), begin_s + t, tenths));
  pipeline.catch_up_after([&] {
    store::Write write(store);
    const store::RecordingId recording = store::open_joined(write, "", exercise);
    store::append_records(write, recording, source.records());
    store::suspend_recording(write, recording);
    store::owe(write, store::Stage::adapt, exercise);
    write.commit();
  });
}

}  // namespace davit::records
