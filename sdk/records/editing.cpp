#include "editing.hpp"

#include <set>

#include "davit/telemetry/json.hpp"

namespace davit::records {

void redact(Json& json, const store::Callings& callings, std::string_view stand_in,
            store::Callings::Case in_typed) {
  static const std::set<std::string> typed{"text", "reason"};
  static const std::set<std::string> fixed{"type",    "kind", "role",   "aspect",
                                           "started", "made", "verdict"};
  if (json.is_string()) json = callings.replaced(json, stand_in);
  if (!json.is_structured()) return;
  for (const auto& member : json.items()) {
    Json& value = member.value();
    if (typed.contains(member.key()) && value.is_string()) {
      value = callings.replaced(value, stand_in, in_typed);
    } else if (!fixed.contains(member.key())) {
      redact(value, callings, stand_in, in_typed);
    }
  }
}

wire::Records edit_messages(wire::Words records, const std::function<bool(wire::Record)>& wanted,
                            const std::function<void(Json&)>& edit) {
  thread_local telemetry::JsonReader reader;
  wire::Records edited;
  edited.reserve(records.size());
  std::uint32_t lost = 0;
  for (const wire::Record record : wire::Each{records}) {
    lost += record.lost_before();
    wire::Bytes bytes = record.bytes();
    if (wanted(record)) {
      const Json before = Json::parse(telemetry::to_json(record.message()));
      Json after = before;
      edit(after);
      if (after.is_null()) continue;
      if (after != before) bytes = reader.read(line_of(after));
    }
    wire::append(edited, bytes, std::exchange(lost, 0));
  }
  return edited;
}

}  // namespace davit::records
