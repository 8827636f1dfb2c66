// Telemetry as JSON Lines. What is read must print as something that reads the same.

#include <ranges>

#include "pipeline.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace davit;
  static telemetry::JsonReader reader;
  wire::Records messages;
  for (const auto line :
       std::views::split(std::string_view(reinterpret_cast<const char*>(data), size), '\n')) {
    std::optional<wire::Record> record;
    try {
      record = wire::append(messages, reader.read({line.begin(), line.end()}));
    } catch (const Error&) {
      continue;
    }
    const std::string printed = telemetry::to_json(record->message());
    if (!wire::verify(record->bytes()) ||
        telemetry::to_json(*fb::GetMessage(reader.read(printed).data())) != printed)
      std::abort();
  }
  test::digest(messages);
  return 0;
}
