#pragma once

#include <cstdint>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "davit/wire/records.hpp"
#include "destination.hpp"
#include "system.hpp"

namespace davit::capture {

/// One run's unacknowledged batches on disk, in numbered files that are deleted as the hub takes
/// them. What is written outlives the process, but is not synced against a power cut.
class Spool {
 public:
  /// Precedes each batch's records in a file.
  struct Label {
    std::uint64_t first;
    std::uint64_t count;
    std::int64_t sealed_ms;
    std::uint64_t words;
    std::uint64_t checksum;
  };
  struct Place {
    std::uint64_t file;
    std::uint64_t offset;
  };

  /// Touches no file yet.
  Spool(const Destination& destination, std::uint64_t run, std::string station);
  ~Spool();

  /// The runs that have files in a folder, whether or not their simulators still live.
  static std::vector<std::uint64_t> runs_in(const std::filesystem::path& folder);

  /// Takes over the files of a run that has died, and lists their batches up to any damage.
  /// Nothing if someone else has them.
  std::optional<std::vector<std::pair<Label, Place>>> inherit();

  const std::string& station() const { return station_; }

  /// Nothing if there is no room, or no spool.
  std::optional<Place> write(const Label& label, wire::Words records);

  /// Empty if the file is gone.
  wire::Records read(const Label& label, Place place) const;

  /// Deletes the files before `needed`; all of them if nothing is.
  void drop_before(std::optional<Place> needed);

 private:
  std::filesystem::path path_of(const std::string& ending) const;
  std::filesystem::path path_of(std::uint64_t file) const;
  bool claim();
  bool start_file();
  void survey(std::uint64_t file, std::vector<std::pair<Label, Place>>& batches);

  const Destination& destination_;
  std::uint64_t run_;
  std::string station_;
  std::optional<Claim> claim_;
  /// The size of each file.
  std::map<std::uint64_t, std::uint64_t> files_;
  std::uint64_t next_file_ = 0;
  std::ofstream writer_;
  Clock::time_point next_try_;
};

}  // namespace davit::capture
