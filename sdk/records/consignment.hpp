#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "davit/records/records.hpp"
#include "davit/store/chunks.hpp"
#include "davit/wire/transcript.hpp"
#include "spellings.hpp"

namespace davit::records {

/// The exercises of one import, checked against the store and one another, and not yet stored.
class Consignment {
 public:
  explicit Consignment(pipeline::Pipeline& pipeline)
      : pipeline_(pipeline), roll_(pipeline.store()) {}

  /// `origin` is the file, and perhaps the line. Throws if the id is taken by other content.
  void add(const std::string& origin, wire::Words exercise);

  void note(std::string text) { result_.notes.push_back(std::move(text)); }

  /// For an exercise that is known to be stored already.
  void repeat(std::string id) { result_.repeated.push_back(std::move(id)); }

  std::string trainee_for(const std::string& typed) { return roll_.id_of(typed); }

  /// Stores and scores them all.
  Imported deliver();

 private:
  void store_postures();

  pipeline::Pipeline& pipeline_;
  std::vector<store::Packed> exercises_;
  std::map<std::string, std::size_t> index_;
  /// By exercise. They are stored apart, and only with consent.
  std::map<std::string, wire::Records> postures_;
  Roll roll_;
  Imported result_;
};

/// Saves each item whole, in transactions so short that a hub's acknowledgements keep flowing.
template <class Items, class Save>
void write_each(store::Store& store, const Items& items, Save save) {
  constexpr auto max_time = std::chrono::milliseconds(100);
  for (auto next = items.begin(); next != items.end();) {
    store::Write write(store);
    const auto stop = std::chrono::steady_clock::now() + max_time;
    do {
      save(write, *next++);
    } while (next != items.end() && std::chrono::steady_clock::now() < stop);
    write.commit();
  }
}

/// Null for a column that is absent or a cell that is blank.
const char* optional_id(const table::Table& table, const table::Row& row,
                        std::optional<table::Column> column);

}  // namespace davit::records
