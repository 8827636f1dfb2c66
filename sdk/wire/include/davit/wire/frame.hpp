#pragma once

#include <cstdint>

#include "davit/schemas/wire_generated.h"
#include "davit/wire/records.hpp"

/// The frames of the acknowledged protocol, for both of its ends.
namespace davit::wire {

constexpr std::uint16_t protocol_version = 1;
constexpr std::size_t max_frame_bytes = 1024 * 1024;

/// Wraps the body that was just built in a Frame, and returns the builder's finished bytes.
template <class Table>
Bytes finish_frame(flatbuffers::FlatBufferBuilder& builder, std::uint64_t run,
                   flatbuffers::Offset<Table> body) {
  builder.Finish(fb::wire::CreateFrame(builder, protocol_version, run,
                                       fb::wire::BodyTraits<Table>::enum_value, body.Union()));
  return {builder.GetBufferPointer(), builder.GetSize()};
}

/// A frame from the network, copied to aligned storage and verified.
class ReceivedFrame {
 public:
  explicit ReceivedFrame(Bytes bytes);

  /// Null unless the bytes were a well-formed frame with a body.
  const fb::wire::Frame* get() const;

 private:
  Records storage_;
};

inline Words records_of(const fb::wire::Batch& batch) {
  return {batch.records()->data(), batch.records()->size()};
}

}  // namespace davit::wire
