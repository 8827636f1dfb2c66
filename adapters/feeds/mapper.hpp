#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>

#include "fields.hpp"

namespace davit::feeds {

/// One of a simulator's records: a JSON object, or a table's row. A getter gives nothing for a
/// field that is absent or blank, and throws for one of the wrong kind.
class Row {
 public:
  virtual ~Row() = default;
  virtual std::optional<double> number(const std::string& field) const = 0;
  virtual std::optional<wire::Instant> date(const std::string& field) const = 0;
  virtual std::string text(const std::string& field) const = 0;
  virtual void each(const std::string& field,
                    const std::function<void(const Row&)>& visit) const = 0;
};

/// Turns rows into messages. Time counts from the first row's.
class Mapper {
 public:
  Mapper(const Mapping& mapping, Output& output);

  /// `arrived_s` serves if the mapping names no time. Throws if a value is unfit.
  void take(const Row& row, std::optional<double> arrived_s);

 private:
  /// Nothing for a row that is to be passed over.
  std::optional<double> time_of(const Row& row, std::optional<double> arrived_s);
  void add_scene(double t);
  void add_position(const Row& row, const TrackFields& track, double t);
  void add_conditions(const Row& row, double t);
  void add_task(const Row& row, double t);
  template <class Table>
  void add(flatbuffers::Offset<Table> body);

  const Mapping& mapping_;
  Output& output_;
  wire::Transcript draft_;
  std::optional<double> zero_s_;
  std::optional<double> last_s_;
  /// A time that fell back, until the next shows whether it was a rewind.
  std::optional<double> stray_s_;
  /// Of the mapping's tasks at set times, those up to this have been set.
  double tasks_set_s_ = -1;
  std::set<std::string, std::less<>> declared_;
  std::array<std::optional<double>, 3> weather_;
  /// The tasks that rows have set, and their targets, by time.
  std::multimap<double, std::pair<std::string, std::string>> tasks_;
};

}  // namespace davit::feeds
