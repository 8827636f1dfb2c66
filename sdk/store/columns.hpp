#pragma once

#include <cstdint>
#include <span>

#include "davit/wire/records.hpp"

/// Rearranges records so that they compress well, and back again to the same bytes.
///
/// One entity's states differ only in their numbers, and each number differs little from the last.
/// So they are gathered into a table with a column for each word, and a column keeps only its
/// differences. The low bytes of those are noise and the high ones mostly zero, so they are kept
/// apart. docs/database.md gives the layout.
namespace davit::store {

/// Valid until this thread's next call.
wire::Bytes to_columns(wire::Words records);

/// False unless `columns` are well formed and fill `records` exactly.
bool from_columns(wire::Bytes columns, std::span<std::uint64_t> records);

/// No more than this comes of records of this size.
constexpr std::size_t columns_bound(std::size_t bytes) { return 3 * bytes + 64; }

}  // namespace davit::store
