#pragma once

#include <optional>
#include <string>
#include <vector>

#include "davit/store/sources.hpp"

namespace davit::hub {

/// What a transaction did, to be told once it has committed.
struct Happenings {
  std::vector<std::string> news;
  std::vector<std::string> troubles;
  bool work_owed = false;
};

/// One transaction of the hub: it sorts sources' records into recordings, at each begin and end.
/// The caller saves the sources that it passes in.
class Intake {
 public:
  explicit Intake(store::Store& store) : write_(store) {}

  /// `records` must have been verified.
  void record(store::Source& source, wire::Words records);

  /// Keeps bytes that could not be read, and counts `messages` as lost.
  void reject(store::Source& source, const std::string& reason, wire::Bytes bytes,
              std::uint64_t messages);

  /// Ends the source's recording, if it has one.
  void close(store::Source& source);

  /// Has a silent source's exercise scored, while letting it continue later.
  void suspend(const std::string& source_id);

  void report(std::string trouble) { happenings_.troubles.push_back(std::move(trouble)); }

  store::Write& write() { return write_; }
  Happenings commit();

 private:
  void append(store::Source& source, wire::Words records);
  void begin(store::Source& source, wire::Record record);
  void refuse(store::Source& source, const std::string& reason);
  const std::string& rule_set();

  store::Write write_;
  std::optional<std::string> rule_set_;
  Happenings happenings_;
};

}  // namespace davit::hub
