#include "parts.hpp"

#include <fmt/core.h>

#include <cmath>

namespace davit::debrief {
namespace {

Json value_of(const store::Score& score) {
  if (!score.value) return json_of(score.text);
  // Counts are stored as reals, and should not print as 30.0.
  const bool is_whole = std::abs(*score.value) < 1e15 && *score.value == std::floor(*score.value);
  return is_whole ? Json(std::llround(*score.value)) : Json(*score.value);
}

}  // namespace

std::string dump(const Json& view) {
  return view.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json json_of(store::Number number) { return number ? Json(*number) : Json(); }

Json json_of(Store& store, const store::Exercise& e) {
  // Field by field, since a braced list builds each pair as a list first, and this runs for
  // every row of the longest listing.
  Json::object_t row;
  row.reserve(17);
  row.emplace_back("exercise", e.id);
  row.emplace_back("trainee", json_of(e.trainee));
  row.emplace_back("scenario", e.scenario);
  row.emplace_back("state", e.state);
  row.emplace_back("messages", e.messages);
  row.emplace_back("lost", e.lost);
  row.emplace_back("kind", e.kind);
  row.emplace_back("started", json_of(e.started));
  row.emplace_back("station", json_of(e.station));
  row.emplace_back("name", json_of(e.name));
  row.emplace_back("signed", e.is_signed);
  row.emplace_back("passes", e.passes);
  row.emplace_back("results", e.results);
  row.emplace_back("unsettled", e.unsettled);
  row.emplace_back("flagged", e.flagged);
  row.emplace_back("aborted", e.aborted);
  row.emplace_back("lttc_s",
                   e.results > 0 ? Json() : json_of(store::metric(store, e.id, "lttc_s")));
  return row;
}

Json json_of(Store& store, const store::Decision& d) {
  const auto id_of = [](std::optional<store::DecisionId> id) { return id ? Json(*id) : Json(); };
  return {{"decision", d.id},
          {"exercise", json_of(d.exercise)},
          {"action", d.action},
          {"task", json_of(d.task)},
          {"value", d.action == "rubric"  ? hashes_of(store, d.value).front()
                    : d.action == "adopt" ? hashes_of(store, d.value).back()
                                          : json_of(d.value)},
          {"previous", json_of(d.previous)},
          {"by", d.by},
          {"reason", json_of(d.reason)},
          {"made", d.made},
          {"undoes", id_of(d.undoes)},
          {"undone_by", id_of(d.undone_by)}};
}

Json scores_of(const std::vector<store::Score>& scores) {
  Json all;
  for (const char* name : {"before", "after", "passes", "results"}) all["competence"][name];
  for (const char* name :
       {"verdict", "score", "channel", "coupling", "onset_s", "explanation", "cohort_size"}) {
    all["anomaly"][name];
  }
  for (const store::Score& score : scores) all[score.scorer][score.name] = value_of(score);
  return all;
}

Json metrics_of(Store& store, const std::string& exercise) {
  Json all = Json::object();
  for (const store::Value& metric : store::metrics(store, exercise)) {
    all[metric.name] = json_of(metric.value);
  }
  return all;
}

Json hashes_of(Store& store, const std::string& rule_set) {
  Json hashes = Json::object();
  for (const auto& [name, file] : store::load_rules(store, rule_set)) hashes[name] = file.sha256;
  return hashes;
}

void add_failures(Store& store, const store::Exercise& exercise, Json& list) {
  if (exercise.state != "failed") return;
  for (const store::Derivation& derivation : store::derivations(store, exercise.id)) {
    if (derivation.failure.empty()) continue;
    list.push_back(fmt::format("The {} plugin could not score {}: {}", derivation.plugin,
                               exercise.id, derivation.failure));
  }
}

}  // namespace davit::debrief
