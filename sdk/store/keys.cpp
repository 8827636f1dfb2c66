#include "davit/store/keys.hpp"

#include "sqlite.hpp"

namespace davit::store {

std::optional<KeyPair> hub_key(Store& store) {
  return store.sql().one([](Query& row) { return KeyPair{row.text(), row.text()}; },
                         "SELECT public_key, secret_key FROM hub_key");
}

void save_hub_key(Write& write, const KeyPair& pair) {
  write.sql().run("INSERT INTO hub_key VALUES (?, ?)", pair.public_key, pair.secret_key);
}

std::vector<AllowedKey> allowed_keys(Store& store) {
  return store.sql().all(
      [](Query& row) { return AllowedKey{row.text(), row.text(), row.text()}; },
      "SELECT station, public_key, added FROM station_key ORDER BY station, added");
}

std::optional<std::string> station_of_key(Store& store, std::string_view public_key) {
  return store.sql().one(&Query::text, "SELECT station FROM station_key WHERE public_key = ?",
                         public_key);
}

void allow_key(Write& write, std::string_view station, std::string_view public_key) {
  write.sql().run("INSERT INTO station_key (station, public_key) VALUES (?, ?)", station,
                  public_key);
}

std::size_t withdraw_keys(Write& write, std::string_view station) {
  return write.sql()
      .all(&Query::integer, "DELETE FROM station_key WHERE station = ? RETURNING 1", station)
      .size();
}

}  // namespace davit::store
