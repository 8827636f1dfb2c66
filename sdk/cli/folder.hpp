#pragma once

#include "commands.hpp"
#include "console.hpp"

namespace davit::cli {

/// An open data folder, with a pipeline that shows its progress.
struct Folder {
  explicit Folder(const Common& common)
      : store(common.data_folder()),
        pipeline(store, {.on_progress = [](std::int64_t done, std::int64_t left) {
                   show_progress("Scoring", done, done + left);
                 }}) {}

  store::Store store;
  pipeline::Pipeline pipeline;
};

/// Where an export went, for the record of copies.
inline std::string place_of(const std::filesystem::path& output) {
  return output.empty() ? "standard output" : std::filesystem::absolute(output).string();
}

/// Throws if any job has failed.
void require_no_failures(pipeline::Pipeline& pipeline);

}  // namespace davit::cli
