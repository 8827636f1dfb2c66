#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace davit::pipeline {

/// A thread that works off a data folder's jobs beside a hub. What it has not done when it is
/// destroyed stays owed.
class Background {
 public:
  /// `on_trouble` is called on that thread.
  Background(std::filesystem::path data_folder, std::function<void(const std::string&)> on_trouble);

  /// Says that there is work, which it would otherwise notice within a second.
  void wake();

 private:
  void run(const std::stop_token& stop);
  void rest(const std::stop_token& stop, std::chrono::seconds longest);

  std::filesystem::path folder_;
  std::function<void(const std::string&)> on_trouble_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool awake_ = false;
  std::jthread thread_;
};

}  // namespace davit::pipeline
