#pragma once

#include <flatbuffers/reflection_generated.h>

#include <string>
#include <string_view>
#include <vector>

#include "davit/schemas/telemetry_generated.h"

/// The telemetry schema as reflection gives it, so that the JSON form needs no second definition.
namespace davit::telemetry {

enum class FieldKind { number, boolean, choice, text, struct_list };

struct Field {
  std::string_view name;
  flatbuffers::voffset_t slot;
  FieldKind kind;
  /// A choice's names by value, or a struct's members in order.
  std::vector<std::string_view> names;
};

struct MessageType {
  std::string name;
  fb::Body body;
  std::vector<Field> fields;
};

/// Null for a type that this build does not know.
const MessageType* find_type(std::string_view name);
const MessageType* find_type(fb::Body body);

}  // namespace davit::telemetry
