#include "schema.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "davit/schemas/telemetry_bfbs_generated.h"
#include "davit/wire/records.hpp"

namespace davit::telemetry {
namespace {

std::string snake_case(std::string_view pascal) {
  std::string snake;
  for (const unsigned char c : pascal) {
    if (std::isupper(c) != 0 && !snake.empty()) snake += '_';
    snake += static_cast<char>(std::tolower(c));
  }
  return snake;
}

std::vector<const reflection::Field*> in_declared_order(const reflection::Object& object) {
  std::vector<const reflection::Field*> fields(object.fields()->size());
  for (const reflection::Field* field : *object.fields()) fields[field->id()] = field;
  return fields;
}

Field describe(const reflection::Schema& schema, const reflection::Field& source) {
  Field field{wire::text(source.name()), source.offset(), FieldKind::number, {}};
  const reflection::Type& type = *source.type();
  switch (type.base_type()) {
    case reflection::Double:
      break;
    case reflection::Bool:
      field.kind = FieldKind::boolean;
      break;
    case reflection::String:
      field.kind = FieldKind::text;
      break;
    case reflection::UByte:
      field.kind = FieldKind::choice;
      for (const auto* value : *schema.enums()->Get(type.index())->values()) {
        field.names.push_back(wire::text(value->name()));
      }
      break;
    case reflection::Vector:
      field.kind = FieldKind::struct_list;
      for (const auto* member : in_declared_order(*schema.objects()->Get(type.index()))) {
        field.names.push_back(wire::text(member->name()));
      }
      break;
    default:
      throw std::logic_error("telemetry.fbs has a field of a kind that has no JSON form");
  }
  return field;
}

const std::vector<MessageType>& types() {
  static const std::vector<MessageType> all = [] {
    const reflection::Schema& schema = *reflection::GetSchema(fb::MessageBinarySchema::data());
    std::vector<MessageType> found;
    for (const auto* member : *schema.enums()->LookupByKey("davit.fb.Body")->values()) {
      if (member->value() == 0) continue;
      MessageType& type = found.emplace_back(snake_case(wire::text(member->name())),
                                             static_cast<fb::Body>(member->value()));
      const reflection::Object& table = *schema.objects()->Get(member->union_type()->index());
      for (const auto* field : in_declared_order(table)) {
        type.fields.push_back(describe(schema, *field));
      }
    }
    return found;
  }();
  return all;
}

}  // namespace

const MessageType* find_type(std::string_view name) {
  const auto found = std::ranges::find(types(), name, &MessageType::name);
  return found == types().end() ? nullptr : &*found;
}

const MessageType* find_type(fb::Body body) {
  const auto found = std::ranges::find(types(), body, &MessageType::body);
  return found == types().end() ? nullptr : &*found;
}

}  // namespace davit::telemetry
