#pragma once

#include "davit/telemetry/track.hpp"

namespace davit::telemetry {

/// A ship's speed over the ground, from a track with at least two fixes.
class Log {
 public:
  /// Averages over `window_s`, or over longer if it has only rounded positions to go by.
  Log(const Track& track, double window_s);

  double speed_mps(double t) const;

  /// The stretches spent above a limit, up to `end_s`, in tenths of a second.
  std::vector<Span> above(double limit_mps, double end_s) const;

 private:
  const Track& track_;
  double window_s_;
};

}  // namespace davit::telemetry
