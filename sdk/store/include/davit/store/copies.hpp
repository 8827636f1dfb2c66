#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "davit/store/store.hpp"

/// Copies of the store, and the record of those that have left it.
namespace davit::store {

struct Copy {
  /// "backup", or the kind of export.
  std::string kind;
  std::string place;
  /// Empty if it may hold anyone's records.
  std::string trainee;
  /// The store fills this in.
  std::string made;
};

void note_copy(Store& store, const Copy& copy);

/// For a copy of one exercise, which is its present trainee's.
void note_copy_of(Store& store, std::string_view exercise, std::string kind, std::string place);

/// Those that may hold something of a trainee's, oldest first.
std::vector<Copy> copies_holding(Store& store, std::string_view trainee);

/// By their paths in the data folder.
using KeptFiles = std::map<std::string, std::string>;

/// Writes the database as it is at one moment, with `files` inside it. `path` must be empty or
/// absent. Recording goes on meanwhile.
void copy_database(Store& store, const std::filesystem::path& path, const KeptFiles& files);

/// Takes those files out of a copy again.
KeptFiles take_kept_files(Write& write);

/// For a copy that is to be used: has what was being recorded scored as it stands.
void suspend_all(Write& write);

/// Whether anything has been recorded, decided or set up.
bool is_in_use(Store& store);

}  // namespace davit::store
