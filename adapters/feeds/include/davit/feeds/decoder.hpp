#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "davit/wire/instant.hpp"
#include "davit/wire/transcript.hpp"

/// What simulators say in their own words, as telemetry.
namespace davit::feeds {

/// What a decoder has made so far, and what it had to pass over.
struct Output {
  /// With no begin and no end.
  wire::Transcript messages;
  /// For each cause, how often.
  std::map<std::string, std::size_t> passed_over;
  /// The date and time at t = 0, if the input has said.
  std::optional<wire::Instant> started;

  void pass_over(const std::string& cause);
  std::vector<std::string> warnings() const;
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  /// A live datagram or line, and when it came, in seconds on any steady clock. Bad input is
  /// passed over.
  virtual void take(std::string_view text, double arrived_s) = 0;

  /// Gives up waiting for the rest of an instant.
  virtual void flush() {}

  /// A whole log. May throw, naming the line.
  virtual void take_file(const std::filesystem::path& path) = 0;

  /// A sentence for each kind of thing that was passed over, or expected and never seen.
  virtual std::vector<std::string> warnings() const { return output.warnings(); }

  Output output;
};

/// What a feed's input does not say. Only `exercise` and `kind` are required.
struct Particulars {
  std::string exercise;
  std::string trainee;
  std::string scenario;
  std::string kind;
  std::string started;
};

/// Throws if a field is unfit.
wire::Records begin_message(const Particulars& particulars);
wire::Records end_message(double t);

/// The latest time in `messages`, as of their last rewind; `t` if they have none.
double clock_after(wire::Words messages, double t = 0);

/// `messages` between a begin and an end.
wire::Records as_exercise(const Particulars& particulars, wire::Words messages);

}  // namespace davit::feeds
