#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "davit/store/callings.hpp"
#include "davit/wire/records.hpp"

/// Taking people out of recorded messages.
namespace davit::records {

using Json = nlohmann::ordered_json;

/// One line. Bytes that are not UTF-8 become U+FFFD.
inline std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// In each text at any depth, but for those that are keywords or times. `in_typed` is for
/// the members that people type.
void redact(Json& json, const store::Callings& callings, std::string_view stand_in,
            store::Callings::Case in_typed = store::Callings::Case::capitalised);

/// Passes the messages that are `wanted` through `edit`, as JSON. One that it makes null is
/// dropped.
wire::Records edit_messages(wire::Words records, const std::function<bool(wire::Record)>& wanted,
                            const std::function<void(Json&)>& edit);

inline bool is_motion(wire::Record record) {
  const fb::Body type = record.message().body_type();
  return type == fb::Body::State || type == fb::Body::Controls;
}

inline bool may_name(const store::Callings& callings, wire::Record record) {
  return callings.may_be_in({reinterpret_cast<const char*>(record.bytes().data()), record.size()});
}

}  // namespace davit::records
