#pragma once

#include <memory>

#include "davit/feeds/decoder.hpp"

namespace davit::feeds {

/// NMEA 0183. Own ship is "own"; other ships have the ids of `ais_id` and `radar_id`.
class NmeaDecoder : public Decoder {
 public:
  NmeaDecoder();
  ~NmeaDecoder() override;

  void take(std::string_view text, double arrived_s) override;
  void flush() override;
  /// Throws only if the file cannot be read or is too large.
  void take_file(const std::filesystem::path& path) override;

  /// Whole messages of any type, own ship's too.
  std::size_t ais_messages() const;

 private:
  class Bridge;
  std::unique_ptr<Bridge> bridge_;
};

}  // namespace davit::feeds
