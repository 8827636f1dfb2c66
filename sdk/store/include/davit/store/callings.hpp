#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "davit/store/trainees.hpp"

/// Finding trainees in what people have typed.
namespace davit::store {

/// In place of a classmate.
constexpr const char* another_trainee = "[another trainee]";

/// What some trainees may be called: their ids, their names, and the parts of those.
class Callings {
 public:
  /// `spared` are never matched, since they are also someone else's.
  explicit Callings(const std::vector<Trainee>& trainees, const std::vector<Trainee>& spared = {});

  /// Even if it is too short to be told from a number.
  void add(const std::string& word) { words_.push_back(word); }

  /// Quick, and never false if `replaced` would change anything.
  bool may_be_in(std::string_view bytes) const;
  /// A lone name in small letters may be just a word, or a program's id for something. So it counts
  /// only with `any`, which is for erasing one person from what people have typed.
  enum class Case { capitalised, any };
  std::string replaced(std::string text, std::string_view stand_in,
                       Case letter_case = Case::capitalised) const;

 private:
  std::vector<std::string> words_;
};

/// Everyone's but one trainee's.
Callings classmates_of(Store& store, const std::string& trainee);

}  // namespace davit::store
