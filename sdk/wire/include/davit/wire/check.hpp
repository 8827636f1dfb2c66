#pragma once

#include <optional>
#include <string_view>

#include "davit/schemas/telemetry_generated.h"

namespace davit::wire {

constexpr double max_time_s = 24 * 3600;

/// The `t` of a joined source that cannot know the simulator's clock. The hub fills it in.
constexpr double now_s = -1;

/// What is wrong with a message, in static texts that read as a sentence: "t" "is missing".
struct Fault {
  const char* field;
  const char* problem;
};

/// The first field that is missing or out of range. A type from a newer schema has no faults.
std::optional<Fault> check(const fb::Message& message) noexcept;

/// Why a text cannot serve as an id or a name, or null if it can.
const char* name_problem(std::string_view name) noexcept;

/// The simulator time of a message whose type has one.
std::optional<double> time_of(const fb::Message& message) noexcept;

/// For a message that has a time already.
void set_time(fb::Message& message, double t) noexcept;

}  // namespace davit::wire
