#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "davit/capture.h"

namespace davit {

/// The capture SDK for C++. Each method is the function of the same name in capture.h, which
/// gives its contract. Nothing throws; `Capture::last_error()` explains a status.
class Capture {
 public:
  static constexpr double none = DAVIT_NONE;

  /// Accepts a literal or a std::string, and copies neither.
  struct Text {
    Text(const char* literal) : chars(literal) {}
    Text(const std::string& text) : chars(text.c_str()) {}
    const char* chars;
  };

  explicit Capture(Text station, Text endpoint = nullptr, davit_options options = {}) {
    options.size = sizeof options;
    davit_open(endpoint.chars, station.chars, &options, &handle_);
  }
  Capture(Capture&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Capture& operator=(Capture&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  /// Gives the hub five seconds. Call `close` yourself to learn whether that was enough.
  ~Capture() {
    if (is_open()) close(std::chrono::seconds(5));
  }

  bool is_open() const { return handle_ != nullptr; }
  static const char* last_error() { return davit_last_error(); }

  davit_status flush(std::chrono::milliseconds timeout) {
    return davit_flush(handle_, static_cast<std::uint32_t>(timeout.count()));
  }
  davit_status close(std::chrono::milliseconds timeout) {
    return davit_close(std::exchange(handle_, nullptr),
                       static_cast<std::uint32_t>(timeout.count()));
  }

  davit_status begin(Text exercise, Text trainee, Text scenario, Text kind, Text started = nullptr,
                     double duration_s = none) {
    return davit_begin(handle_, exercise.chars, trainee.chars, scenario.chars, kind.chars,
                       started.chars, duration_s);
  }
  davit_status join(Text exercise = nullptr) { return davit_join(handle_, exercise.chars); }
  davit_status entity(Text id, davit_role role, double length_m = none, double beam_m = none) {
    return davit_entity(handle_, id.chars, role, length_m, beam_m, nullptr, 0);
  }
  davit_status entity(Text id, davit_role role, std::span<const davit_vertex> outline) {
    return davit_entity(handle_, id.chars, role, none, none, outline.data(), outline.size());
  }
  davit_status state(double t, Text id, double north_m, double east_m, double heading_deg = none,
                     double north_mps = none, double east_mps = none) {
    return davit_state(handle_, t, id.chars, north_m, east_m, heading_deg, north_mps, east_mps);
  }
  davit_status state_lat_lon(double t, Text id, double lat_deg, double lon_deg,
                             double heading_deg = none, double north_mps = none,
                             double east_mps = none) {
    return davit_state_lat_lon(handle_, t, id.chars, lat_deg, lon_deg, heading_deg, north_mps,
                               east_mps);
  }
  davit_status environment(double t, double wind_from_deg, double wind_mps,
                           double wave_height_m = none) {
    return davit_environment(handle_, t, wind_from_deg, wind_mps, wave_height_m);
  }
  davit_status task(double t, Text task, Text target) {
    return davit_task(handle_, t, task.chars, target.chars);
  }
  davit_status outcome(double t, Text task, bool passed) {
    return davit_outcome(handle_, t, task.chars, passed ? 1 : 0);
  }
  davit_status activity(double t, Text from, Text to, char aspect, Text output = nullptr) {
    return davit_activity(handle_, t, from.chars, to.chars, aspect, output.chars);
  }
  davit_status controls(double t, double throttle, double rudder_deg, double bow_thruster = none,
                        double stern_thruster = none) {
    return davit_controls(handle_, t, throttle, rudder_deg, bow_thruster, stern_thruster);
  }
  davit_status contact(double t, Text id, double closing_mps = none) {
    return davit_contact(handle_, t, id.chars, closing_mps);
  }
  davit_status recovered(double t, Text id) { return davit_recovered(handle_, t, id.chars); }
  davit_status pause(double t, bool paused) { return davit_pause(handle_, t, paused ? 1 : 0); }
  davit_status rewind(double t) { return davit_rewind(handle_, t); }
  davit_status bookmark(double t, Text text) { return davit_bookmark(handle_, t, text.chars); }
  davit_status metric(double t, Text name, double value) {
    return davit_metric(handle_, t, name.chars, value);
  }
  davit_status custom(double t, Text topic, Text data) {
    return davit_custom(handle_, t, topic.chars, data.chars);
  }
  davit_status end(double t, bool aborted = false) {
    return davit_end(handle_, t, aborted ? 1 : 0);
  }
  davit_status publish(std::span<const std::uint8_t> message) {
    return davit_publish(handle_, message.data(), message.size());
  }

 private:
  davit_capture* handle_ = nullptr;
};

}  // namespace davit
