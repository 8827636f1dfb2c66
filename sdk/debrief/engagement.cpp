// The views and routes of engagement, consent and labels.

#include "davit/debrief/engagement.hpp"

#include "davit/engagement/labels.hpp"
#include "davit/records/posture.hpp"
#include "parts.hpp"
#include "routes.hpp"

namespace davit::debrief {
namespace {

Json change_consent(const Call& c) {
  if (c.text("given") != "true" && c.text("given") != "false")
    throw Error("given must be true or false");
  const std::string trainee = c.trainee();

  records::record_consent(c.pipeline(), {trainee, c.flag("given"), c.by(), c.text("reason")},
                          c.flag("new"));
  return consents_view(c.store(), trainee);
}

/// Reads labels as `davit engagement labels` does, and stores nothing.
Json read_labels(const Call& c) {
  std::vector<system::File> files;
  if (c.maybe("text")) files.push_back({c.maybe("file").value_or("the labels"), c.text("text")});
  if (c.maybe("other_text"))
    files.push_back({c.maybe("other_file").value_or("the other labels"), c.text("other_text")});
  return engagement::ratings_json(engagement::read_ratings(std::move(files)));
}

}  // namespace

Json engagement_view(Store& store, const std::string& exercise) {
  Json cameras = Json::array();
  for (const store::Engagement& e : store::engagement_of(store, exercise)) {
    Json segments = Json::array();
    std::array<double, engagement::state_count> time_s{};
    for (const auto& [start_s, end_s, state] : e.segments) {
      segments.push_back({{"start_s", start_s}, {"end_s", end_s}, {"state", state}});
      time_s.at(state) += end_s - start_s;
    }
    cameras.push_back({{"camera", e.camera},
                       {"segments", segments},
                       {"time_s", time_s},
                       {"end_s", e.end_s},
                       {"frames", e.frames},
                       {"seen", e.seen},
                       {"unfamiliar", e.unfamiliar},
                       {"accuracy", json_of(e.accuracy)},
                       {"majority_accuracy", json_of(e.majority_accuracy)},
                       {"model_sha256", json_of(e.model_sha256)},
                       {"plugin_sha256", json_of(e.library_sha256)},
                       {"warning", json_of(e.warning)}});
  }
  return cameras;
}

Json consents_view(Store& store, const std::string& trainee) {
  Json list = Json::array();
  for (const store::Consent& consent : store::consents(store, trainee)) {
    list.push_back({{"trainee", consent.trainee},
                    {"given", consent.is_given},
                    {"by", consent.by},
                    {"reason", json_of(consent.reason)},
                    {"made", consent.made},
                    {"frames", consent.frames},
                    {"models", consent.models}});
  }
  return list;
}

Routes engagement_routes() {
  return {get("/api/consent", Rank::trainee,
              [](const Call& c) { return consents_view(c.store(), c.trainee()); }),
          post("/api/consent", Rank::trainee, change_consent),
          post("/api/labels", Rank::staff, read_labels)};
}

}  // namespace davit::debrief
