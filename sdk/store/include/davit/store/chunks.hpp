#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "davit/wire/records.hpp"

namespace davit::store {

/// The size, before encoding, at which a chunk is complete.
constexpr std::size_t chunk_bytes = 1 << 20;

/// Whole records, as one row holds them.
struct Chunk {
  /// "raw" or "columns".
  std::string encoding;
  /// The size in bytes and the checksum of the records before encoding.
  std::int64_t size;
  std::int64_t checksum;
  std::vector<std::uint8_t> data;
};

struct Tally {
  std::int64_t messages = 0;
  std::int64_t lost = 0;
  std::int64_t bytes = 0;
};

/// A recording in its stored form. The begin is kept apart, because it names the trainee.
struct Packed {
  std::string begin_json;
  std::vector<Chunk> chunks;
  /// Of the chunks alone.
  Tally tally;
};

Tally tally(wire::Words records);

Chunk compress(wire::Words records);

/// Compresses records that start with a begin, or that have none.
Packed pack(wire::Words records);

/// The records again. Throws if a chunk is damaged.
wire::Records unpack(const Packed& packed);

}  // namespace davit::store
