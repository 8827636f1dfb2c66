#include "discretion.hpp"

#include "davit/store/callings.hpp"

namespace davit::debrief {
namespace {

void hide_in(Store& store, const Json& own_id, std::vector<Json*> texts) {
  std::erase_if(texts, [](const Json* text) { return !text->is_string(); });
  if (texts.empty()) return;
  const store::Callings others =
      store::classmates_of(store, own_id.is_null() ? "" : own_id.get<std::string>());
  for (Json* text : texts) *text = others.replaced(*text, store::another_trainee);
}

/// A debrief that was signed as someone else's holds their id and their competence.
void hide_signed_trainee(Json& sign_off) {
  sign_off["debrief"]["trainee"] = store::another_trainee;
  for (Json& value : sign_off["debrief"]["competence"]) value = nullptr;
  Json kept = Json::array();
  for (Json& change : sign_off["changes"]) {
    if (change["part"] == "trainee") change["signed"] = store::another_trainee;
    if (change["part"] != "competence") kept.push_back(change);
  }
  sign_off["changes"] = std::move(kept);
}

}  // namespace

void hide_classmates(Store& store, Json& debrief) {
  const Json own = debrief["trainee"];
  std::vector<Json*> texts;
  const auto add_overrides = [&](Json& tasks) {
    for (Json& task : tasks) {
      if (!task["override"].is_null()) texts.push_back(&task["override"]["reason"]);
    }
  };
  add_overrides(debrief["tasks"]);
  for (Json& bookmark : debrief["bookmarks"]) texts.push_back(&bookmark["text"]);
  for (Json& decision : debrief["decisions"]) {
    texts.push_back(&decision["reason"]);
    if (decision["action"] == "note") {
      // A note that was taken back may have been meant for someone else.
      if (!decision["undone_by"].is_null()) decision["value"] = nullptr;
      texts.push_back(&decision["value"]);
    }
    if (decision["action"] != "reassign") continue;
    for (const char* field : {"value", "previous"}) {
      if (!decision[field].is_null() && decision[field] != own)
        decision[field] = store::another_trainee;
    }
  }
  if (Json& sign_off = debrief["sign_off"]; !sign_off.is_null()) {
    const Json& signed_as = sign_off["debrief"]["trainee"];
    if (!signed_as.is_null() && signed_as != own) hide_signed_trainee(sign_off);
    add_overrides(sign_off["debrief"]["tasks"]);
  }
  hide_in(store, own, texts);
}

std::string without_former_trainees(Store& store, const std::string& exercise) {
  const std::string own = store::get_exercise(store, exercise).trainee;
  store::Callings former(std::vector<store::Trainee>{});
  for (const store::Decision& d : store::list_decisions(store, {exercise})) {
    if (d.action == "reassign" && !d.previous.empty() && d.previous != own) former.add(d.previous);
  }
  return former.replaced(exercise, store::another_trainee);
}

}  // namespace davit::debrief
