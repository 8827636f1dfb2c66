// The commands that let in stations on other machines.

#include "davit/hub/keys.hpp"

#include "commands.hpp"
#include "console.hpp"
#include "davit/store/keys.hpp"
#include "text.hpp"

namespace davit::cli {

void add_key(const Common& common, const std::string& station, std::filesystem::path file) {
  store::Store store(common.data_folder());
  if (file.empty()) file = std::filesystem::path(station + ".key").filename();
  hub::add_key(store, station, file);
  show(common.json, {{"station", station}, {"file", file.string()}}, [](const Json& view) {
    return fmt::format(
        "Move {} to the machine of {}, and set DAVIT_KEY there to its path.\nThen run `davit serve "
        "--listen tcp://0.0.0.0:5570` here.\n",
        words(view["file"]), words(view["station"]));
  });
}

void remove_keys(const Common& common, const std::string& station) {
  store::Store store(common.data_folder());
  hub::remove_keys(store, station);
  show(common.json, {{"removed", station}}, removed_text);
}

void show_keys(const Common& common) {
  store::Store store(common.data_folder());
  Json list = Json::array();
  for (const auto& [station, public_key, added] : store::allowed_keys(store)) {
    list.push_back({{"station", station}, {"public_key", public_key}, {"added", added}});
  }
  show(common.json, list, [](const Json& view) -> std::string {
    if (view.empty()) return "No station has a key. Make one with `davit keys add STATION`.\n";
    Rows rows{{"Station", "Added", "Public key"}};
    for (const Json& key : view)
      rows.push_back({words(key["station"]), start_time(key["added"]), words(key["public_key"])});
    return columns(rows);
  });
}

}  // namespace davit::cli
