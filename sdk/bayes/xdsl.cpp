#include <algorithm>
#include <charconv>
#include <pugixml.hpp>

#include "davit/bayes/network.hpp"
#include "davit/error.hpp"

namespace davit::bayes {
namespace {

std::vector<std::string_view> words(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  std::vector<std::string_view> found;
  for (std::size_t end = 0, start = 0;
       (start = text.find_first_not_of(space, end)) != std::string_view::npos;) {
    end = text.find_first_of(space, start);
    found.push_back(text.substr(start, end - start));
  }
  return found;
}

double number(std::string_view word) {
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc() || end != word.end()) throw Error("\"{}\" is not a number", word);
  return value;
}

Node read_node(const Network& network, pugi::xml_node element) {
  const std::string_view kind = element.name();
  Node node{element.attribute("id").value(), {}, {}, {}};
  if (kind != "cpt" && kind != "deterministic") {
    throw Error(
        R"(the node "{}" is of the kind "{}"; only chance and deterministic nodes are read)",
        node.id, kind);
  }
  for (const pugi::xml_node state : element.children("state")) {
    node.states.emplace_back(state.attribute("id").value());
  }
  for (const std::string_view parent : words(element.child_value("parents"))) {
    node.parents.push_back(network.find(parent));
  }
  for (const std::string_view word : words(element.child_value("probabilities"))) {
    node.table.push_back(number(word));
  }
  for (const std::string_view result : words(element.child_value("resultingstates"))) {
    const std::size_t cell = node.table.size() + node.state(result);
    node.table.resize(node.table.size() + node.states.size());
    node.table[cell] = 1;
  }
  return node;
}

}  // namespace

Network read_xdsl(std::string_view name, std::string_view text) {
  const auto refuse = [&](std::ptrdiff_t offset, std::string_view problem) {
    const std::string_view before = text.substr(0, std::max<std::ptrdiff_t>(offset, 0));
    return Error("{}:{}: {}", name, std::ranges::count(before, '\n') + 1, problem);
  };
  pugi::xml_document document;
  if (const auto result = document.load_buffer(text.data(), text.size()); !result) {
    throw refuse(result.offset, result.description());
  }
  const pugi::xml_node root = document.child("smile");
  if (!root.child("nodes")) throw refuse(0, "is not a GeNIe network: it has no <smile><nodes>");
  if (const pugi::xml_node plate = root.child("dynamic")) {
    throw refuse(plate.offset_debug(), "has a temporal plate; unroll it in GeNIe and save that");
  }

  Network network;
  for (const pugi::xml_node element : root.child("nodes").children()) {
    try {
      network.add(read_node(network, element));
    } catch (const Error& error) {
      throw refuse(element.offset_debug(), error.what());
    }
  }
  return network;
}

}  // namespace davit::bayes
