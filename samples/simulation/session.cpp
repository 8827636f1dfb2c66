#include "session.hpp"

#include <stdexcept>
#include <thread>

namespace sample {
namespace {

constexpr std::chrono::milliseconds patience = std::chrono::seconds(20);

/// Faster than real time, a simulator must wait for the hub or lose messages.
davit_options capture_options(double speed) {
  if (speed > 0 && speed <= 1) return {};
  return {.wait_ms = patience.count(), .ring_bytes = 2 << 20, .backlog_bytes = 16 << 20};
}

}  // namespace

std::vector<Option> session_options(const std::string& kind, const std::string& rate_hz,
                                    const std::vector<Option>& own) {
  std::vector<Option> all{
      {"to", "tcp://127.0.0.1:5570", "The hub"},
      {"station", kind + "-sim", "This station's name"},
      {"exercise", "", "The exercise's id; by default made from the clock"},
      {"trainee", "SIM-01", "The trainee's id; empty leaves it to the operator"},
      {"scenario", "sample-" + kind, "The scenario's name"},
      {"started", "", "The start, in RFC 3339; by default now"},
      {"seed", "1", "The same seed and options give the same run"},
      {"speed", "0", "Times real time; 0 is as fast as the hub takes it"},
      {"rate", rate_hz, "States a second"},
      {"send", "all", "Or motion: leave the begin, the tasks and the end to the operator"}};
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

Session::Session(const Options& options, const char* kind, double duration_s)
    : seed_(static_cast<std::uint64_t>(options.number("seed", 0, 1e15))),
      speed_(options.number("speed", 0, 1e6)),
      rate_hz_(options.number("rate", 0.01, 1000)),
      marks_(options.text("send") == "all"),
      capture_(options.text("station"), options.text("to"), capture_options(speed_)) {
  if (!capture_.is_open()) require(DAVIT_FAILED);
  if (options.text("send") == "motion") return;
  if (!marks_) throw std::runtime_error("--send must be all or motion");
  std::string id = options.text("exercise");
  if (id.empty()) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    id = std::string(kind) + '-' + std::to_string(now / std::chrono::milliseconds(1));
  }
  const std::string& started = options.text("started");
  require(capture_.begin(id, options.text("trainee"), options.text("scenario"), kind,
                         started.empty() ? nullptr : started.c_str(), duration_s));
}

void Session::require(davit_status status) {
  if (status != DAVIT_OK) throw std::runtime_error(davit::Capture::last_error());
}

std::optional<double> Session::next_due(double until_s) {
  const double t = static_cast<double>(sent_) / rate_hz_;
  if (t >= until_s - 1e-9) return std::nullopt;
  ++sent_;
  if (speed_ > 0) std::this_thread::sleep_until(start_ + std::chrono::duration<double>(t / speed_));
  return t;
}

void Session::send(double t, const std::string& id, Body body, double stepped_s) {
  body.move(t - stepped_s);
  require(capture_.state(t, id, body.position.real(), body.position.imag(),
                         turn(pi, body.heading) / degree + 180, body.velocity.real(),
                         body.velocity.imag()));
}

void Session::set_task(double t, const std::string& task, const std::string& target) {
  if (marks_) require(capture_.task(t, task, target));
}

void Session::end(double t) {
  if (marks_) require(capture_.end(t));
  require(capture_.close(patience));
}

}  // namespace sample
