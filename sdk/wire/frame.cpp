#include "davit/wire/frame.hpp"

namespace davit::wire {
namespace {

bool is_sound(Bytes bytes) {
  constexpr int max_depth = 4;
  constexpr int max_tables = 4;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size(), max_depth, max_tables);
  if (!fb::wire::VerifyFrameBuffer(verifier)) return false;
  const fb::wire::Frame& frame = *fb::wire::GetFrame(bytes.data());
  if (frame.body() == nullptr) return false;
  const fb::wire::Batch* batch = frame.body_as_Batch();
  return batch == nullptr || (batch->records()->Data() - bytes.data()) % 8 == 0;
}

}  // namespace

ReceivedFrame::ReceivedFrame(Bytes bytes) {
  if (bytes.size() > max_frame_bytes || !is_sound(append(storage_, bytes).bytes())) {
    storage_.clear();
  }
}

const fb::wire::Frame* ReceivedFrame::get() const {
  return storage_.empty() ? nullptr : fb::wire::GetFrame(Record(storage_.data()).bytes().data());
}

}  // namespace davit::wire
