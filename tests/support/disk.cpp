#include "disk.hpp"

#include <sqlite3.h>

#include <fstream>
#include <map>
#include <mutex>
#include <vector>

namespace davit::test {
namespace {

namespace fs = std::filesystem;

struct Content {
  std::string synced;
  /// Writes since, by offset. An empty one cuts the file off there.
  std::vector<std::pair<std::size_t, std::string>> pending;
};

struct OpenFile {
  fs::path path;
  const sqlite3_io_methods* real;
  sqlite3_io_methods ours;
};

struct State {
  std::mutex mutex;
  sqlite3_vfs* real = nullptr;
  sqlite3_vfs ours{};
  Disk::Fault fault = Disk::Fault::none;
  std::map<fs::path, Content> contents;
  std::map<sqlite3_file*, OpenFile> open;
};

State& state() {
  static State only;
  return only;
}

void put(std::string& file, std::size_t offset, std::string_view bytes) {
  file.resize(bytes.empty() ? offset : std::max(file.size(), offset + bytes.size()));
  file.replace(offset, bytes.size(), bytes);
}

int on_write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  const std::lock_guard lock(state().mutex);
  if (state().fault == Disk::Fault::full) return SQLITE_FULL;
  if (state().fault == Disk::Fault::write_error) return SQLITE_IOERR_WRITE;
  const OpenFile& own = state().open.at(file);
  state().contents[own.path].pending.emplace_back(
      offset, std::string(static_cast<const char*>(data), size));
  return own.real->xWrite(file, data, size, offset);
}

int on_truncate(sqlite3_file* file, sqlite3_int64 size) {
  const std::lock_guard lock(state().mutex);
  const OpenFile& own = state().open.at(file);
  state().contents[own.path].pending.emplace_back(size, "");
  return own.real->xTruncate(file, size);
}

int on_sync(sqlite3_file* file, int /*flags*/) {
  const std::lock_guard lock(state().mutex);
  if (state().fault == Disk::Fault::sync_error) return SQLITE_IOERR_FSYNC;
  Content& content = state().contents[state().open.at(file).path];
  for (const auto& [offset, bytes] : content.pending) put(content.synced, offset, bytes);
  content.pending.clear();
  return SQLITE_OK;
}

int on_open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* granted) {
  const int status = state().real->xOpen(state().real, name, file, flags, granted);
  if (status != SQLITE_OK || name == nullptr) return status;
  const std::lock_guard lock(state().mutex);
  OpenFile& own = state().open[file] = {name, file->pMethods, *file->pMethods};
  own.ours.xWrite = on_write;
  own.ours.xTruncate = on_truncate;
  own.ours.xSync = on_sync;
  file->pMethods = &own.ours;
  return status;
}

int on_delete(sqlite3_vfs* /*vfs*/, const char* name, int sync_folder) {
  const std::lock_guard lock(state().mutex);
  state().contents.erase(name);
  return state().real->xDelete(state().real, name, sync_folder);
}

}  // namespace

Disk::Disk() {
  State& s = state();
  s.real = sqlite3_vfs_find(nullptr);
  s.ours = *s.real;
  s.ours.zName = "forgetful";
  s.ours.xOpen = on_open;
  s.ours.xDelete = on_delete;
  sqlite3_vfs_register(&s.ours, 1);
}

Disk::~Disk() {
  sqlite3_vfs_unregister(&state().ours);
  sqlite3_vfs_register(state().real, 1);
  state().contents.clear();
  state().fault = Fault::none;
}

void Disk::fail(Fault fault) {
  const std::lock_guard lock(state().mutex);
  state().fault = fault;
}

void Disk::cut_power(const fs::path& folder, const fs::path& copy, double luck,
                     std::mt19937& random) {
  constexpr std::size_t sector = 4096;
  const std::lock_guard lock(state().mutex);
  fs::create_directories(copy);
  for (const auto& [path, content] : state().contents) {
    if (path.parent_path() != fs::canonical(folder)) continue;
    std::string left = content.synced;
    for (const auto& [offset, bytes] : content.pending) {
      for (std::size_t at = 0; at < bytes.size(); at += sector) {
        if (std::bernoulli_distribution(luck)(random))
          put(left, offset + at, std::string_view(bytes).substr(at, sector));
      }
    }
    std::ofstream(copy / path.filename(), std::ios::binary) << left;
  }
}

}  // namespace davit::test
