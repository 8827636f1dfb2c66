#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

#include "davit/error.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/wire/check.hpp"
#include "schema.hpp"

namespace davit::telemetry {
namespace {

using Json = nlohmann::json;

std::string number(double value) {
  // Not null, which would read back as a field that is absent, and so perhaps as valid.
  if (!std::isfinite(value)) return R"("NaN")";
  // "-0" would read back as the integer 0.
  return value == 0 && std::signbit(value) ? "-0.0" : fmt::to_string(value);
}

std::string struct_list(const Field& field, const flatbuffers::Vector<double>& list) {
  std::string json = "[";
  const double* next = list.data();
  for (std::size_t item = 0; item < list.size(); ++item) {
    json += item == 0 ? "{" : ",{";
    for (const std::string_view member : field.names) {
      json += fmt::format("\"{}\":{},", member, number(*next++));
    }
    json.back() = '}';
  }
  return json + ']';
}

std::string value_of(const flatbuffers::Table& table, const Field& field) {
  switch (field.kind) {
    case FieldKind::number:
      return number(table.GetField(field.slot, 0.0));
    case FieldKind::boolean:
      return table.GetField<std::uint8_t>(field.slot, 0) != 0 ? "true" : "false";
    case FieldKind::choice: {
      const std::size_t choice = table.GetField<std::uint8_t>(field.slot, 0);
      return quoted(field.names[choice < field.names.size() ? choice : 0]);
    }
    case FieldKind::text:
      return quoted(wire::text(table.GetPointer<const flatbuffers::String*>(field.slot)));
    case FieldKind::struct_list:
      return struct_list(field, *table.GetPointer<const flatbuffers::Vector<double>*>(field.slot));
  }
  return "null";
}

/// Null unless the message has members that the schema lacks. A sender can put anything here.
Json unknown_members(const fb::Message& message) {
  if (message.unknown() == nullptr) return nullptr;
  constexpr int max_depth = 1024;
  const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < max_depth; };
  Json members = Json::parse(wire::text(message.unknown()), shallow, false);
  return members.is_object() ? members : nullptr;
}

}  // namespace

std::string quoted(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_json(const fb::Message& message) {
  const Json unknown = unknown_members(message);
  const MessageType* type = find_type(message.body_type());
  if (type == nullptr) return unknown.is_null() ? R"({"type":"unknown"})" : unknown.dump();

  std::string json = fmt::format(R"({{"type":"{}")", type->name);
  const auto out = std::back_inserter(json);
  const auto& table = *static_cast<const flatbuffers::Table*>(message.body());
  for (const Field& field : type->fields) {
    if (!table.CheckField(field.slot) || unknown.contains(field.name)) continue;
    fmt::format_to(out, ",\"{}\":{}", field.name, value_of(table, field));
  }
  for (const auto& member : unknown.items()) {
    fmt::format_to(out, ",{}:{}", quoted(std::string_view(member.key())), member.value().dump());
  }
  return json + '}';
}

std::string_view type_name(fb::Body type) {
  const MessageType* known = find_type(type);
  return known != nullptr ? std::string_view(known->name) : "unknown";
}

std::vector<std::string> unknown_parts(const fb::Message& message) {
  const Json unknown = unknown_members(message);
  const MessageType* type = find_type(message.body_type());
  if (type == nullptr) {
    return {unknown.contains("type")
                ? fmt::format("type {:.80}", unknown["type"].dump())
                : fmt::format("type number {}", static_cast<int>(message.body_type()))};
  }
  std::vector<std::string> parts;
  for (const auto& member : unknown.items()) {
    const bool is_choice =
        std::ranges::find(type->fields, member.key(), &Field::name) != type->fields.end();
    parts.push_back(is_choice ? fmt::format("{} {:.80}", member.key(), member.value().dump())
                              : fmt::format("field \"{:.80}\" of {}", member.key(), type->name));
  }
  return parts;
}

void require_valid(const fb::Message& message) {
  if (const auto fault = wire::check(message)) {
    throw Error("in this {} message, {} {}", type_name(message.body_type()), fault->field,
                fault->problem);
  }
}

}  // namespace davit::telemetry
