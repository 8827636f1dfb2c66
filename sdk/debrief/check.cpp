// The integrator's view of an exercise: what arrived, what looks wrong, and what is lacking.

#include <map>

#include "davit/store/recordings.hpp"
#include "davit/store/retention.hpp"
#include "davit/telemetry/json.hpp"
#include "davit/telemetry/lines.hpp"
#include "davit/telemetry/mistakes.hpp"
#include "davit/telemetry/scene.hpp"
#include "davit/telemetry/screen.hpp"
#include "parts.hpp"

namespace davit::debrief {
namespace {

Json rate_of(std::size_t count, double seconds) {
  return seconds > 0 ? Json(static_cast<double>(count) / seconds) : Json();
}

Json entity_json(const telemetry::Entity& entity) {
  const telemetry::Track& track = entity.track;
  const std::vector<double>& times = track.fix_times();
  double longest_s = 0;
  for (std::size_t i = 1; i < times.size(); ++i)
    longest_s = std::max(longest_s, times[i] - times[i - 1]);
  return {{"id", entity.id},
          {"role", fb::EnumNameRole(entity.role)},
          {"states", times.size()},
          {"rate_hz",
           track.empty() ? Json() : rate_of(times.size() - 1, track.last_s() - track.first_s())},
          {"longest_gap_s", times.size() > 1 ? Json(longest_s) : Json()},
          {"resolution_m", track.resolution_m()},
          {"has_shape", entity.shape.size() > 1},
          {"has_heading", !track.empty() && track.at(times[times.size() / 2]).heading_deg},
          {"has_velocity", !track.empty() && track.reports_velocity()}};
}

Json check(pipeline::Pipeline& pipeline, const wire::Records& recorded, const store::Rules& rules) {
  std::map<std::string_view, std::size_t> counts;
  for (const wire::Record record : wire::Each{recorded})
    ++counts[telemetry::type_name(record.message().body_type())];
  wire::Records screened = recorded;
  const telemetry::Screening screening = telemetry::screen(
      screened, {"entity", "state", "environment", "controls"}, store::scenario_in(rules).scene);

  const telemetry::Scene scene = telemetry::build_scene(telemetry::messages_in(screened));

  Json view = {{"exercise", wire::text(scene.begin->exercise())},
               {"kind", wire::text(scene.begin->kind())},
               {"duration_s", scene.end_s},
               {"lost", store::tally(recorded).lost},
               {"types", Json::array()},
               {"entities", Json::array()},
               {"mistakes", Json::array()},
               {"measures", Json::array()},
               {"warnings", screening.warnings}};
  for (const auto& [type, count] : counts) {
    view["types"].push_back(
        {{"type", type}, {"messages", count}, {"rate_hz", rate_of(count, scene.end_s)}});
  }
  for (const telemetry::Entity& entity : scene.entities)
    view["entities"].push_back(entity_json(entity));
  for (const auto& [mistake, entity, advice] : telemetry::likely_mistakes(screened)) {
    view["mistakes"].push_back(
        {{"mistake", mistake}, {"entity", json_of(entity)}, {"advice", advice}});
  }
  try {
    for (const Json& need : Json::parse(pipeline.exercise_report(recorded, rules, "needs"))) {
      view["measures"].push_back({{"task", need.at("task")},
                                  {"measure", need.at("measure")},
                                  {"can_be_settled", need.at("lacks").empty()},
                                  {"lacks", need.at("lacks")}});
    }
  } catch (const std::exception& error) {
    view["warnings"].push_back(
        fmt::format("What its measures need is not known: {}", error.what()));
  }
  return view;
}

}  // namespace

Json check_view(pipeline::Pipeline& pipeline, const std::string& exercise) {
  Store& store = pipeline.store();
  wire::Records recorded;
  store::Rules rules;
  {
    const store::Snapshot snapshot(store);
    store::require_whole(store, exercise);
    const store::ExerciseToAdapt found =
        store::exercise_to_adapt(store, store::get_exercise(store, exercise).id).value();
    recorded = store::read_recording(store, found.recording);
    for (const std::string& set : {found.decided_set, found.scenario_set, found.rule_set})
      rules.merge(store::load_rules(store, set));
  }
  return {{"exercises", Json::array({check(pipeline, recorded, rules)})}};
}

Json check_file_view(pipeline::Pipeline& pipeline, const std::filesystem::path& file) {
  Store& store = pipeline.store();
  Json checks = Json::array();
  const auto take = [&](const wire::Records& recorded) {
    const std::string scenario(
        wire::text(wire::Record(recorded.data()).message().body_as_Begin()->scenario()));
    checks.push_back(
        check(pipeline, recorded, store::load_rules(store, store::scenario_set(store, scenario))));
  };
  telemetry::read_exercises(file, take, telemetry::Ranges::unchecked);
  return {{"exercises", std::move(checks)}};
}

}  // namespace davit::debrief
