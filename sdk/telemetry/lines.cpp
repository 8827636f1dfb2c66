#include "davit/telemetry/lines.hpp"

#include <limits>
#include <unordered_set>
#include <utility>

#include "davit/error.hpp"
#include "davit/system/files.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/wire/check.hpp"

namespace davit::telemetry {
namespace {

constexpr std::size_t max_line_bytes = 1 << 20;

/// An imported log may have no start, which a simulator's begin must.
constexpr std::string_view undated = R"(,"started":"unknown")";

wire::Bytes read_undated(JsonReader& reader, std::string line) {
  const std::size_t at = line.find(undated);
  require_valid(*fb::GetMessage(
      reader.read(std::string(line).replace(at, undated.size(), R"(,"started":"1970-01-01")"))
          .data()));
  return reader.read(line.erase(at, undated.size()));
}

/// Ends the line of an invalid message that a hub has kept, so that it is read back as it was.
constexpr std::string_view faulty = R"(,"faulty":true})";

/// Judges one exercise's messages, some of whose times are right although they are out of range.
class Validity {
 public:
  void follow(const fb::Message& message) {
    if (const auto* begin = message.body_as_Begin()) clock_s_ = begin->clock_s().value_or(0);
    has_joined_ = has_joined_ || message.body_type() == fb::Body::Join;
  }

  /// What is to be checked: the message, or a copy at time 0. Valid until the next call.
  const fb::Message& to_check(wire::Bytes bytes) {
    const fb::Message& message = *fb::GetMessage(bytes.data());
    const std::optional<double> t =
        message.body() != nullptr ? wire::time_of(message) : std::nullopt;
    if (!t || (*t >= 0 && *t <= wire::max_time_s) || !excuses(*t)) return message;
    copy_.clear();
    fb::Message& copy = wire::edit(copy_, wire::append(copy_, bytes));
    wire::set_time(copy, 0);
    return copy;
  }

 private:
  bool excuses(double t) const {
    // A joined source's times are filled in by the hub, which may have had no clock to read.
    if (t == wire::now_s && has_joined_) return true;
    // The hub lets into a run what was stamped up to a second before the operator started it.
    return clock_s_ != 0 && t >= clock_s_ - 1 && t <= clock_s_ + wire::max_time_s;
  }

  double clock_s_ = 0;
  bool has_joined_ = false;
  wire::Records copy_;
};

/// The exercise that the lines so far belong to.
struct Draft {
  wire::Records records;
  bool ended = false;
  Validity validity;
  std::uint64_t next_seq = 0;
  std::unordered_set<std::string> entities;

  void add(wire::Bytes bytes, const fb::Message& message) {
    const bool begins = message.body_type() == fb::Body::Begin;
    if (records.empty() && !begins) throw Error("an exercise must start with a begin message");
    if (ended && message.body_type() != fb::Body::Join) {
      throw Error("this comes after the exercise's end; only a join or a new begin may");
    }
    if (const auto* entity = message.body_as_Entity()) entities.emplace(wire::text(entity->id()));
    if (entities.size() > max_entities)
      throw Error("the exercise has more than the limit of {} entities", max_entities);
    if (records.size() * 8 > max_exercise_bytes) {
      throw Error("the exercise is larger than the limit of {} GiB", max_exercise_bytes >> 30);
    }
    const std::uint64_t seq = message.seq().value_or(next_seq);
    const std::uint64_t lost = begins ? 0 : seq - next_seq;
    if (lost > std::numeric_limits<std::uint32_t>::max()) {
      throw Error("seq is {} where {} was due", seq, next_seq);
    }
    wire::append(records, bytes, static_cast<std::uint32_t>(lost));
    next_seq = seq + 1;
    validity.follow(message);
    ended = message.body_type() == fb::Body::End;
  }
};

}  // namespace

void read_exercises(const std::filesystem::path& path,
                    const std::function<void(wire::Records)>& take, Ranges ranges) {
  std::ifstream file = system::open_file(path);
  read_exercises(file, path, 1, take, ranges);
}

void read_exercises(std::istream& file, const std::string& name, std::size_t number,
                    const std::function<void(wire::Records)>& take, Ranges ranges) {
  std::string buffer(max_line_bytes, '\0');
  JsonReader reader;
  Draft draft;

  for (; file.getline(buffer.data(), max_line_bytes); ++number) {
    std::string_view line(buffer.data(), file.gcount() - (file.eof() ? 0 : 1));
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    wire::Records finished;
    try {
      if (line.ends_with('\r')) line.remove_suffix(1);
      const bool is_faulty = line.ends_with(faulty);
      wire::Bytes bytes =
          is_faulty ? reader.read(std::string(line.substr(0, line.size() - faulty.size())) + '}')
                    : reader.read(line);
      const bool is_undated = fb::GetMessage(bytes.data())->body_type() == fb::Body::Begin &&
                              line.find(undated) != std::string_view::npos;
      if (is_undated) bytes = read_undated(reader, std::string(line));
      const fb::Message& message = *fb::GetMessage(bytes.data());
      const bool is_checked = message.body_type() == fb::Body::Begin
                                  ? !is_undated
                                  : ranges == Ranges::checked && !is_faulty;
      if (is_checked) require_valid(draft.validity.to_check(bytes));
      if (message.body_type() == fb::Body::Begin) finished = std::exchange(draft, {}).records;
      draft.add(bytes, message);
    } catch (const Error& error) {
      throw Error("{}:{}: {}. Mend or remove that line", name, number, error.what());
    }
    if (!finished.empty()) take(std::move(finished));
  }
  if (file.bad()) throw Error("{}: cannot be read: {}", name, system::last_cause());
  if (!file.eof()) {
    throw Error("{}:{}: the line is longer than the limit of 1 MiB. Give one message a line", name,
                number);
  }
  if (draft.records.empty()) throw Error("{}: holds no telemetry", name);
  take(std::move(draft.records));
}

void write_lines(wire::Words records, const std::function<void(const std::string&)>& take) {
  std::uint64_t seq = 0;
  Validity validity;
  for (const wire::Record record : wire::Each{records}) {
    std::string line = to_json(record.message());
    if (const fb::Begin* begin = record.message().body_as_Begin();
        begin != nullptr && begin->started() == nullptr)
      line.insert(line.size() - 1, undated);
    seq += record.lost_before();
    // A jump in seq is how a file shows a gap.
    if (record.lost_before() > 0) line.insert(line.size() - 1, fmt::format(",\"seq\":{}", seq));
    validity.follow(record.message());
    if (record.message().body_type() != fb::Body::Begin &&
        wire::check(validity.to_check(record.bytes())))
      line.replace(line.size() - 1, 1, faulty);
    take(line);
    ++seq;
  }
}

}  // namespace davit::telemetry
