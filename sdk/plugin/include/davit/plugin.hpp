#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "davit/plugin.h"

/// plugin.h for C++: write `void adapt(const Input&, const Output&)`, and put `guarded<adapt>` in
/// the table. An exception then fails the job with its message.
namespace davit::plugin {

constexpr double none = std::numeric_limits<double>::quiet_NaN();

inline std::span<const std::uint8_t> view(davit_bytes bytes) { return {bytes.data, bytes.size}; }

class Input {
 public:
  explicit Input(const davit_input& raw) : raw_(raw) {}

  std::string_view file(std::string_view name) const {
    for (const davit_rule_file& file : std::span(raw_.files, raw_.file_count)) {
      if (file.name == name) {
        return {reinterpret_cast<const char*>(file.content.data), file.content.size};
      }
    }
    throw std::runtime_error("the rule file " + std::string(name) + " is missing");
  }

  /// `root` is the generated `GetMessage`, so that this header needs no FlatBuffers.
  template <class Message>
  std::vector<const Message*> messages(const Message* (*root)(const void*)) const {
    std::vector<const Message*> all(raw_.message_count);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = root(raw_.messages[i].data);
    return all;
  }

  std::span<const davit_run* const> runs() const { return {raw_.runs, raw_.run_count}; }
  std::string_view report() const { return raw_.report; }
  std::string_view options() const { return raw_.options; }

 private:
  const davit_input& raw_;
};

class Output {
 public:
  explicit Output(const davit_output& raw) : raw_(raw) {}

  void task(davit_task_result task) const {
    task.size = sizeof task;
    raw_.task(raw_.host, &task);
  }
  void measure(davit_measure measure) const {
    measure.size = sizeof measure;
    raw_.measure(raw_.host, &measure);
  }
  void metric(const std::string& name, double value) const {
    raw_.metric(raw_.host, name.c_str(), value);
  }
  void sample(const char* series, double t, double value) const {
    raw_.sample(raw_.host, series, t, value);
  }
  void activity(double t, const std::string& from, const std::string& to, char aspect,
                const std::string& output) const {
    raw_.activity(raw_.host, t, from.c_str(), to.c_str(), aspect, output.c_str());
  }
  void warning(const std::string& text) const { raw_.warning(raw_.host, text.c_str()); }
  void summary(const char* name, std::span<const std::uint8_t> data) const {
    raw_.summary(raw_.host, name, {data.data(), data.size()});
  }
  void summary(const char* name, std::string_view text) const {
    raw_.summary(raw_.host, name,
                 {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  }
  void cohort(const char* variant) const { raw_.cohort(raw_.host, variant); }
  void score(std::size_t run, const char* name, double value) const {
    raw_.score(raw_.host, run, name, value, nullptr);
  }
  void score(std::size_t run, const char* name, const std::string& text) const {
    raw_.score(raw_.host, run, name, none, text.c_str());
  }
  void report(const std::string& json) const { raw_.report(raw_.host, json.c_str()); }

 private:
  const davit_output& raw_;
};

/// `parse(texts...)`, parsed again only when the texts differ from the last call's. A bulk import
/// hands a plugin the same rule files thousands of times. Valid until the next call.
template <auto parse, class... Texts>
const auto& remembered(Texts... texts) {
  static std::vector<std::string> last_texts;
  static std::optional<decltype(parse(texts...))> last;
  if (std::vector<std::string> given{std::string(texts)...}; !last || given != last_texts) {
    last = parse(texts...);
    last_texts = std::move(given);
  }
  return *last;
}

template <void (*call)(const Input&, const Output&)>
void guarded(const davit_input* input, const davit_output* output) noexcept {
  try {
    call(Input(*input), Output(*output));
  } catch (const std::exception& error) {
    output->fail(output->host, error.what());
  }
}

}  // namespace davit::plugin
