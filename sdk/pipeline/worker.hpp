#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/rules.hpp"
#include "davit/store/scores.hpp"
#include "davit/system/channel.hpp"
#include "davit/system/process.hpp"

namespace davit::pipeline {

struct Request {
  fb::worker::Call call;
  store::Rules files;
  wire::Words messages;
  std::span<const store::Run> runs;
  std::string report;
  std::string options = "{}";
};

/// A plugin's output, or why there is none.
class Answer {
 public:
  explicit Answer(std::vector<std::uint64_t> response);
  explicit Answer(std::string failure) : failure_(std::move(failure)) {}

  /// Null after a failure.
  const fb::worker::Response* response() const;
  const std::string& failure() const { return failure_; }
  /// The plugin itself said no, as opposed to crashing or hanging.
  bool declined() const { return !failure_.empty() && !words_.empty(); }

 private:
  std::vector<std::uint64_t> words_;
  std::string failure_;
};

/// The davit-worker process, started when first needed and again after it dies.
class Worker {
 public:
  explicit Worker(std::chrono::milliseconds deadline) : deadline_(deadline) {}

  /// A crash or a hang is an answer. Throws only if the worker cannot be started.
  Answer call(const std::string& library, const Request& request);

 private:
  void start();

  std::chrono::milliseconds deadline_;
  std::optional<system::Process> process_;
  std::optional<system::Channel> channel_;
};

}  // namespace davit::pipeline
