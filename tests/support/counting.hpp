#pragma once

#include "davit/capture.hpp"
#include "testing.hpp"

/// Exercises whose states are numbered, so that a loss or a repeat shows.
namespace davit::test {

constexpr davit_options patient{.wait_ms = ample.count()};

inline std::string socket_in(const Centre& centre) {
  return "ipc://" + (centre.scratch.path() / "hub").string();
}

inline void begin(Capture& capture, const std::string& exercise) {
  ASSERT_EQ(capture.begin(exercise, "T-" + exercise, "drill", "lifeboat", "2027-01-04T09:00:00Z"),
            DAVIT_OK);
  ASSERT_EQ(capture.entity("boat", DAVIT_OWN_SHIP, 9, 3), DAVIT_OK);
}

/// Each state's northing is its number.
inline void send_states(Capture& capture, int from, int to, const std::string& id = "boat") {
  for (int i = from; i < to; ++i) ASSERT_EQ(capture.state(i / 100.0, id, i, 0), DAVIT_OK);
}

/// How many of an entity's stored states count up from 0 without a break, or -1 if any does not.
inline int states_in_order(const std::string& lines, const std::string& id = "boat") {
  const std::string marker = R"("id":")" + id + R"(","north_m":)";
  int count = 0;
  for (std::size_t at = 0; (at = lines.find(marker, at)) != std::string::npos; ++count) {
    at += marker.size();
    if (std::strtod(&lines[at], nullptr) != count) return -1;
  }
  return count;
}

}  // namespace davit::test
