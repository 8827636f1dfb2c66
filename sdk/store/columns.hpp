#pragma once

#include <cstdint>
#include <span>

#include "davit/wire/records.hpp"

/// Rearranges records so that they compress well, and back again to the same bytes.
///
/// One entity's states differ only in their numbers, and each number differs little from the last.
/// So they are gathered into a table with a column for each word, and a column keeps only how far
/// each word is from a forecast. The low bits of that are noise, which no compressor can shrink, so
/// they are kept apart. docs/database.md gives the layout.
namespace davit::store {

struct Columns {
  wire::Bytes compressible;
  wire::Bytes noise;
};

/// Valid until this thread's next call.
Columns to_columns(wire::Words records);

/// False unless `columns` are well formed and fill `records` exactly.
bool from_columns(Columns columns, std::span<std::uint64_t> records);

/// The compressible part of records of this size is never larger.
constexpr std::size_t columns_bound(std::size_t bytes) { return 3 * bytes + 64; }

}  // namespace davit::store
