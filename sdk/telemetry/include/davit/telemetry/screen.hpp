#pragma once

#include <string>
#include <vector>

#include "davit/wire/records.hpp"

namespace davit::telemetry {

struct Bookmark {
  double t;
  std::string text;
};

struct Screening {
  /// One for each kind of thing that had to be left out or mended.
  std::vector<std::string> warnings;
  std::vector<Bookmark> bookmarks;
  bool aborted = false;
};

/// Reduces a recorded exercise, in place, to what an adapter may rely on. Afterwards:
///  - time counts from the begin, and what it lacked of a scenario's `scene` is there;
///  - every message is of a known type, is on one of `topics`, and passes `wire::check`;
///  - what a rewind replaced is gone, and so is what a further source sent twice or after the end;
///  - every state is of a declared entity, and each entity's states rise strictly in time;
///  - all states have metres, or all have degrees;
///  - begin is first and end is last. A missing end is made up, as aborted.
/// Throws if it has too many entities.
Screening screen(wire::Records& exercise, const std::vector<std::string>& topics,
                 wire::Words scene = {});

/// The form in which an adapter gets them. They point into `records`.
std::vector<const fb::Message*> messages_in(wire::Words records);

}  // namespace davit::telemetry
