#pragma once

#include "davit/store/recordings.hpp"

namespace davit::store {

/// Compressed chunks that can take the place of some of a recording's raw ones.
struct Compaction {
  struct Swap {
    std::int64_t first_position;
    std::int64_t last_position;
    Chunk chunk;
  };

  RecordingId recording;
  std::vector<Swap> swaps;
  bool leaves_more = false;
};

/// A few megabytes at a time, so that neither memory nor a transaction grows with the recording.
/// Throws if a chunk is damaged.
Compaction plan_compaction(Store& store, RecordingId recording);

/// Owes the job again if there is more.
void compact(Write& write, const Compaction& compaction);

}  // namespace davit::store
