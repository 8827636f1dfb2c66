#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "davit/schemas/telemetry_generated.h"

/// Messages laid end to end, as batches, chunks and the worker's pipe carry them. A record is one
/// header word (the size in its low half, the number of messages lost just before it in its high
/// half), then a FlatBuffer padded to whole words. Counting in words keeps every message aligned.
namespace davit::wire {

using Bytes = std::span<const std::uint8_t>;
using Words = std::span<const std::uint64_t>;
using Records = std::vector<std::uint64_t>;

constexpr std::size_t max_message_bytes = 256 * 1024;

constexpr std::size_t words_for(std::size_t bytes) { return (bytes + 7) / 8; }

inline Bytes bytes_of(Words words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()};
}

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// A string field's text; empty if the field is absent.
inline std::string_view text(const flatbuffers::String* field) {
  return field != nullptr ? std::string_view(field->c_str(), field->size()) : std::string_view();
}

/// A view of one record, and an iterator to the next.
class Record {
 public:
  explicit Record(const std::uint64_t* header) : header_(header) {}

  std::uint32_t size() const { return static_cast<std::uint32_t>(*header_); }
  std::uint32_t lost_before() const { return static_cast<std::uint32_t>(*header_ >> 32); }
  Words words() const { return {header_, 1 + words_for(size())}; }
  Bytes bytes() const { return bytes_of(words().subspan(1)).first(size()); }
  const fb::Message& message() const { return *fb::GetMessage(header_ + 1); }

  Record operator*() const { return *this; }
  Record& operator++() {
    header_ += words().size();
    return *this;
  }
  bool operator==(const Record&) const = default;

 private:
  const std::uint64_t* header_;
};

/// The records in words that are known to be well formed: `for (Record r : Each{words})`.
struct Each {
  Words words;

  Record begin() const { return Record(words.data()); }
  Record end() const { return Record(words.data() + words.size()); }
};

/// Copies a message to the end of `records`, and returns the copy.
Record append(Records& records, Bytes message, std::uint32_t lost_before = 0);

/// The message of a record that lies in `records`, to change in place.
inline fb::Message& edit(Records& records, Record record) {
  return *flatbuffers::GetMutableRoot<fb::Message>(
      &records[record.words().data() - records.data()] + 1);
}

/// Whether aligned, untrusted bytes are a Message that is safe to read.
bool verify(Bytes message);

/// Whether untrusted words are exactly `count` records, each safe to read.
bool verify(Words records, std::size_t count);

/// Notices damage, not forgery. It is written here so that the capture SDK needs no more libraries.
std::uint64_t checksum(Words words);

}  // namespace davit::wire
