#pragma once

#include <map>
#include <string>
#include <vector>

#include "davit/records/records.hpp"
#include "davit/store/chunks.hpp"

namespace davit::records {

/// The exercises of one import, checked against the store and one another, and not yet stored.
class Consignment {
 public:
  explicit Consignment(pipeline::Pipeline& pipeline) : pipeline_(pipeline) {}

  /// `origin` is the file, and perhaps the line. Throws if the id is taken by other content.
  void add(const std::string& origin, wire::Words exercise);

  void note(std::string text) { result_.notes.push_back(std::move(text)); }

  /// Stores and scores them all.
  Imported deliver();

 private:
  pipeline::Pipeline& pipeline_;
  std::vector<store::Packed> exercises_;
  std::map<std::string, std::size_t> index_;
  Imported result_;
};

/// Writes a table's rows as the telemetry that they stand for, so that one pipeline serves all.
class Transcript {
 public:
  flatbuffers::FlatBufferBuilder& builder() { return builder_; }

  /// Adds the table that was just built.
  template <class Table>
  void add(flatbuffers::Offset<Table> body) {
    builder_.Finish(fb::CreateMessage(builder_, fb::BodyTraits<Table>::enum_value, body.Union()));
    wire::append(records_, {builder_.GetBufferPointer(), builder_.GetSize()});
    builder_.Clear();
  }

  wire::Words records() const { return records_; }

 private:
  flatbuffers::FlatBufferBuilder builder_;
  wire::Records records_;
};

/// Null for a column that is absent or a cell that is blank.
const char* optional_id(const table::Table& table, const table::Row& row,
                        std::optional<table::Column> column);

}  // namespace davit::records
