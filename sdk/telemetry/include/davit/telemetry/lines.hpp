#pragma once

#include <filesystem>
#include <functional>

#include "davit/wire/records.hpp"

namespace davit::telemetry {

/// The most that one exercise may hold: about 17 million states.
constexpr std::size_t max_exercise_bytes = std::size_t{2} << 30;

/// Reads a JSON Lines file of one or more exercises, and hands over each, with its begin first.
/// Throws at the first bad line, naming the file, the line and the cause.
void read_exercises(const std::filesystem::path& path,
                    const std::function<void(wire::Records exercise)>& take);

}  // namespace davit::telemetry
