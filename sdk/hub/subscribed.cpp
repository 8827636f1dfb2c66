#include "subscribed.hpp"

#include <algorithm>
#include <limits>

#include "davit/error.hpp"
#include "davit/telemetry/json.hpp"

namespace davit::hub {
namespace {

/// The message as an aligned FlatBuffer, valid until the next call.
wire::Bytes decode(std::string_view payload) {
  thread_local telemetry::JsonReader reader;
  thread_local wire::Records aligned;
  // A FlatBuffer starts with a small offset, and JSON never holds a zero byte.
  if (payload.size() < 4 || payload[3] != '\0') {
    // C programs often send the terminator too.
    if (payload.ends_with('\0')) payload.remove_suffix(1);
    return reader.read(payload);
  }
  aligned.clear();
  const wire::Bytes message = wire::append(aligned, wire::bytes_of(payload)).bytes();
  if (!wire::verify(message)) throw Error("the bytes are not a FlatBuffers Message");
  return message;
}

}  // namespace

void set_aside(Intake& intake, const std::string& station, std::span<const std::string> payloads,
               const std::string& reason) {
  for (const std::string& payload : payloads) {
    store::keep_rejected(intake.write(), {}, station, reason, wire::bytes_of(payload));
  }
  intake.report(fmt::format("published messages were set aside: {}", reason));
}

void take_published(Intake& intake, const std::string& station,
                    std::span<const std::string> payloads) {
  if (const std::string objection = intake.objection_to(station); !objection.empty()) {
    return set_aside(intake, station, payloads, objection);
  }
  const std::string id = std::string(pub_source_prefix) + station;
  store::Source source =
      store::find_source(intake.write().store(), id).value_or(store::Source{id, station});
  wire::Records records;
  const auto flush = [&] {
    intake.record(source, records, wire::now());
    records.clear();
  };

  for (const std::string& payload : payloads) {
    wire::Bytes bytes;
    try {
      bytes = decode(payload);
    } catch (const Error& error) {
      flush();
      intake.reject(source, error.what(), wire::bytes_of(payload), 1);
      ++source.next_seq;
      continue;
    }
    const fb::Message& message = *fb::GetMessage(bytes.data());
    const std::uint64_t seq = message.seq().value_or(source.next_seq);
    // A simulator that sends no begin counts from its own start, which the hub may have missed.
    const bool starts_counting = seq != source.next_seq && (seq == 0 || source.next_seq == 0);
    if (message.body_type() == fb::Body::Begin || starts_counting) flush();
    if (message.body_type() == fb::Body::Begin) {
      source.refusal.clear();
      source.next_seq = seq;
    } else if (starts_counting && source.lead != store::Lead::simulator) {
      source.next_seq = seq;
    } else if (seq < source.next_seq) {
      flush();
      // The unreadable message before this one was an extra, and took no number.
      const std::uint64_t extras = source.next_seq - seq;
      if (extras > source.unreported_loss) {
        intake.reject(source, "its seq had been used before; was a begin lost?", bytes, 0);
        continue;
      }
      source.unreported_loss -= extras;
      source.next_seq = seq;
    }
    wire::append(
        records, bytes,
        std::min<std::uint64_t>(seq - source.next_seq, std::numeric_limits<std::uint32_t>::max()));
    source.next_seq = seq + 1;
  }
  flush();
  store::save_source(intake.write(), source);
}

}  // namespace davit::hub
