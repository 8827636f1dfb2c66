// NMEA, live and from a log. Whatever comes of it must be valid but for its time.

#include "davit/feeds/nmea.hpp"

#include "davit/system/files.hpp"
#include "davit/wire/check.hpp"
#include "pipeline.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace davit;
  static const system::ScratchFolder folder;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  feeds::NmeaDecoder decoder;
  if (size % 2 == 0) {
    std::ofstream(folder.path() / "log", std::ios::binary) << text;
    decoder.take_file(folder.path() / "log");
  } else {
    for (std::size_t at = 0; at < size; at += 300)
      decoder.take(text.substr(at, 300), static_cast<double>(at) / 400);
    decoder.flush();
  }
  for (const wire::Record record : wire::Each{decoder.output.messages.records()}) {
    const auto fault = wire::check(record.message());
    if (fault && fault->field != std::string_view("t")) std::abort();
  }
  test::digest(decoder.output.messages.records());
  return 0;
}
