#include "spool.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "davit/wire/frame.hpp"

namespace davit::capture {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view format_line = "davit spool 1";
constexpr std::uint64_t file_bytes = 4 << 20;
/// The simulator needs its disk too.
constexpr std::uint64_t bytes_left_free = 256 << 20;

/// The numbers in each name of the form RUN-FILE.spool.
std::map<std::uint64_t, std::set<std::uint64_t>> files_by_run(const fs::path& folder) {
  std::map<std::uint64_t, std::set<std::uint64_t>> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (entry->path().extension() != ".spool") continue;
    std::istringstream name(entry->path().stem().string());
    name.imbue(std::locale::classic());
    std::uint64_t run = 0;
    std::uint64_t file = 0;
    if (name >> run && name.get() == '-' && name >> file) found[run].insert(file);
  }
  return found;
}

}  // namespace

Spool::Spool(const Destination& destination, std::uint64_t run, std::string station)
    : destination_(destination), run_(run), station_(std::move(station)) {}

Spool::~Spool() {
  if (!claim_ || !files_.empty()) return;
  claim_.reset();
  std::error_code ignored;
  fs::remove(path_of(".lock"), ignored);
}

fs::path Spool::path_of(const std::string& ending) const {
  return destination_.spool_folder / (std::to_string(run_) + ending);
}

fs::path Spool::path_of(std::uint64_t file) const {
  return path_of('-' + std::to_string(file) + ".spool");
}

std::vector<std::uint64_t> Spool::runs_in(const fs::path& folder) {
  // The oldest first, so that a station's exercises arrive in their order.
  std::multimap<fs::file_time_type, std::uint64_t> by_age;
  for (const auto& entry : files_by_run(folder)) {
    std::error_code ignored;
    by_age.emplace(fs::last_write_time(folder / (std::to_string(entry.first) + ".lock"), ignored),
                   entry.first);
  }
  std::vector<std::uint64_t> runs(by_age.size());
  std::ranges::transform(by_age, runs.begin(), [](const auto& entry) { return entry.second; });
  return runs;
}

bool Spool::claim() {
  if (!claim_ && !claim_.emplace(path_of(".lock")).is_ours()) claim_.reset();
  return claim_.has_value();
}

std::optional<std::vector<std::pair<Spool::Label, Spool::Place>>> Spool::inherit() {
  if (!claim()) return std::nullopt;
  std::vector<std::pair<Label, Place>> batches;
  auto files = files_by_run(destination_.spool_folder);
  for (const std::uint64_t file : files[run_]) survey(file, batches);
  return batches;
}

void Spool::survey(std::uint64_t file, std::vector<std::pair<Label, Place>>& batches) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(path_of(file), error);
  std::ifstream in(path_of(file), std::ios::binary);
  std::string format;
  std::string station;
  std::getline(in, format) && std::getline(in, station);
  // A newer SDK's file is left for a newer SDK.
  if (error || (in && format != format_line)) return;
  files_[file] = size;
  if (in) station_ = station;

  for (Label label{}; in.read(reinterpret_cast<char*>(&label), sizeof label);) {
    const auto offset = static_cast<std::uint64_t>(in.tellg());
    const bool follows =
        batches.empty() || label.first >= batches.back().first.first + batches.back().first.count;
    if (!follows || label.count == 0 || label.count > label.words ||
        label.words >= wire::max_frame_bytes / 8 - 32 || offset + label.words * 8 > size) {
      return;
    }
    batches.emplace_back(label, Place{file, offset});
    in.seekg(static_cast<std::streamoff>(label.words * 8), std::ios::cur);
  }
}

bool Spool::start_file() {
  const fs::path& folder = destination_.spool_folder;
  std::uint64_t held_bytes = 0;
  for (const auto& file : files_) held_bytes += file.second;
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (error || held_bytes >= destination_.spool_bytes ||
      fs::space(folder, error).available < bytes_left_free || !claim()) {
    return false;
  }
  writer_ = std::ofstream(path_of(next_file_), std::ios::binary);
  if (!writer_) return false;
  writer_ << format_line << '\n' << station_ << '\n';
  files_[next_file_++] = format_line.size() + station_.size() + 2;
  return true;
}

std::optional<Spool::Place> Spool::write(const Label& label, wire::Words records) {
  if (destination_.spool_folder.empty() || Clock::now() < next_try_) return std::nullopt;
  if (writer_.is_open() || start_file()) {
    writer_.write(reinterpret_cast<const char*>(&label), sizeof label);
    writer_.write(reinterpret_cast<const char*>(records.data()),
                  static_cast<std::streamsize>(records.size_bytes()));
    if (writer_.flush()) {
      auto& [file, size] = *files_.rbegin();
      const Place place{file, size + sizeof label};
      size = place.offset + records.size_bytes();
      if (size >= file_bytes) writer_.close();
      return place;
    }
  }
  writer_.close();
  next_try_ = Clock::now() + 1s;
  return std::nullopt;
}

wire::Records Spool::read(const Label& label, Place place) const {
  wire::Records records(label.words);
  std::ifstream in(path_of(place.file), std::ios::binary);
  in.seekg(static_cast<std::streamoff>(place.offset));
  if (!in.read(reinterpret_cast<char*>(records.data()),
               static_cast<std::streamsize>(label.words * 8)))
    records.clear();
  return records;
}

void Spool::drop_before(std::optional<Place> needed) {
  if (!needed && writer_.is_open()) writer_.close();
  while (!files_.empty() && (!needed || files_.begin()->first < needed->file)) {
    std::error_code ignored;
    fs::remove(path_of(files_.begin()->first), ignored);
    files_.erase(files_.begin());
  }
}

}  // namespace davit::capture
