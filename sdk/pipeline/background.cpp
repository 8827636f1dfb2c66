#include "davit/pipeline/background.hpp"

#include <utility>

#include "davit/pipeline/pipeline.hpp"

namespace davit::pipeline {

using namespace std::chrono_literals;

Background::Background(std::filesystem::path data_folder,
                       std::function<void(const std::string&)> on_trouble)
    : folder_(std::move(data_folder)),
      on_trouble_(std::move(on_trouble)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Background::wake() {
  const std::lock_guard lock(mutex_);
  awake_ = true;
  woken_.notify_one();
}

void Background::rest(const std::stop_token& stop, std::chrono::seconds longest) {
  std::unique_lock lock(mutex_);
  woken_.wait_for(lock, stop, longest, [&] { return std::exchange(awake_, false); });
}

void Background::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      store::Store store(folder_);
      Pipeline pipeline(store);
      while (!stop.stop_requested()) {
        if (!pipeline.work_a_little(store::Stage::compact)) {
          pipeline.refresh_small_cohorts();
          rest(stop, 1s);
        }
        for (const std::string& failure : pipeline.take_failures()) on_trouble_(failure);
      }
    } catch (const std::exception& error) {
      on_trouble_(std::string("cannot score, and will try again: ") + error.what());
      rest(stop, 30s);
    }
  }
}

}  // namespace davit::pipeline
