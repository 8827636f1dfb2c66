#include "davit/fram/model.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "davit/error.hpp"

namespace davit::fram {
namespace {

bool same_but_for_case(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string id_in(pugi::xml_node element, const char* child) {
  return fmt::format("f{}", element.child_value(child));
}

/// The file's own list of couplings is a drawing cache that goes stale, so they are found anew:
/// wherever an output's label equals that of an incoming aspect.
std::vector<Coupling> couplings_in(pugi::xml_node root) {
  constexpr std::array sections{"Inputs", "Preconditions", "Resources", "Controls", "Times"};
  std::vector<Coupling> couplings;
  for (const pugi::xml_node output : root.child("Outputs").children()) {
    const std::string_view label = output.child_value("IDName");
    for (const char* section : sections) {
      for (const pugi::xml_node incoming : root.child(section).children()) {
        if (label != incoming.child_value("IDName")) continue;
        couplings.push_back(
            {id_in(output, "FunctionIDNr"), id_in(incoming, "FunctionIDNr"), section[0]});
      }
    }
  }
  return couplings;
}

}  // namespace

const Function* Model::find(std::string_view word) const {
  const auto found = std::ranges::find_if(functions, [&](const Function& function) {
    return same_but_for_case(word, function.id) ||
           word == std::string_view(function.id).substr(1) ||
           same_but_for_case(word, function.name);
  });
  return found == functions.end() ? nullptr : &*found;
}

Model read_xfmv(std::string_view name, std::string_view text) {
  pugi::xml_document document;
  if (const auto result = document.load_buffer(text.data(), text.size()); !result) {
    throw Error("{}:{}: {}", name, std::ranges::count(text.substr(0, result.offset), '\n') + 1,
                result.description());
  }
  const pugi::xml_node root = document.child("FM");
  Model model;
  for (const pugi::xml_node function : root.child("Functions").children("Function")) {
    constexpr int background = 2;
    model.functions.push_back({id_in(function, "IDNr"), function.child_value("IDName"),
                               function.child("FunctionType").text().as_int() != background,
                               function.attribute("x").as_double(),
                               function.attribute("y").as_double()});
  }
  if (model.functions.empty()) {
    throw Error("{}: is not a FRAM Model Visualiser file: it has no <FM><Functions>", name);
  }
  model.couplings = couplings_in(root);
  return model;
}

std::string to_json(const Model& model) {
  using Json = nlohmann::json;
  Json json = {{"functions", Json::array()}, {"couplings", Json::array()}};
  for (const Function& f : model.functions) {
    json["functions"].push_back(
        {{"id", f.id}, {"name", f.name}, {"foreground", f.foreground}, {"x", f.x}, {"y", f.y}});
  }
  for (const Coupling& c : model.couplings) {
    json["couplings"].push_back(
        {{"from", c.from}, {"to", c.to}, {"aspect", std::string(1, c.aspect)}});
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace davit::fram
