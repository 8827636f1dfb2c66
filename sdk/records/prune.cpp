#include <utility>

#include "davit/records/upkeep.hpp"
#include "davit/store/posture.hpp"
#include "davit/store/retention.hpp"
#include "davit/store/scrub.hpp"
#include "editing.hpp"

namespace davit::records {
namespace {

struct Thinning {
  store::RecordingId recording;
  store::Packed kept;
  std::int64_t dropped = 0;
};

/// What is dropped is marked as a gap, so that the whole exercise can be imported again in its
/// place.
Thinning thinning_of(store::Store& store, store::RecordingId recording) {
  const store::Snapshot snapshot(store);
  const wire::Records records = store::unpack(store::load_own(store, recording));
  Thinning thinning{recording, {}};
  wire::Records kept;
  std::uint32_t gap = 0;
  for (const wire::Record record : wire::Each{records}) {
    gap += record.lost_before();
    if (is_motion(record)) {
      ++gap;
      ++thinning.dropped;
    } else {
      wire::append(kept, record.bytes(), std::exchange(gap, 0));
    }
  }
  thinning.kept = store::pack(kept);
  return thinning;
}

}  // namespace

Pruned prune(pipeline::Pipeline& pipeline, wire::Instant before, bool really,
             const Reporter& report) {
  constexpr auto max_time = std::chrono::milliseconds(100);
  store::Store& store = pipeline.store();
  pipeline.catch_up();
  Pruned pruned{0, 0, store::count_strays(store, before)};
  const std::vector<store::RecordingId> recordings = store::recordings_to_thin(store, before);
  for (auto next = recordings.begin(); next != recordings.end();) {
    // In a turn of the pipeline's, so that nothing is compacting these chunks meanwhile.
    pipeline.catch_up_after([&] {
      std::vector<Thinning> batch;
      for (const auto stop = std::chrono::steady_clock::now() + max_time;
           next != recordings.end() && std::chrono::steady_clock::now() < stop;) {
        const std::int64_t dropped = batch.emplace_back(thinning_of(store, *next++)).dropped;
        pruned.exercises += dropped > 0 ? 1 : 0;
        pruned.messages += dropped;
      }
      if (!really) return;
      store::Write write(store);
      for (const auto& [recording, kept, dropped] : batch)
        store::thin(write, recording, kept, dropped);
      write.commit();
    });
    report("Dropping old motion", next - recordings.begin(), std::ssize(recordings));
  }
  if (really && pruned.strays > 0) {
    store::Write write(store);
    store::delete_strays(write, before);
    write.commit();
  }
  return pruned;
}

void shrink(store::Store& store) {
  store::Write write(store);
  store::owe_scrub(write);
  write.commit();
  store::scrub_if_owed(store);
}

}  // namespace davit::records
