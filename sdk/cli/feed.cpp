// The commands that turn a simulator's own words into telemetry.

#include <iostream>
#include <set>

#include "console.hpp"
#include "davit/feeds/mapping.hpp"
#include "davit/feeds/nmea.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/wire/check.hpp"
#include "outlet.hpp"
#include "signals.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::string text_of(wire::Instant instant) { return wire::format_instant(instant).data(); }

wire::Records decode_file(feeds::Decoder& decoder, const std::filesystem::path& file) {
  decoder.take_file(file);
  for (const std::string& warning : decoder.warnings()) tell("Warning: " + warning);
  wire::Records messages = decoder.output.messages.take();
  if (messages.empty()) throw Error("{}: holds nothing that could be read", file.string());
  return messages;
}

void send_file(feeds::Decoder& decoder, Feed feed, Outlet& outlet) {
  const wire::Records messages = decode_file(decoder, feed.origin.device);
  if (feed.particulars.exercise.empty()) {
    outlet.send(messages);
    return outlet.send(feeds::end_message(feeds::clock_after(messages)));
  }
  if (feed.particulars.started.empty())
    feed.particulars.started = text_of(decoder.output.started.value_or(wire::now()));
  outlet.send(feeds::as_exercise(feed.particulars, messages));
}

/// A live feed at work.
class Relay {
 public:
  Relay(feeds::Decoder& decoder, const Feed& feed, Outlet& outlet)
      : decoder_(decoder), feed_(feed), outlet_(outlet) {}

  void run() {
    const std::atomic<bool>& stop = stop_on_signal();
    feeds::Inlet inlet(feed_.origin,
                       [](const std::string& trouble) { tell("Warning: " + trouble); });
    open();
    tell(fmt::format("Reading {}, and sending to {}. Ctrl-C stops.", inlet.name(),
                     feed_.sending.to));
    Clock::time_point heard = Clock::now();
    const Clock::time_point start = heard;
    const auto take = [&](std::string_view text) {
      heard = Clock::now();
      decoder_.take(text, std::chrono::duration<double>(heard - start).count());
      if (!next_warning_) next_warning_ = heard + 5s;
    };
    while (!stop && inlet.read(100ms, take)) {
      if (Clock::now() - heard > 900ms) decoder_.flush();
      pass_on();
      if (next_warning_ && Clock::now() >= *next_warning_) warn();
    }
    // What had arrived before Ctrl-C counts.
    for (const auto deadline = Clock::now() + 1s; stop && Clock::now() < deadline;) {
      const Clock::time_point before = heard;
      if (!inlet.read(0ms, take) || heard == before) break;
    }
    decoder_.flush();
    pass_on();
    if (!feed_.particulars.exercise.empty()) outlet_.send(feeds::end_message(clock_s_));
    warn();
  }

 private:
  void open() {
    if (feed_.joins) {
      wire::Transcript join;
      outlet_.send(join.add(fb::CreateJoin(join.builder())).words());
    } else if (feeds::Particulars particulars = feed_.particulars; !particulars.exercise.empty()) {
      if (particulars.started.empty()) particulars.started = text_of(wire::now());
      outlet_.send(feeds::begin_message(particulars));
    }
  }

  void pass_on() {
    wire::Records messages = decoder_.output.messages.take();
    clock_s_ = feeds::clock_after(messages, clock_s_);
    for (const wire::Record record : wire::Each{messages}) {
      if (feed_.joins && wire::time_of(record.message()))
        wire::set_time(wire::edit(messages, record), wire::now_s);
    }
    outlet_.send(messages);
  }

  /// Says what is new, once a minute at most.
  void warn() {
    const std::vector<std::string> warnings = decoder_.warnings();
    for (const std::string& warning : warnings) {
      if (!told_.contains(warning)) tell("Warning: " + warning);
    }
    told_ = {warnings.begin(), warnings.end()};
    next_warning_ = Clock::now() + 1min;
  }

  feeds::Decoder& decoder_;
  const Feed& feed_;
  Outlet& outlet_;
  double clock_s_ = 0;
  std::optional<Clock::time_point> next_warning_;
  std::set<std::string> told_;
};

void run_feed(const Common& common, feeds::Decoder& decoder, const Feed& feed) {
  const feeds::Origin& origin = feed.origin;
  const bool is_file = std::filesystem::is_regular_file(origin.device);
  if (is_file && feed.joins) throw Error("only a live feed can join another's exercise");
  if (!feed.particulars.exercise.empty() && feed.particulars.kind.empty())
    throw Error("an exercise needs a kind; give --kind lifeboat or --kind ice");
  Outlet outlet(feed.sending, is_file ? Outlet::Input::file : Outlet::Input::live);
  is_file ? send_file(decoder, feed, outlet) : Relay(decoder, feed, outlet).run();
  outlet.close();
  show(common.json, {{"messages", outlet.sent()}, {"warnings", decoder.warnings()}},
       [](const Json& view) {
         return fmt::format("The hub has {} on disk.\n", counted(view["messages"], "message"));
       });
}

}  // namespace

void feed_nmea(const Common& common, Feed feed) {
  if (feed.origin.tcp.empty() && feed.origin.device.empty() && feed.origin.udp.empty())
    feed.origin.udp = "127.0.0.1:10110";
  feeds::NmeaDecoder decoder;
  run_feed(common, decoder, feed);
}

void feed_json(const Common& common, Feed feed) {
  if (feed.origin.tcp.empty() && feed.origin.device.empty() && feed.origin.udp.empty()) {
    throw Error("name a file, or give --udp PORT or --tcp HOST:PORT");
  }
  const feeds::MappingFile mapping(feed.mapping);
  feed.particulars = mapping.completing(feed.particulars);
  run_feed(common, *mapping.json_decoder(), feed);
}

void decode_nmea(const Common& common, const std::filesystem::path& file,
                 feeds::Particulars particulars) {
  feeds::NmeaDecoder decoder;
  const wire::Records messages = decode_file(decoder, file);
  if (particulars.exercise.empty()) particulars.exercise = file.stem();
  if (particulars.kind.empty()) particulars.kind = "lifeboat";
  if (particulars.started.empty()) {
    if (!decoder.output.started)
      tell("Warning: The log has no date, so it starts in 1970. Give --started");
    particulars.started = text_of(decoder.output.started.value_or(wire::Instant()));
  }
  const wire::Records begin = feeds::begin_message(particulars);
  const wire::Records end = feeds::end_message(feeds::clock_after(messages));
  const char* separator = common.json ? "[" : "";
  for (const wire::Records* part : {&begin, &messages, &end}) {
    for (const wire::Record record : wire::Each{*part}) {
      std::cout << std::exchange(separator, common.json ? "," : "\n")
                << telemetry::to_json(record.message());
    }
  }
  print(common.json ? "]\n" : "\n");
}

}  // namespace davit::cli
