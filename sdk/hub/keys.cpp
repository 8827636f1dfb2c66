#include "davit/hub/keys.hpp"

#include <array>
#include <zmq.hpp>

#include "davit/store/keys.hpp"
#include "davit/wire/check.hpp"
#include "davit/wire/key.hpp"

namespace davit::hub {
namespace {

store::KeyPair new_pair() {
  std::array<char, 41> public_key{};
  std::array<char, 41> secret_key{};
  if (zmq_curve_keypair(public_key.data(), secret_key.data()) != 0) {
    throw Error("cannot make a key: {}", zmq_strerror(zmq_errno()));
  }
  return {public_key.data(), secret_key.data()};
}

}  // namespace

void add_key(store::Store& store, const std::string& station, const std::filesystem::path& file) {
  if (const char* problem = wire::name_problem(station))
    throw Error("the station's name {}", problem);
  if (station.starts_with(' ')) throw Error("the station's name starts with a space");
  if (std::filesystem::exists(file))
    throw Error("{}: exists already; name another file with -o", file.string());
  store::Write write(store);
  if (!store::hub_key(store)) store::save_hub_key(write, new_pair());
  const store::KeyPair pair = new_pair();
  store::allow_key(write, station, pair.public_key);
  system::write_file(file, wire::format_key({station, store::hub_key(store)->public_key,
                                             pair.public_key, pair.secret_key}));
  write.commit();
}

void remove_keys(store::Store& store, const std::string& station) {
  store::Write write(store);
  if (store::withdraw_keys(write, station) == 0) {
    throw Unknown("the station \"{}\" has no key; `davit keys list` shows those that do", station);
  }
  write.commit();
}

}  // namespace davit::hub
