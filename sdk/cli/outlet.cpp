#include "outlet.hpp"

#include <thread>

#include "console.hpp"
#include "davit/telemetry/compare.hpp"
#include "davit/wire/check.hpp"

namespace davit::cli {
namespace {

using Seconds = std::chrono::duration<double>;

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

Outlet::Outlet(const Sending& sending, Input input)
    : sending_(sending),
      input_(input),
      timeout_(std::chrono::ceil<std::chrono::milliseconds>(Seconds(sending.timeout_s))),
      capture_(or_null(sending.station), sending.to,
               input != Input::file
                   ? davit_options{.spool_folder = input == Input::camera ? "" : nullptr,
                                   .key_file = or_null(sending.key)}
                   : davit_options{.wait_ms = static_cast<std::uint32_t>(timeout_.count()),
                                   .backlog_bytes = 16 << 20,
                                   .spool_folder = "",
                                   .key_file = or_null(sending.key)}) {
  require(capture_.is_open());
}

void Outlet::require(bool succeeded) {
  if (succeeded) return;
  const std::string cause = Capture::last_error();
  capture_.close(std::chrono::milliseconds(100));
  throw Error("{}", cause);
}

void Outlet::send(wire::Words messages) {
  auto start = std::chrono::steady_clock::now();
  const std::int64_t total = sent_ + store::tally(messages).messages;
  double clock_s = 0;
  // What joined an exercise comes after its end, when its times have passed.
  const bool is_joined = telemetry::joined_part(messages).size() == messages.size();
  for (const wire::Record record : wire::Each{messages}) {
    if (const auto* begin = record.message().body_as_Begin())
      clock_s = begin->clock_s().value_or(0);
    if (const auto t = wire::time_of(record.message());
        t && sending_.speed > 0 && input_ == Input::file && !is_joined) {
      const auto due = std::chrono::duration_cast<std::chrono::nanoseconds>(
          Seconds((*t - clock_s) / sending_.speed));
      if (record.message().body_type() == fb::Body::Rewind)
        start = std::chrono::steady_clock::now() - due;
      std::this_thread::sleep_until(start + due);
    }
    // An invalid message is recorded all the same, and the debrief will say what was wrong.
    const davit_status status = capture_.publish(record.bytes());
    ++sent_;
    if (input_ == Input::file) {
      require(status != DAVIT_FULL);
      if (sent_ % 256 == 0) show_progress("Sending messages", sent_, total);
    } else if (!std::exchange(is_losing_, status == DAVIT_FULL) && is_losing_) {
      tell(fmt::format("Warning: losing messages: {}", Capture::last_error()));
    }
  }
}

void Outlet::tell_trouble() {
  constexpr int patience = 5;
  const davit_status status = capture_.flush(std::chrono::milliseconds(100));
  silences_ = status == DAVIT_TIMEOUT ? silences_ + 1 : 0;
  if (status == DAVIT_REFUSED || silences_ == patience)
    tell(fmt::format("Warning: {}", Capture::last_error()));
}

void Outlet::flush() { require(capture_.flush(timeout_) == DAVIT_OK); }
void Outlet::close() { require(capture_.close(timeout_) == DAVIT_OK); }

}  // namespace davit::cli
