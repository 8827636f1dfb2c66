#include <unordered_map>

#include "formats.hpp"

namespace davit::bayes {
namespace {

void add(Network& network, Draft& draft) {
  for (const std::string& parent : draft.parents)
    draft.node.parents.push_back(network.find(parent));
  if (draft.tabulate) draft.tabulate(network, draft.node);
  network.add(std::move(draft.node));
}

std::unordered_map<std::string, std::size_t> index_by_id(const std::vector<Draft>& drafts) {
  std::unordered_map<std::string, std::size_t> by_id;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (!by_id.emplace(drafts[i].node.id, i).second)
      throw Flaw(drafts[i].offset, fmt::format("there are two nodes \"{}\"", drafts[i].node.id));
  }
  return by_id;
}

}  // namespace

std::vector<Draft> attach_tables(Declared declared) {
  std::vector<Draft> nodes = std::move(declared.nodes);
  const auto by_id = index_by_id(nodes);
  for (Draft& table : declared.tables) {
    const auto found = by_id.find(table.node.id);
    if (found == by_id.end() || nodes[found->second].tabulate) {
      throw Flaw(table.offset,
                 fmt::format("\"{}\" {}", table.node.id,
                             found == by_id.end() ? "is not a node" : "has two tables"));
    }
    table.node = std::move(nodes[found->second].node);
    nodes[found->second] = std::move(table);
  }
  for (const Draft& draft : nodes) {
    if (!draft.tabulate)
      throw Flaw(draft.offset, fmt::format("the node \"{}\" has no table", draft.node.id));
  }
  return nodes;
}

Network assemble(std::vector<Draft> drafts) {
  const auto by_id = index_by_id(drafts);
  enum class Mark { waiting, begun, added };
  std::vector<Mark> marks(drafts.size());
  std::vector<std::size_t> parents_seen(drafts.size());
  Network network;
  for (std::size_t first = 0; first < drafts.size(); ++first) {
    // Depth first, without recursion, since a chain may be as long as the file.
    for (std::vector path{first}; !path.empty() && marks[first] != Mark::added;) {
      const std::size_t at = path.back();
      Draft& draft = drafts[at];
      marks[at] = Mark::begun;
      if (parents_seen[at] == draft.parents.size()) {
        blaming(draft.offset, [&] { add(network, draft); });
        marks[at] = Mark::added;
        path.pop_back();
        continue;
      }
      const std::string& id = draft.parents[parents_seen[at]++];
      const auto parent = by_id.find(id);
      if (parent == by_id.end()) {
        throw Flaw(draft.offset, fmt::format(R"(there is no node "{}" to be a parent of "{}")", id,
                                             draft.node.id));
      }
      if (marks[parent->second] == Mark::begun)
        throw Flaw(draft.offset, fmt::format("the node \"{}\" is its own ancestor", id));
      if (marks[parent->second] == Mark::waiting) path.push_back(parent->second);
    }
  }
  return network;
}

std::size_t columns_needed(const Network& network, const Node& node) {
  if (node.states.empty()) throw Error("the node \"{}\" has no states", node.id);
  double columns = 1;
  for (const NodeIndex parent : node.parents)
    columns *= static_cast<double>(network[parent].states.size());
  if (columns * static_cast<double>(node.states.size()) >
      max_parameters - static_cast<double>(network.parameter_count())) {
    throw Error("with the node \"{}\", the network has more than {} probabilities", node.id,
                max_parameters);
  }
  return static_cast<std::size_t>(columns);
}

void add_certainty(Node& node, std::size_t state) {
  if (static_cast<double>(node.table.size() + node.states.size()) > max_parameters)
    throw Error("the node \"{}\" has more than {} probabilities", node.id, max_parameters);
  node.deterministic = true;
  node.table.resize(node.table.size() + node.states.size());
  node.table[node.table.size() - node.states.size() + state] = 1;
}

void refuse_kind(std::string_view id, std::string_view kind) {
  throw Error(R"(the node "{}" is of the kind "{}", and only discrete chance nodes are read)", id,
              kind);
}

}  // namespace davit::bayes
