#include "davit/feeds/decoder.hpp"

#include <algorithm>

#include "davit/error.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/wire/check.hpp"

namespace davit::feeds {

void Output::pass_over(const std::string& cause) {
  constexpr std::size_t max_causes = 50;
  ++passed_over[passed_over.size() < max_causes || passed_over.contains(cause) ? cause
                                                                               : "other causes"];
}

std::vector<std::string> Output::warnings() const {
  std::vector<std::string> texts;
  texts.reserve(passed_over.size());
  for (const auto& [cause, count] : passed_over)
    texts.push_back(
        fmt::format("Passed over {}{}", cause, count > 1 ? fmt::format(", {} times", count) : ""));
  return texts;
}

wire::Records begin_message(const Particulars& p) {
  const auto given = [](const std::string& text) { return text.empty() ? nullptr : text.c_str(); };
  const auto add = [&](wire::Transcript& to, const char* started) {
    return to.add(fb::CreateBeginDirect(to.builder(), given(p.exercise), given(p.trainee),
                                        given(p.scenario), given(p.kind), started));
  };
  // A log may lack its start, which nothing else may.
  wire::Transcript begin;
  telemetry::require_valid(
      add(begin, p.started.empty() ? "1970-01-01" : p.started.c_str()).message());
  begin.take();
  add(begin, given(p.started));
  return begin.take();
}

wire::Records end_message(double t) {
  wire::Transcript end;
  end.add(fb::CreateEnd(end.builder(), t));
  return end.take();
}

double clock_after(wire::Words messages, double t) {
  for (const wire::Record record : wire::Each{messages}) {
    const double own = wire::time_of(record.message()).value_or(t);
    t = record.message().body_type() == fb::Body::Rewind ? own : std::max(t, own);
  }
  return t;
}

wire::Records as_exercise(const Particulars& particulars, wire::Words messages) {
  const double end_s = clock_after(messages);
  if (end_s > wire::max_time_s) {
    throw Error(
        "it lasts {:.0f} s, and the limit is 24 hours. Split it, or check the unit of its time",
        end_s);
  }
  wire::Records exercise = begin_message(particulars);
  const wire::Records end = end_message(end_s);
  exercise.reserve(exercise.size() + messages.size() + end.size());
  exercise.insert(exercise.end(), messages.begin(), messages.end());
  exercise.insert(exercise.end(), end.begin(), end.end());
  return exercise;
}

}  // namespace davit::feeds
