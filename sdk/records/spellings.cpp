#include "spellings.hpp"

#include <fmt/format.h>

#include "davit/store/letters.hpp"
#include "davit/store/trainees.hpp"

namespace davit::records {
namespace {

std::string some_of(const std::set<std::string>& all) {
  constexpr std::ptrdiff_t max_shown = 10;
  const std::ptrdiff_t shown = std::min(std::ssize(all), max_shown);
  return fmt::format(
      "{}{}", fmt::join(all.begin(), std::next(all.begin(), shown), ", "),
      std::ssize(all) > shown ? fmt::format(" and {} more", std::ssize(all) - shown) : "");
}

}  // namespace

Spellings::Spellings(const std::vector<std::string>& known) : exact_(known.begin(), known.end()) {
  for (const std::string& name : known) by_folded_.try_emplace(store::folded(name), name);
}

std::string Spellings::of(const std::string& typed) {
  return exact_.contains(typed) ? typed
                                : by_folded_.try_emplace(store::folded(typed), typed).first->second;
}

std::string Roll::id_of(const std::string& typed) {
  const auto [entry, is_first] = ids_.try_emplace(typed, typed);
  std::string& id = entry->second;
  if (!is_first || store::find_trainee(store_, typed)) return id;
  if (!spellings_) {
    std::vector<std::string> known;
    for (store::Trainee& trainee : store::all_trainees(store_))
      known.push_back(std::move(trainee.id));
    spellings_.emplace(known);
  }
  id = spellings_->of(typed);
  id == typed ? strangers_.insert(id) : respelt_.insert(fmt::format("{} as {}", typed, id));
  return id;
}

void Roll::note_respelt(std::vector<std::string>& notes) const {
  if (!respelt_.empty())
    notes.push_back("Ids that differ only in letter case or form are one trainee's. Read " +
                    some_of(respelt_));
}

void Roll::note_strangers(std::vector<std::string>& notes) const {
  if (strangers_.empty() || !store::has_class_list(store_)) return;
  notes.push_back(
      fmt::format("New, and on no class list: {}. If an id was mistyped, `davit reassign` mends it",
                  some_of(strangers_)));
}

}  // namespace davit::records
