#include "davit/store/callings.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <set>
#include <sstream>

#include "davit/store/letters.hpp"

namespace davit::store {
namespace {

bool is_beyond_ascii(unsigned char c) { return c >= 0x80; }
bool is_letter(unsigned char c) { return is_beyond_ascii(c) || std::isalpha(c) != 0; }

/// Names that a remark is likelier to use as words.
bool is_everyday_word(const std::string& name) {
  constexpr std::string_view words =
      " art bell best bill black blue boat bow can day did early east fair good grant green hall "
      "hand "
      "has her him his hope lane law light line little long love low man mark may new north pass "
      "power rich rose sharp short small south speed stern still strong the too true was way wells "
      "west white will wind young ";
  return words.find(' ' + in_small_letters(name) + ' ') != std::string_view::npos;
}

/// What a trainee may be called. A short number is more often a count of seconds than an id.
std::vector<std::string> callings_of(const Trainee& trainee) {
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

/// The ways to write a calling that a search in either case of ASCII would miss.
std::set<std::string> spellings_of(const std::string& calling) {
  std::set<std::string> spellings{calling};
  if (std::ranges::any_of(calling, is_beyond_ascii)) {
    for (const std::string& form : {composed(calling), decomposed(calling)})
      spellings.insert({form, in_capitals(form), in_small_letters(form)});
  }
  using Mark = std::string_view;
  for (const auto& [from, to] : {std::pair<Mark, Mark>{"'", "’"}, {"’", "'"}}) {
    if (const std::size_t at = calling.find(from); at != std::string::npos)
      spellings.insert(std::string(calling).replace(at, from.size(), to));
  }
  return spellings;
}

void replace_word(std::string& text, const std::string& word, std::string_view stand_in,
                  Callings::Case letter_case) {
  const auto is_meant = [&](const std::string& found) {
    return found == word || !std::ranges::all_of(word, is_letter) ||
           found != in_small_letters(found) ||
           (letter_case == Callings::Case::any && !is_everyday_word(found));
  };
  const auto find = [&](std::size_t from) -> std::size_t {
    const char* found = ::strcasestr(text.c_str() + from, word.c_str());
    return found != nullptr ? found - text.c_str() : std::string::npos;
  };
  for (std::size_t at = find(0); at != std::string::npos; at = find(at + 1)) {
    const std::size_t end = at + word.size();
    if ((at > 0 && is_in_word(text, at - 1)) || (end < text.size() && is_in_word(text, end)) ||
        !is_meant(text.substr(at, word.size())))
      continue;
    text.replace(at, word.size(), stand_in);
    at += stand_in.size() - 1;
  }
}

}  // namespace

Callings::Callings(const std::vector<Trainee>& trainees, const std::vector<Trainee>& spared) {
  std::set<std::string> taken;
  for (const Trainee& trainee : spared) {
    for (std::string& calling : callings_of(trainee)) taken.insert(std::move(calling));
  }
  for (const Trainee& trainee : trainees) {
    for (const std::string& calling : callings_of(trainee)) {
      if (taken.insert(calling).second)
        std::ranges::copy(spellings_of(calling), std::back_inserter(words_));
    }
  }
  // The longest first, so that a whole name goes as one.
  std::ranges::sort(words_, std::greater(), &std::string::size);
}

bool Callings::may_be_in(std::string_view bytes) const {
  return std::ranges::any_of(words_, [&](const std::string& word) {
    return !std::ranges::search(bytes, word, [](char a, char b) {
              return (a | ' ') == (b | ' ');
            }).empty();
  });
}

std::string Callings::replaced(std::string text, std::string_view stand_in,
                               Case letter_case) const {
  for (const std::string& word : words_) replace_word(text, word, stand_in, letter_case);
  return text;
}

Callings classmates_of(Store& store, const std::string& trainee) {
  const std::optional<Trainee> own = find_trainee(store, trainee);
  return Callings(all_trainees(store), own ? std::vector{*own} : std::vector<Trainee>());
}

}  // namespace davit::store
