#include "davit/wire/records.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <numeric>

namespace davit::wire {

static_assert(std::endian::native == std::endian::little, "records are little-endian words");

Record append(Records& records, Bytes message, std::uint32_t lost_before) {
  const std::size_t header = records.size();
  records.resize(header + 1 + words_for(message.size()));
  records[header] = message.size() | std::uint64_t{lost_before} << 32;
  if (!message.empty()) std::memcpy(&records[header + 1], message.data(), message.size());
  return Record(&records[header]);
}

[[gnu::flatten]] bool verify(Bytes message) {
  constexpr int max_depth = 4;
  constexpr int max_tables = 16;
  if (message.size() > max_message_bytes) return false;
  flatbuffers::Verifier verifier(message.data(), message.size(), max_depth, max_tables);
  if (!fb::VerifyMessageBuffer(verifier)) return false;
  const fb::Message& root = *fb::GetMessage(message.data());
  // The verifier passes a type with no body, and a vector of structs that is only half aligned.
  if (root.body_type() != fb::Body::NONE && root.body() == nullptr) return false;
  const fb::Entity* entity = root.body_as_Entity();
  return entity == nullptr || entity->outline() == nullptr || entity->outline()->size() == 0 ||
         (entity->outline()->Data() - message.data()) % alignof(fb::Vertex) == 0;
}

bool verify(Words records, std::size_t count) {
  for (; !records.empty(); --count) {
    const Record record(records.data());
    const std::size_t words = 1 + words_for(record.size());
    if (count == 0 || words > records.size() || !verify(record.bytes())) return false;
    records = records.subspan(words);
  }
  return count == 0;
}

std::uint64_t checksum(Words words) {
  // Each step can be undone, since the factor is odd, so no change to one word can cancel out.
  const auto mix = [](std::uint64_t hash, std::uint64_t word) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return std::rotl((hash ^ word) * golden_ratio, 29);
  };
  // Four chains, which the processor runs side by side.
  std::array<std::uint64_t, 4> h{words.size(), 1, 2, 3};
  for (; words.size() >= h.size(); words = words.subspan(h.size())) {
    h = {mix(h[0], words[0]), mix(h[1], words[1]), mix(h[2], words[2]), mix(h[3], words[3])};
  }
  return std::accumulate(words.begin(), words.end(),
                         std::accumulate(h.begin(), h.end(), std::uint64_t{0}, mix), mix);
}

}  // namespace davit::wire
