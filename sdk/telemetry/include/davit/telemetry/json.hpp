#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "davit/wire/records.hpp"

/// The JSON form of telemetry.
namespace davit::telemetry {

/// Turns JSON objects into messages, reusing its buffers. Not for use by two threads at once.
class JsonReader {
 public:
  JsonReader();
  ~JsonReader();

  /// The FlatBuffer for one object, valid until the next call. Members that the schema lacks are
  /// kept in the message's `unknown`. Throws on malformed JSON or a value of the wrong kind;
  /// ranges and required fields are left to `require_valid`.
  wire::Bytes read(std::string_view json);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

/// One line, without `seq`, whose numbers read back to the same bits.
std::string to_json(const fb::Message& message);

/// A text as a JSON string.
std::string quoted(std::string_view text);

/// "state", "end" and so on; "unknown" for a type that this build lacks.
std::string_view type_name(fb::Body type);

/// What a message holds that the schema lacks: `type "sonar"`, `field "roll_deg" of state`.
std::vector<std::string> unknown_parts(const fb::Message& message);

/// Throws, naming the type and the field, unless the message passes `wire::check`.
void require_valid(const fb::Message& message);

}  // namespace davit::telemetry
