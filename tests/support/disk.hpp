#pragma once

#include <filesystem>
#include <random>

namespace davit::test {

/// While it lives, SQLite in this process writes through it. It remembers what has been synced,
/// and fails on request. Close every connection before it goes.
class Disk {
 public:
  enum class Fault { none, full, write_error, sync_error };

  Disk();
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  ~Disk();

  static void fail(Fault fault);

  /// Writes to `copy` what a power cut now might leave of the files in `folder`: all that was
  /// synced, and each sector written since with the chance `luck`.
  static void cut_power(const std::filesystem::path& folder, const std::filesystem::path& copy,
                        double luck, std::mt19937& random);
};

}  // namespace davit::test
