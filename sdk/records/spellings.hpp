#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "davit/store/store.hpp"

namespace davit::records {

/// Spells a name as it was first spelt, so that "SPRING" and "Spring" are one.
class Spellings {
 public:
  /// Two of these that are alike stay two.
  explicit Spellings(const std::vector<std::string>& known);

  std::string of(const std::string& typed);

 private:
  std::unordered_set<std::string> exact_;
  std::unordered_map<std::string, std::string> by_folded_;
};

/// The trainees that one import names, held against those whom the store knows.
class Roll {
 public:
  explicit Roll(store::Store& store) : store_(store) {}

  /// The id that a typed one stands for.
  std::string id_of(const std::string& typed);

  /// A sentence about the ids that were respelt.
  void note_respelt(std::vector<std::string>& notes) const;
  /// A sentence about those that are new, if there is a class list.
  void note_strangers(std::vector<std::string>& notes) const;

 private:
  store::Store& store_;
  /// Read only when an id is not known as it stands.
  std::optional<Spellings> spellings_;
  std::unordered_map<std::string, std::string> ids_;
  std::set<std::string> respelt_;
  std::set<std::string> strangers_;
};

}  // namespace davit::records
