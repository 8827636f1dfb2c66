#include "davit/fram/export.hpp"

#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "davit/table/writer.hpp"

namespace davit::fram {

std::string to_dynafram(const Model& model, std::span<const Activity> activities) {
  const auto number = [&](const std::string& id) {
    const Function* function = model.find(id);
    return function != nullptr ? function->id.substr(1) : id;
  };
  std::ostringstream out;
  table::Writer csv(out);
  csv.row(std::array{"Time", "Active Function", "Active Function Output",
                     "Downstream Coupled Function", "Coupled Function Aspect", "Time Tolerance"});
  for (const auto& [t, coupling, output] : activities) {
    // DynaFRAM would show the mark that guards a text.
    csv.number(t).text(number(coupling.from)).text_or_number(output);
    csv.text(number(coupling.to)).text({&coupling.aspect, 1}).number(0).end_row();
  }
  return out.str();
}

std::string to_graphml(const Model& model, const Graph& graph) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("graphml");
  root.append_attribute("xmlns") = "http://graphml.graphdrawing.org/xmlns";
  for (const auto& [name, owner, type] : {std::tuple{"name", "node", "string"},
                                          {"weight", "edge", "double"},
                                          {"aspect", "edge", "string"},
                                          {"in_model", "edge", "boolean"}}) {
    pugi::xml_node key = root.append_child("key");
    key.append_attribute("id") = name;
    key.append_attribute("for") = owner;
    key.append_attribute("attr.name") = name;
    key.append_attribute("attr.type") = type;
  }
  const auto add = [](pugi::xml_node parent, const char* key, auto value) {
    pugi::xml_node data = parent.append_child("data");
    data.append_attribute("key") = key;
    data.text().set(value);
  };
  pugi::xml_node body = root.append_child("graph");
  body.append_attribute("edgedefault") = graph.keep.direction ? "directed" : "undirected";
  for (const std::string& id : graph.nodes) {
    pugi::xml_node node = body.append_child("node");
    node.append_attribute("id") = id.c_str();
    add(node, "name", model.find(id)->name.c_str());
  }
  const Graph modelled(model, {}, graph.keep);
  for (const auto& [coupling, weight] : graph.edges) {
    pugi::xml_node edge = body.append_child("edge");
    edge.append_attribute("source") = coupling.from.c_str();
    edge.append_attribute("target") = coupling.to.c_str();
    add(edge, "weight", weight);
    add(edge, "aspect", std::string(1, coupling.aspect).c_str());
    add(edge, "in_model", modelled.edges.contains(coupling));
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace davit::fram
