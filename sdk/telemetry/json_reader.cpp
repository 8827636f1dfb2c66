#include <simdjson.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <optional>
#include <utility>

#include "davit/error.hpp"
#include "davit/telemetry/json.hpp"
#include "schema.hpp"

namespace davit::telemetry {
namespace {

using simdjson::dom::element;

/// A field's value, held back because a table cannot be started until its texts are built.
struct Value {
  const Field* field;
  double number = 0;
  std::uint8_t byte = 0;
  flatbuffers::Offset<void> offset;
};

[[noreturn]] void wrong_kind(std::string_view name, std::string_view wanted, element found) {
  throw Error("\"{}\" must be {}, not {:.60}", name, wanted, simdjson::minify(found));
}

template <class T>
T value_as(element value, std::string_view name, std::string_view wanted) {
  T result;
  if (value.get(result) != simdjson::SUCCESS) wrong_kind(name, wanted, value);
  return result;
}

/// The text "NaN" is how the writer gives a number that JSON lacks.
bool read_number(simdjson::simdjson_result<element> given, double& number) {
  if (given.get(number) == simdjson::SUCCESS) return true;
  number = std::numeric_limits<double>::quiet_NaN();
  std::string_view text;
  return given.get(text) == simdjson::SUCCESS && text == "NaN";
}

std::optional<std::uint8_t> choose(const Field& field, std::string_view word) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  for (std::size_t i = 0; i < field.names.size(); ++i) {
    if (std::ranges::equal(word, field.names[i], {}, lower, lower)) return i;
  }
  return std::nullopt;
}

[[noreturn]] void malformed(std::string_view json, simdjson::error_code error) {
  for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
    for (const std::string_view before : {":", ": ", ":-", ": -"}) {
      const std::size_t at = json.find(fmt::format("\"{}{}", before, word));
      if (at == std::string_view::npos || at == 0) continue;
      const std::size_t name = json.rfind('"', at - 1) + 1;
      throw Error("\"{}\" is NaN or infinite", json.substr(name, at - name));
    }
  }
  if (error == simdjson::UTF8_ERROR) throw Error("the text is not UTF-8");
  const std::size_t first = json.find_first_not_of(" \t");
  const std::size_t last = json.find_last_not_of(" \t\r");
  const std::string_view line = json.substr(std::min(first, json.size()), last + 1 - first);
  throw Error("not one whole JSON object: {}",
              line.starts_with('[') ? "it starts a list, where each message needs a line to itself"
              : line.find('\r') != std::string_view::npos
                  ? "lines must end in LF or CRLF, not CR alone"
              : line.starts_with('{') && !line.ends_with('}')
                  ? "it is cut short, or goes on over several lines"
                  : "look at its quotes, commas and brackets");
}

}  // namespace

struct JsonReader::Buffers {
  simdjson::dom::parser parser;
  flatbuffers::FlatBufferBuilder builder;
  std::vector<Value> values;
  std::string unknown;

  void keep_unknown(simdjson::dom::key_value_pair member) {
    unknown += unknown.empty() ? '{' : ',';
    unknown += simdjson::minify(member);
  }

  flatbuffers::Offset<void> struct_list(const Field& field, element list) {
    std::vector<double> numbers;
    for (const element item : value_as<simdjson::dom::array>(list, field.name, "a list")) {
      for (const std::string_view member : field.names) {
        if (!read_number(item[member], numbers.emplace_back())) {
          throw Error(R"(each item of "{}" needs a number "{}")", field.name, member);
        }
      }
    }
    builder.StartVector(numbers.size(), sizeof(double));
    builder.PushBytes(reinterpret_cast<const std::uint8_t*>(numbers.data()),
                      numbers.size() * sizeof(double));
    return {builder.EndVector(numbers.size() / field.names.size())};
  }

  void take(const Field& field, simdjson::dom::key_value_pair member) {
    const element given = member.value;
    if (given.is_null()) return;
    if (std::ranges::find(values, &field, &Value::field) != values.end()) {
      throw Error("\"{}\" is given twice", field.name);
    }
    Value& value = values.emplace_back(&field);
    switch (field.kind) {
      case FieldKind::number:
        if (!read_number(element(given), value.number)) wrong_kind(field.name, "a number", given);
        break;
      case FieldKind::boolean:
        value.byte = value_as<bool>(given, field.name, "true or false") ? 1 : 0;
        break;
      case FieldKind::choice: {
        const auto choice = choose(field, value_as<std::string_view>(given, field.name, "text"));
        value.byte = choice.value_or(0);
        if (!choice) keep_unknown(member);
        break;
      }
      case FieldKind::text:
        // Simulators often number their entities.
        value.offset =
            given.is_int64()
                ? builder.CreateString(simdjson::minify(given)).Union()
                : builder.CreateString(value_as<std::string_view>(given, field.name, "text"))
                      .Union();
        break;
      case FieldKind::struct_list:
        value.offset = struct_list(field, given);
        break;
    }
  }

  flatbuffers::Offset<void> table() {
    const flatbuffers::uoffset_t start = builder.StartTable();
    // The widest first, to save padding.
    for (const Value& value : values) {
      if (value.field->kind != FieldKind::number) continue;
      builder.AddElement(value.field->slot, value.number);
    }
    for (const Value& value : values) {
      if (!value.offset.IsNull()) {
        builder.AddOffset(value.field->slot, value.offset);
      } else if (value.field->kind != FieldKind::number) {
        builder.AddElement(value.field->slot, value.byte);
      }
    }
    return {builder.EndTable(start)};
  }
};

JsonReader::JsonReader() : buffers_(std::make_unique<Buffers>()) {}
JsonReader::~JsonReader() = default;

wire::Bytes JsonReader::read(std::string_view json) {
  Buffers& b = *buffers_;
  b.builder.Clear();
  b.values.clear();
  b.unknown.clear();

  simdjson::dom::object object;
  if (const auto error = b.parser.parse(json.data(), json.size()).get(object)) {
    malformed(json, error);
  }
  std::string_view name;
  if (object["type"].get(name) != simdjson::SUCCESS) throw Error("the object has no \"type\"");
  const MessageType* type = find_type(name);

  std::optional<std::uint64_t> seq;
  bool has_type = false;
  for (const simdjson::dom::key_value_pair member : object) {
    if (member.key == "type" && std::exchange(has_type, true))
      throw Error(R"("type" is given twice)");
    if (member.key == "seq") {
      if (member.value.is_null()) continue;
      seq = value_as<std::uint64_t>(member.value, "seq", "a whole number");
      continue;
    }
    if (type == nullptr) {
      b.keep_unknown(member);
      continue;
    }
    if (const auto field = std::ranges::find(type->fields, member.key, &Field::name);
        field != type->fields.end()) {
      b.take(*field, member);
    } else if (member.key != "type") {
      b.keep_unknown(member);
    }
  }

  const auto body = type != nullptr ? b.table() : 0;
  const auto unknown = b.unknown.empty() ? 0 : b.builder.CreateString(b.unknown + '}');
  b.builder.Finish(fb::CreateMessage(b.builder, type != nullptr ? type->body : fb::Body::NONE, body,
                                     seq, unknown));
  if (b.builder.GetSize() > wire::max_message_bytes) {
    throw Error("the message is larger than the limit of {} KiB", wire::max_message_bytes / 1024);
  }
  return {b.builder.GetBufferPointer(), b.builder.GetSize()};
}

}  // namespace davit::telemetry
