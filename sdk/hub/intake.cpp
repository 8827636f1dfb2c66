#include "intake.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "davit/error.hpp"
#include "davit/store/rules.hpp"
#include "davit/telemetry/json.hpp"

namespace davit::hub {

void Intake::record(store::Source& source, wire::Words records) {
  const std::uint64_t* pending = records.data();
  for (const wire::Record record : wire::Each{records}) {
    const fb::Body type = record.message().body_type();
    if (type != fb::Body::Begin && type != fb::Body::End) continue;
    const std::uint64_t* here = record.words().data();
    const std::uint64_t* after = here + record.words().size();
    append(source, {std::exchange(pending, after), type == fb::Body::Begin ? here : after});
    if (type == fb::Body::Begin) {
      begin(source, record);
    } else {
      close(source);
    }
  }
  append(source, {pending, records.data() + records.size()});
}

void Intake::append(store::Source& source, wire::Words records) {
  if (records.empty()) return;
  if (!source.recording) {
    source.recording = store::open_recording(write_, nullptr, source.station, "");
    if (source.refusal.empty()) {
      refuse(source,
             "messages came outside any exercise, and were set aside. Send a begin first; a PUB "
             "socket must wait for the hub to connect before it does");
    }
  }
  wire::Records amended;
  if (source.unreported_loss > 0) {
    const wire::Record first(records.data());
    const std::uint64_t lost = std::exchange(source.unreported_loss, 0) + first.lost_before();
    wire::append(amended, first.bytes(),
                 std::min<std::uint64_t>(lost, std::numeric_limits<std::uint32_t>::max()));
    const wire::Words rest = records.subspan(amended.size());
    amended.insert(amended.end(), rest.begin(), rest.end());
    records = amended;
  }
  store::append_records(write_, *source.recording, records);
}

void Intake::begin(store::Source& source, wire::Record record) {
  source.unreported_loss += record.lost_before();
  close(source);
  try {
    telemetry::require_valid(record.message());
  } catch (const Error& error) {
    reject(source, error.what(), record.bytes(), 0);
    return;
  }
  source.recording = store::open_recording(write_, &record.message(), source.station, rule_set());
  happenings_.news.push_back(fmt::format("{}: recording {}", source.station,
                                         wire::text(record.message().body_as_Begin()->exercise())));
}

void Intake::close(store::Source& source) {
  const std::uint64_t lost = std::exchange(source.unreported_loss, 0);
  if (!source.recording) {
    if (lost > 0)
      report(fmt::format("{}: {} messages were lost between exercises", source.station, lost));
    return;
  }
  const store::RecordingId recording = *std::exchange(source.recording, std::nullopt);
  if (lost > 0) store::add_loss(write_, recording, static_cast<std::int64_t>(lost));
  if (const auto clash = store::close_recording(write_, recording)) refuse(source, *clash);
  happenings_.news.push_back(fmt::format("{}: stopped recording", source.station));
  happenings_.work_owed = true;
}

void Intake::suspend(const std::string& source_id) {
  const auto source = store::find_source(write_.store(), source_id);
  if (!source || !source->recording) return;
  store::suspend_recording(write_, *source->recording);
  report(fmt::format("{}: fell silent while recording; scoring what arrived", source->station));
  happenings_.work_owed = true;
}

void Intake::reject(store::Source& source, const std::string& reason, wire::Bytes bytes,
                    std::uint64_t messages) {
  store::keep_rejected(write_, source.recording, source.station, reason, bytes);
  source.unreported_loss += messages;
  refuse(source, reason);
}

void Intake::refuse(store::Source& source, const std::string& reason) {
  // A sender that repeats one mistake sixty times a second is logged once.
  if (reason != source.refusal) report(fmt::format("{}: {}", source.station, reason));
  source.refusal = reason;
}

const std::string& Intake::rule_set() {
  if (rule_set_) return *rule_set_;
  store::Rules rules;
  try {
    rules = store::rules_in_force(write_.store());
  } catch (const std::runtime_error& error) {
    // Recording matters more. The exercise takes its rules when it is scored.
    report(error.what());
  }
  return rule_set_.emplace(store::save_rules(write_, rules));
}

Happenings Intake::commit() {
  write_.commit();
  return std::move(happenings_);
}

}  // namespace davit::hub
