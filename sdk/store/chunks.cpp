#include "davit/store/chunks.hpp"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "columns.hpp"
#include "davit/error.hpp"
#include "davit/system/memory.hpp"
#include "davit/telemetry/json.hpp"

namespace davit::store {
namespace {

constexpr int zstd_level = 1;

std::span<std::uint8_t> scratch(std::size_t size) {
  thread_local std::vector<std::uint8_t> buffer;
  buffer.resize(std::max(buffer.size(), size));
  return std::span(buffer).first(size);
}

bool decode(const Chunk& chunk, std::span<std::uint64_t> words) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (chunk.encoding == "columns") {
    const wire::Bytes data = chunk.data;
    const std::size_t frame = ZSTD_findFrameCompressedSize(data.data(), data.size());
    if (ZSTD_isError(frame) != 0) return false;
    const std::span<std::uint8_t> buffer = scratch(columns_bound(words.size_bytes()));
    const std::size_t size =
        ZSTD_decompressDCtx(context.get(), buffer.data(), buffer.size(), data.data(), frame);
    if (ZSTD_isError(size) != 0 || !from_columns({buffer.first(size), data.subspan(frame)}, words))
      return false;
  } else if (chunk.encoding == "raw" && chunk.data.size() == words.size_bytes()) {
    std::memcpy(words.data(), chunk.data.data(), chunk.data.size());
  } else {
    return false;
  }
  return wire::checksum(words) == static_cast<std::uint64_t>(chunk.checksum);
}

}  // namespace

Chunk compress(wire::Words records) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  const auto [compressible, noise] = to_columns(records);
  const std::span<std::uint8_t> buffer =
      scratch(ZSTD_compressBound(compressible.size()) + noise.size());
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), buffer.data(), buffer.size() - noise.size(),
                        compressible.data(), compressible.size(), zstd_level);
  if (ZSTD_isError(size) != 0) throw Error("cannot compress: {}", ZSTD_getErrorName(size));
  std::memcpy(buffer.data() + size, noise.data(), noise.size());
  return {"columns",
          static_cast<std::int64_t>(records.size_bytes()),
          static_cast<std::int64_t>(wire::checksum(records)),
          {buffer.data(), buffer.data() + size + noise.size()}};
}

Tally tally(wire::Words records) {
  Tally sum;
  sum.bytes = static_cast<std::int64_t>(records.size_bytes());
  for (const wire::Record record : wire::Each{records}) {
    ++sum.messages;
    sum.lost += record.lost_before();
  }
  return sum;
}

Packed pack(wire::Words records) {
  Packed packed;
  if (const wire::Record first(records.data());
      !records.empty() && first.message().body_type() == fb::Body::Begin) {
    packed.begin_json = telemetry::to_json(first.message());
    records = records.subspan(first.words().size());
  }
  packed.tally = tally(records);
  while (!records.empty()) {
    std::size_t size = 0;
    while (size < records.size() && size * 8 < chunk_bytes) {
      size += wire::Record(&records[size]).words().size();
    }
    packed.chunks.push_back(compress(records.first(size)));
    records = records.subspan(size);
  }
  return packed;
}

wire::Records unpack(const Packed& packed) {
  thread_local telemetry::JsonReader reader;
  wire::Records begin;
  if (!packed.begin_json.empty()) wire::append(begin, reader.read(packed.begin_json));

  constexpr std::int64_t max_chunk_bytes = std::int64_t{1} << 28;
  const auto damaged = [] { return Error("its stored telemetry is damaged; restore a backup"); };
  std::size_t at = begin.size();
  std::size_t total = at;
  for (const Chunk& chunk : packed.chunks) {
    if (chunk.size <= 0 || chunk.size > max_chunk_bytes) throw damaged();
    total += chunk.size / 8;
  }
  // With room for a reader to add a scenario's scene and an end, without moving everything.
  wire::Records records = system::zeroed_words(total, total > chunk_bytes ? 4096 : 16);
  std::ranges::copy(begin, records.begin());
  for (const Chunk& chunk : packed.chunks) {
    if (!decode(chunk, std::span(records).subspan(at, chunk.size / 8))) throw damaged();
    at += chunk.size / 8;
  }
  return records;
}

}  // namespace davit::store
