#pragma once

#include <cstddef>

namespace davit::telemetry {

/// The most that one exercise may hold: about 20 million states.
constexpr std::size_t max_exercise_bytes = std::size_t{2} << 30;
constexpr std::size_t max_entities = 100'000;

}  // namespace davit::telemetry
