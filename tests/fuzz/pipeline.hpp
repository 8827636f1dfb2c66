#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "davit/error.hpp"
#include "davit/store/chunks.hpp"
#include "davit/telemetry/chart.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/telemetry/mistakes.hpp"
#include "davit/telemetry/screen.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace davit::test {

/// Takes verified messages, none of them a begin, through all that reads them before a plugin does.
inline void digest(wire::Words messages) {
  static telemetry::JsonReader reader;
  wire::Records exercise;
  wire::append(exercise, reader.read(R"({"type":"begin","exercise":"e","kind":"k"})"));
  const auto head = static_cast<std::ptrdiff_t>(exercise.size());
  for (const wire::Record record : wire::Each{messages}) {
    telemetry::to_json(record.message());
    if (record.message().body_type() != fb::Body::Begin)
      wire::append(exercise, record.bytes(), record.lost_before());
  }
  const wire::Records body(exercise.begin() + head, exercise.end());
  if (store::unpack(store::pack(body)) != body) std::abort();

  telemetry::screen(exercise,
                    {"entity", "state", "environment", "controls", "contact", "recovered"});
  telemetry::likely_mistakes(exercise);
  const telemetry::Scene scene = telemetry::build_scene(telemetry::messages_in(exercise));
  // A chart's cost grows with the time that it covers, and a long one finds nothing more.
  if (scene.end_s < 100) telemetry::Chart(scene).json();
}

}  // namespace davit::test
