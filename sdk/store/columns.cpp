#include "columns.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_map>
#include <utility>
#include <vector>

#include "differences.hpp"

namespace davit::store {
namespace {

constexpr std::size_t max_tables = 65'535;
constexpr std::size_t max_width = 32;

/// The parts of the layout, in their order.
enum Part { heads, order, others, high, low, part_count };
using Sizes = std::array<std::uint32_t, part_count>;

/// Records of one width and one subject. Number 0 stands for those that are in no table.
struct Table {
  std::uint64_t key = 0;
  std::size_t width = 0;
  /// Where each record starts, in words.
  std::vector<std::uint32_t> rows;
  /// The table of the record that last followed one of this one's.
  std::uint16_t follower = 0;
};

/// 0 for a record that belongs in no table. Two subjects that share a key only compress worse.
std::uint64_t key_of(wire::Record record) {
  const fb::Message& message = record.message();
  const fb::Body type = message.body_type();
  const std::size_t width = record.words().size();
  if (width > max_width ||
      (type != fb::Body::State && type != fb::Body::Controls && type != fb::Body::Environment)) {
    return 0;
  }
  auto hash = static_cast<std::uint64_t>(type);
  if (type == fb::Body::State) {
    for (const unsigned char c : wire::text(message.body_as_State()->id())) hash = hash * 131 + c;
  }
  return hash << 8 | width;
}

class Writer {
 public:
  /// Room for `size` bytes, and a word's more that may be scribbled on.
  std::uint8_t* extend(std::size_t size) {
    if (bytes_.size() < size_ + size + 8) bytes_.resize(2 * (size_ + size + 8));
    size_ += size;
    return &bytes_[size_ - size];
  }
  void put(const void* data, std::size_t size) { std::memcpy(extend(size), data, size); }
  template <class Value>
  void put(const Value& value) {
    put(&value, sizeof value);
  }
  void clear() { size_ = 0; }
  wire::Bytes bytes() const { return {bytes_.data(), size_}; }

 private:
  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(8);
  std::size_t size_ = 0;
};
using Writers = std::array<Writer, part_count>;

std::vector<Table> sort_into_tables(wire::Words records, Writers& parts) {
  std::vector<Table> tables(1);
  std::unordered_map<std::uint64_t, std::uint16_t> numbers{{0, 0}};
  std::uint16_t number = 0;
  for (const wire::Record record : wire::Each{records}) {
    const std::uint64_t key = key_of(record);
    const std::uint16_t previous = number;
    // A simulator sends its entities in the same order at every frame.
    if (number = tables[previous].follower; tables[number].key != key) {
      if (!numbers.contains(key) && tables.size() < max_tables) {
        numbers[key] = tables.size();
        tables.push_back({key, record.words().size()});
      }
      tables[previous].follower = number = numbers[key];
    }
    parts[order].put(number);
    if (number == 0) {
      parts[others].put(record.words().data(), record.words().size_bytes());
    } else {
      tables[number].rows.push_back(record.words().data() - records.data());
    }
  }
  return tables;
}

void put_column(Column column, Writers& parts) {
  const Reduction reduction = reduce(column);
  parts[heads].put(reduction);
  parts[heads].put(column.data(), 8 * std::max<std::size_t>(reduction.order, 1));
  if (reduction.order == 0) return;
  const Column differences = column.subspan(reduction.order);
  std::uint8_t* out = parts[low].extend(differences.size() * reduction.noisy_bytes);
  for (const std::uint64_t word : differences) {
    std::memcpy(out, &word, sizeof word);
    out += reduction.noisy_bytes;
  }
  for (int byte = reduction.noisy_bytes; byte < reduction.bytes; ++byte) {
    out = parts[high].extend(differences.size());
    for (const std::uint64_t word : differences) *out++ = word >> 8 * byte;
  }
}

struct Malformed {};

struct Reader {
  wire::Bytes rest;

  wire::Bytes take(std::size_t size) {
    if (size > rest.size()) throw Malformed();
    return std::exchange(rest, rest.subspan(size)).first(size);
  }
  template <class Value>
  Value take() {
    Value value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
};
using Readers = std::array<Reader, part_count>;

/// Puts the records that are in no table in their places, and finds the places of the rest.
std::vector<Table> lay_out(Readers& parts, std::span<std::uint64_t> records) {
  std::vector<Table> tables(1 + parts[heads].take<std::uint16_t>());
  for (Table& table : std::span(tables).subspan(1)) table.width = parts[heads].take<std::uint8_t>();
  std::size_t at = 0;
  while (!parts[order].rest.empty()) {
    const auto number = parts[order].take<std::uint16_t>();
    if (number >= tables.size()) throw Malformed();
    Table& table = tables[number];
    const std::size_t width =
        number > 0 ? table.width : 1 + wire::words_for(Reader(parts[others]).take<std::uint32_t>());
    if (width > records.size() - at) throw Malformed();
    if (number == 0) {
      std::memcpy(&records[at], parts[others].take(8 * width).data(), 8 * width);
    } else {
      table.rows.push_back(at);
    }
    at += width;
  }
  if (at != records.size()) throw Malformed();
  return tables;
}

void take_column(Column column, Readers& parts) {
  const auto reduction = parts[heads].take<Reduction>();
  if (column.empty() || !reduction.suits(column.size())) throw Malformed();
  for (std::uint64_t& word : column.first(std::max<std::size_t>(reduction.order, 1))) {
    word = parts[heads].take<std::uint64_t>();
  }
  const Column differences = reduction.order > 0 ? column.subspan(reduction.order) : Column();
  const std::uint64_t mask =
      reduction.noisy_bytes == 8 ? ~0ULL : (1ULL << 8 * reduction.noisy_bytes) - 1;
  // The part ends with a spare word, so that a whole one can be read anywhere in it.
  const std::uint8_t* in = parts[low].take(differences.size() * reduction.noisy_bytes).data();
  if (parts[low].rest.size() < 8) throw Malformed();
  for (std::uint64_t& word : differences) {
    std::memcpy(&word, in, sizeof word);
    word &= mask;
    in += reduction.noisy_bytes;
  }
  for (int byte = reduction.noisy_bytes; byte < reduction.bytes; ++byte) {
    in = parts[high].take(differences.size()).data();
    for (std::uint64_t& word : differences) word |= std::uint64_t{*in++} << 8 * byte;
  }
  restore(column, reduction);
}

}  // namespace

wire::Bytes to_columns(wire::Words records) {
  thread_local Writers parts;
  thread_local Writer whole;
  for (Writer& part : parts) part.clear();
  const std::vector<Table> tables = sort_into_tables(records, parts);
  parts[heads].put(static_cast<std::uint16_t>(tables.size() - 1));
  for (const Table& table : std::span(tables).subspan(1))
    parts[heads].put(static_cast<std::uint8_t>(table.width));

  std::vector<std::uint64_t> column;
  for (const Table& table : tables) {
    column.resize(table.rows.size());
    for (std::size_t word = 0; word < table.width; ++word) {
      std::ranges::transform(table.rows, column.begin(),
                             [&](std::uint32_t row) { return records[row + word]; });
      put_column(column, parts);
    }
  }
  parts[low].put(std::uint64_t{0});

  whole.clear();
  for (const Writer& part : parts) whole.put(static_cast<std::uint32_t>(part.bytes().size()));
  for (const Writer& part : parts) whole.put(part.bytes().data(), part.bytes().size());
  return whole.bytes();
}

bool from_columns(wire::Bytes columns, std::span<std::uint64_t> records) try {
  Reader whole{columns};
  const auto sizes = whole.take<Sizes>();
  Readers parts;
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].rest = whole.take(sizes[i]);

  std::vector<std::uint64_t> column;
  for (const Table& table : lay_out(parts, records)) {
    column.resize(table.rows.size());
    for (std::size_t word = 0; word < table.width; ++word) {
      take_column(column, parts);
      for (std::size_t i = 0; i < column.size(); ++i) records[table.rows[i] + word] = column[i];
    }
  }
  return true;
} catch (const Malformed&) {
  return false;
}

}  // namespace davit::store
