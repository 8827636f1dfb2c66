#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "davit/capture.h"
#include "davit/wire/key.hpp"

namespace davit::capture {

/// A hub, how to be let in there, and where to keep what it has not yet taken.
struct Destination {
  /// Fills in the defaults. Throws if the key file cannot be read.
  Destination(const char* given_endpoint, const davit_options& options);

  std::string endpoint;
  std::optional<wire::StationKey> key;
  /// This hub's own, so that a spool goes to no other. Empty if there is to be no spool.
  std::filesystem::path spool_folder;
  std::uint64_t spool_bytes;
  std::uint64_t memory_bytes;
};

}  // namespace davit::capture
