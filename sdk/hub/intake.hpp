#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lookout.hpp"

namespace davit::hub {

/// What a transaction did, to be told once it has committed.
struct Happenings {
  std::vector<std::string> news;
  std::vector<std::string> troubles;
  bool work_owed = false;
};

/// One transaction of the hub: it sorts sources' records into recordings, at each begin and end
/// and where the operator has ordered a start. The caller saves the sources that it passes in.
class Intake {
 public:
  Intake(store::Store& store, Lookouts& lookouts) : write_(store), lookouts_(lookouts) {}

  /// Puts a source's station on the console before it has sent anything.
  void greet(const store::Source& source) { lookouts_.hear(write_.store(), source, 0); }

  /// `records` must have been verified.
  void record(store::Source& source, wire::Words records);

  /// Keeps bytes that could not be read, and counts `messages` as lost.
  void reject(store::Source& source, const std::string& reason, wire::Bytes bytes,
              std::uint64_t messages);

  /// Ends the source's recording, if it has one. `completed` is an end that was not an abort.
  void close(store::Source& source, bool completed = false);

  /// Has a silent source's exercise scored, while letting it continue later.
  void suspend(const std::string& source_id);

  void report(std::string trouble) { happenings_.troubles.push_back(std::move(trouble)); }

  store::Write& write() { return write_; }
  Happenings commit();

 private:
  void append(store::Source& source, wire::Words records);
  void begin(store::Source& source, wire::Record record);
  void open(store::Source& source, const fb::Message& begin, store::Lead lead);
  /// The orders for a source's station, if the operator has pressed start.
  std::optional<store::Orders> start_orders(const store::Source& source);
  void start(store::Source& source, const store::Orders& orders, const Lookout& lookout, double t);
  void stop(store::Source& source, double t);
  void refuse(store::Source& source, const std::string& reason);
  const std::string& rule_set();

  store::Write write_;
  Lookouts& lookouts_;
  std::optional<std::string> rule_set_;
  Happenings happenings_;
};

}  // namespace davit::hub
