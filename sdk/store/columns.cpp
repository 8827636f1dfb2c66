#include "columns.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <unordered_map>
#include <utility>
#include <vector>

#include "differences.hpp"

namespace davit::store {
namespace {

constexpr std::size_t max_tables = 65'535;
constexpr std::size_t max_width = 32;
/// This many misses share one split between their top and their noise.
constexpr std::size_t run_length = 128;
constexpr int max_noise_bits = 56;
/// In place of a top that does not fit a byte. The whole miss is then among the heads.
constexpr std::uint8_t too_large = 255;

/// The parts of the layout, in their order.
enum Part { heads, order, others, tops, noise, part_count };
using Sizes = std::array<std::uint32_t, noise>;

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

void put_run(Column misses, Writers& parts) {
  // The mean of the sizes, which one wild miss hardly moves. About five bits are left for the top.
  std::size_t sizes = 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < misses.size(); i += 3, ++count) sizes += std::bit_width(misses[i]);
  const int bits = std::clamp(static_cast<int>(sizes / count) - 4, 0, max_noise_bits);
  parts[heads].put(static_cast<std::uint8_t>(bits));

  std::uint8_t* top = parts[tops].extend(misses.size());
  std::uint8_t* out = parts[noise].extend((misses.size() * bits + 7) / 8);
  std::uint64_t held = 0;
  int held_bits = 0;
  for (const std::uint64_t miss : misses) {
    if (miss >> bits >= too_large) parts[heads].put(miss);
    *top++ = std::min<std::uint64_t>(miss >> bits, too_large);
    held |= (miss & ((1ULL << bits) - 1)) << held_bits;
    std::memcpy(out, &held, sizeof held);
    held_bits += bits;
    out += held_bits / 8;
    held >>= held_bits / 8 * 8;
    held_bits %= 8;
  }
}

template <class Visit>
void each_run(Column column, Visit visit) {
  for (std::size_t at = 1; at < column.size(); at += run_length)
    visit(column.subspan(at, std::min(run_length, column.size() - at)));
}

void put_column(Column column, Writers& parts) {
  const Reduction reduction = reduce(column);
  parts[heads].put(reduction);
  parts[heads].put(column.front());
  if (reduction.forecast != Forecast::constant)
    each_run(column, [&](Column run) { put_run(run, parts); });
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

void take_run(Column misses, Readers& parts) {
  const int bits = parts[heads].take<std::uint8_t>();
  const std::uint8_t* top = parts[tops].take(misses.size()).data();
  const std::uint8_t* in = parts[noise].take((misses.size() * bits + 7) / 8).data();
  // The part ends with a spare word, so that a whole one can be read anywhere in it.
  if (bits > max_noise_bits || parts[noise].rest.size() < 8) throw Malformed();
  for (std::size_t i = 0; i < misses.size(); ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, in + i * bits / 8, sizeof word);
    misses[i] = top[i] == too_large
                    ? parts[heads].take<std::uint64_t>()
                    : std::uint64_t{top[i]} << bits | (word >> i * bits % 8 & ((1ULL << bits) - 1));
  }
}

void take_column(Column column, Readers& parts) {
  const auto reduction = parts[heads].take<Reduction>();
  if (column.empty() || !reduction.is_sound()) throw Malformed();
  column.front() = parts[heads].take<std::uint64_t>();
  if (reduction.forecast != Forecast::constant)
    each_run(column, [&](Column run) { take_run(run, parts); });
  restore(column, reduction);
}

}  // namespace

Columns to_columns(wire::Words records) {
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
  parts[noise].put(std::uint64_t{0});

  whole.clear();
  const std::span compressible = std::span(parts).first(noise);
  for (const Writer& part : compressible)
    whole.put(static_cast<std::uint32_t>(part.bytes().size()));
  for (const Writer& part : compressible) whole.put(part.bytes().data(), part.bytes().size());
  return {whole.bytes(), parts[noise].bytes()};
}

bool from_columns(Columns columns, std::span<std::uint64_t> records) try {
  Reader whole{columns.compressible};
  const auto sizes = whole.take<Sizes>();
  Readers parts;
  for (std::size_t i = 0; i < sizes.size(); ++i) parts[i].rest = whole.take(sizes[i]);
  parts[noise].rest = columns.noise;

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
