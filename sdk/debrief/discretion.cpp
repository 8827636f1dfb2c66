#include "discretion.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <set>
#include <sstream>

#include "davit/store/trainees.hpp"

namespace davit::debrief {
namespace {

constexpr std::string_view stand_in = "[another trainee]";

bool is_letter(unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; }
bool is_in_word(unsigned char c) { return is_letter(c) || std::isdigit(c) != 0; }

/// What a trainee may be called. A short number is more often a count of seconds than an id.
std::vector<std::string> callings_of(const store::Trainee& trainee) {
  std::vector<std::string> callings;
  if (trainee.id.size() >= (std::ranges::any_of(trainee.id, is_letter) ? 2 : 4))
    callings.push_back(trainee.id);
  if (!trainee.name.empty()) callings.push_back(trainee.name);
  std::istringstream parts(trainee.name);
  for (std::string part; parts >> part;) {
    if (part.ends_with(',')) part.pop_back();
    const bool is_proper = part.size() >= 3 && is_letter(part[0]) &&
                           std::islower(static_cast<unsigned char>(part[0])) == 0;
    if (is_proper) callings.push_back(part);
  }
  return callings;
}

/// A lone name is matched in its own letter case only, since "mark" and "will" are words too.
void replace_word(std::string& text, const std::string& word) {
  const bool any_case = !std::ranges::all_of(word, is_letter);
  const auto find = [&](std::size_t from) -> std::size_t {
    const char* rest = text.c_str() + from;
    const char* found =
        any_case ? ::strcasestr(rest, word.c_str()) : std::strstr(rest, word.c_str());
    return found != nullptr ? found - text.c_str() : std::string::npos;
  };
  for (std::size_t at = find(0); at != std::string::npos; at = find(at + 1)) {
    const std::size_t end = at + word.size();
    if ((at > 0 && is_in_word(text[at - 1])) || (end < text.size() && is_in_word(text[end])))
      continue;
    text.replace(at, word.size(), stand_in);
    at += stand_in.size() - 1;
  }
}

void hide_in(Store& store, const Json& own_id, const std::vector<Json*>& texts) {
  if (std::ranges::none_of(texts, [](const Json* text) { return text->is_string(); })) return;
  std::vector<std::string> others;
  std::set<std::string> own;
  for (const store::Trainee& trainee : store::all_trainees(store)) {
    const std::vector<std::string> callings = callings_of(trainee);
    if (own_id == trainee.id) {
      own.insert(callings.begin(), callings.end());
    } else {
      others.insert(others.end(), callings.begin(), callings.end());
    }
  }
  // The longest first, so that a whole name goes as one.
  std::ranges::sort(others, std::greater(), &std::string::size);
  for (const std::string& calling : others) {
    if (own.contains(calling)) continue;
    for (Json* text : texts) {
      if (text->is_string()) replace_word(text->get_ref<std::string&>(), calling);
    }
  }
}

/// A debrief that was signed as someone else's holds their id and their competence.
void hide_signed_trainee(Json& sign_off) {
  sign_off["debrief"]["trainee"] = stand_in;
  for (Json& value : sign_off["debrief"]["competence"]) value = nullptr;
  Json kept = Json::array();
  for (Json& change : sign_off["changes"]) {
    if (change["part"] == "trainee") change["signed"] = stand_in;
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
      if (!decision[field].is_null() && decision[field] != own) decision[field] = stand_in;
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
  std::string id = exercise;
  for (const store::Decision& d : store::list_decisions(store, {exercise})) {
    if (d.action == "reassign" && !d.previous.empty() && d.previous != own)
      replace_word(id, d.previous);
  }
  return id;
}

}  // namespace davit::debrief
