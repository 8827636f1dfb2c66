#pragma once

#include <chrono>
#include <davit/capture.hpp>
#include <optional>
#include <string>
#include <vector>

#include "motion.hpp"
#include "options.hpp"

namespace sample {

/// The options of any simulator, followed by its own.
std::vector<Option> session_options(const std::string& kind, const std::string& rate_hz,
                                    const std::vector<Option>& own);

/// One exercise as the hub sees it. Throws if anything cannot be delivered.
class Session {
 public:
  Session(const Options& options, const char* kind, double duration_s = davit::Capture::none);

  std::uint64_t seed() const { return seed_; }
  davit::Capture& capture() { return capture_; }
  static void require(davit_status status);

  /// The next time before `until_s` at which states are due, after sleeping until then if the run
  /// is paced. The rate of sending is thus apart from the physics, and cannot change the motion.
  std::optional<double> next_due(double until_s);

  /// Sends where `body`, last stepped at `stepped_s`, is at `t`.
  void send(double t, const std::string& id, Body body, double stepped_s);

  void set_task(double t, const std::string& task, const std::string& target);

  /// Returns when the hub has it all.
  void end(double t);

 private:
  std::uint64_t seed_;
  double speed_;
  double rate_hz_;
  /// Whether it sends the begin, the tasks and the end.
  bool marks_;
  davit::Capture capture_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  long sent_ = 0;
};

}  // namespace sample
