#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "davit/store/store.hpp"

/// What exports and bundles read and remember.
namespace davit::store {

/// A hash that only this store can make, and that is always the same for the same words.
std::string secret_hash(Store& store, std::string_view purpose, std::string_view words);

/// The comments on the tables `pooled` and `statement` say what these hold.
struct Pooled {
  std::string exercise;
  std::string origin;
  std::string site;
  std::string prefix;
  std::string made;
  std::string decisions_sha256;
};

/// Every exercise's, with only its id and origin if it is this site's own.
std::vector<Pooled> origins(Store& store);
void save_pooled(Write& write, const Pooled& pooled, std::string_view rule_set,
                 std::string_view scenario_set);

/// Whether a trainee is known, and has no exercise from `site`.
bool is_known_apart_from(Store& store, std::string_view trainee, std::string_view site);

struct Statement {
  std::string task;
  std::int64_t revision;
  std::string id;
  std::string trainee;
  std::string facts;
};

/// By task, then by revision.
std::vector<Statement> statements(Store& store, std::string_view exercise, std::string_view base);
/// The exercises that have gone out under another name than their present trainee's.
std::vector<std::string> stated_as_others(Store& store);
void add_statement(Write& write, std::string_view exercise, std::string_view base,
                   const Statement& statement);

using Cells = std::vector<
    std::pair<std::string, std::variant<std::nullptr_t, std::int64_t, double, std::string>>>;

/// Every row about a trainee or one of their exercises, table by table, without its blobs.
void each_row_about(Store& store, std::string_view trainee,
                    const std::function<void(const std::string& table, Cells cells)>& take);

}  // namespace davit::store
