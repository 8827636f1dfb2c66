// Bytes from the network, as the hub takes them, into a real store.

#include "davit/wire/frame.hpp"
#include "../../sdk/hub/acknowledged.hpp"
#include "pipeline.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace davit;
  static const system::ScratchFolder folder;
  static store::Store store(folder.path());
  static const hub::Options options;
  const wire::ReceivedFrame received({data, size});
  const fb::wire::Frame* frame = received.get();
  if (frame == nullptr) return 0;

  hub::Memory memory;
  hub::Intake intake(store, options, memory);
  flatbuffers::FlatBufferBuilder builder;
  const auto take = [&](auto body) {
    hub::take_frame(
        intake, *wire::ReceivedFrame(wire::finish_frame(builder, frame->run(), body)).get(), {});
    builder.Clear();
  };
  take(fb::wire::CreateHelloDirect(builder, "station"));
  hub::take_frame(intake, *frame, {});

  // No fuzzer guesses a checksum, and any sender can compute one.
  const fb::wire::Batch* batch = frame->body_as_Batch();
  if (batch == nullptr || !wire::verify(wire::records_of(*batch), batch->count())) return 0;
  const wire::Words records = wire::records_of(*batch);
  const std::uint64_t next =
      store::find_source(store, hub::sdk_source_id(frame->run())).value().next_seq;
  take(fb::wire::CreateBatch(builder, next, batch->count(), wire::checksum(records),
                             builder.CreateVector(records.data(), records.size()),
                             batch->age_ms()));
  memory.lookouts.save(intake.write());
  test::digest(records);
  return 0;
}
