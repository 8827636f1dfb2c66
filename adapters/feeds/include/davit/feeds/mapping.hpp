#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "davit/feeds/decoder.hpp"
#include "davit/table/table.hpp"

namespace davit::feeds {

struct Mapping;

/// A mapping file, which says where a simulator's own records keep each thing, and in what unit.
class MappingFile {
 public:
  /// Throws, naming the line and the key.
  explicit MappingFile(const std::filesystem::path& path);

  /// With the file's kind and scenario, where `given` has none.
  Particulars completing(Particulars given) const;

  /// For JSON objects, one after another or in an array.
  std::unique_ptr<Decoder> json_decoder() const;

  /// A log in a table. Throws, naming the line.
  Output read_track(const std::filesystem::path& path, const table::Options& options) const;

 private:
  std::shared_ptr<const Mapping> mapping_;
};

}  // namespace davit::feeds
