#include "acknowledged.hpp"

#include "davit/error.hpp"
#include "davit/wire/check.hpp"

namespace davit::hub {
namespace {

using fb::wire::Answer;

Answer take_batch(Intake& intake, store::Source& source, const fb::wire::Batch& batch) {
  if (batch.first() > source.next_seq) return Answer::resume;
  // Batches are resent whole, so one that starts before the cursor is already on disk.
  if (batch.first() < source.next_seq) return Answer::ack;

  const wire::Words records = wire::records_of(batch);
  if (wire::checksum(records) == batch.checksum() && wire::verify(records, batch.count())) {
    constexpr std::uint64_t longest_age_ms = std::uint64_t{1} << 40;
    const wire::Instant published =
        wire::now() - std::chrono::milliseconds(std::min(batch.age_ms(), longest_age_ms));
    if (intake.is_early(source, records, published)) return Answer::resume;
    intake.record(source, records, published);
  } else {
    // It is acknowledged all the same, or it would be resent for ever.
    intake.reject(source, "a batch of messages was damaged", wire::bytes_of(records),
                  batch.count());
  }
  source.next_seq += batch.count();
  store::save_source(intake.write(), source);
  return Answer::ack;
}

void take_hello(Intake& intake, store::Source& source, const fb::wire::Hello& hello) {
  if (hello.oldest() > source.next_seq) {
    // Some other data folder acknowledged these, or a spool lost them.
    source.unreported_loss += std::min<std::uint64_t>(hello.oldest() - source.next_seq, UINT32_MAX);
    source.next_seq = hello.oldest();
  }
  intake.greet(source);
  store::save_source(intake.write(), source);
}

}  // namespace

std::string sdk_source_id(std::uint64_t run) { return fmt::format("sdk:{:016x}", run); }

Reply take_frame(Intake& intake, const fb::wire::Frame& frame,
                 const std::optional<std::string>& keyed_station) {
  if (frame.version() != wire::protocol_version) {
    return {Answer::refused, 0,
            fmt::format("the hub speaks protocol version {}, and this SDK version {}",
                        wire::protocol_version, frame.version())};
  }
  const std::string id = sdk_source_id(frame.run());
  std::optional<store::Source> source = store::find_source(intake.write().store(), id);
  const fb::wire::Hello* hello = frame.body_as_Hello();
  const fb::wire::Goodbye* goodbye = frame.body_as_Goodbye();
  if (!source) {
    if (hello == nullptr) return {goodbye != nullptr ? Answer::closed : Answer::resume, 0, {}};
    const std::string_view station = wire::text(hello->station());
    source = store::Source{id, wire::name_problem(station) ? id : std::string(station)};
  }

  if (keyed_station && keyed_station != source->station) {
    return {Answer::refused, 0,
            fmt::format("this key is not allowed for the station \"{}\"; see `davit keys list`",
                        source->station)};
  }
  if (std::string objection = hello != nullptr ? intake.objection_to(source->station) : "";
      !objection.empty()) {
    return {Answer::refused, 0, std::move(objection)};
  }

  Answer answer = Answer::resume;
  if (hello != nullptr) {
    take_hello(intake, *source, *hello);
    answer = Answer::welcome;
  } else if (const auto* batch = frame.body_as_Batch()) {
    answer = take_batch(intake, *source, *batch);
  } else if (const auto* ping = frame.body_as_Ping()) {
    if (ping->sent() <= source->next_seq) answer = Answer::ack;
  } else if (goodbye != nullptr && goodbye->sent() <= source->next_seq) {
    intake.close(*source);
    store::forget_source(intake.write(), id);
    answer = Answer::closed;
  }
  return {answer, source->next_seq, source->refusal};
}

}  // namespace davit::hub
