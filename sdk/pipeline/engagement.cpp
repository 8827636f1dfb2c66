// The step that turns posture into engagement. Its results are kept apart from all other scores.

#include <algorithm>
#include <cmath>

#include "davit/error.hpp"
#include "davit/telemetry/screen.hpp"
#include "steps.hpp"

namespace davit::pipeline {
namespace {

using fb::worker::Call;

void take_engagement(const fb::worker::Response& response, store::Engagement& found) {
  fb::worker::ResponseT given;
  response.UnPackTo(&given);
  const auto metric = [&](std::string_view name) -> std::optional<double> {
    for (const auto& each : given.metrics) {
      if (each->name == name) return each->value;
    }
    return std::nullopt;
  };
  found.frames = std::llround(metric("frames").value_or(0));
  found.seen = std::llround(metric("seen").value_or(0));
  found.unfamiliar = std::llround(metric("unfamiliar").value_or(0));
  found.end_s = metric("end_s").value_or(0);
  found.accuracy = metric("accuracy");
  found.majority_accuracy = metric("majority_accuracy");
  if (!given.warnings.empty()) found.warning = given.warnings.front();
  for (std::size_t i = 1; i < given.samples.size(); ++i) {
    const fb::worker::ValueT& from = *given.samples[i - 1];
    if (!std::isnan(from.value))
      found.segments.push_back({from.t, given.samples[i]->t, std::llround(from.value)});
  }
}

}  // namespace

store::Engagement Steps::engagement_by(const std::string& camera, const std::string& id) {
  store::Engagement found{camera};
  try {
    const Plugin* scorer = catalogue_.named("engagement");
    if (scorer == nullptr) throw Error("the engagement plugin is not installed");
    found.library_sha256 = scorer->sha256;
    // Postures are screened with the recording, whose rewinds and end apply to them too.
    wire::Records records =
        store::read_recording(store_, store::recording_of(store_, id).value_or(0));
    if (records.empty()) return found;
    std::ranges::copy(store::load_postures(store_, id, camera), std::back_inserter(records));
    telemetry::screen(records, {"posture"});
    const std::string model = store::engagement_model_for(store_, id, camera);
    if (!model.empty()) found.model_sha256 = store::sha256(model);
    const Answer answer = worker_.call(
        scorer->path, {Call::adapt, {{"model", {found.model_sha256, model}}}, records});
    if (answer.response() == nullptr) throw Error("{}", answer.failure());
    take_engagement(*answer.response(), found);
  } catch (const store::Outage&) {
    throw;
  } catch (const Error& error) {
    found.warning = fmt::format("Engagement was not scored: {}", error.what());
  }
  return found;
}

Save Steps::score_engagement(const std::string& id) {
  std::vector<store::Engagement> found;
  for (const std::string& camera : store::cameras_of(store_, id))
    found.push_back(engagement_by(camera, id));
  return [id, found = std::move(found)](store::Write& write) {
    if (!found.empty()) store::save_engagement(write, id, found);
  };
}

}  // namespace davit::pipeline
