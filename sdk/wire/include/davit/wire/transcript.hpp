#pragma once

#include <utility>

#include "davit/wire/records.hpp"

namespace davit::wire {

/// Messages that Davit writes itself: for a table's rows, a scenario, or an operator's marks.
class Transcript {
 public:
  flatbuffers::FlatBufferBuilder& builder() { return builder_; }

  /// Adds the table that was just built. `unknown` is the message's field of that name.
  template <class Table>
  Record add(flatbuffers::Offset<Table> body, const char* unknown = nullptr) {
    builder_.Finish(fb::CreateMessageDirect(builder_, fb::BodyTraits<Table>::enum_value,
                                            body.Union(), {}, unknown));
    const Record added = append(records_, {builder_.GetBufferPointer(), builder_.GetSize()});
    builder_.Clear();
    return added;
  }

  Record add(Record copied) { return append(records_, copied.bytes()); }

  const Records& records() const { return records_; }
  Records take() { return std::exchange(records_, {}); }

 private:
  flatbuffers::FlatBufferBuilder builder_;
  Records records_;
};

}  // namespace davit::wire
