#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace davit::bayes {

/// A node's place in its network.
using NodeIndex = std::size_t;

struct Node {
  std::string id;
  std::vector<std::string> states;
  std::vector<NodeIndex> parents;
  /// P(state | parents). The node's own state varies fastest, then its last parent.
  std::vector<double> table;

  /// Throws, listing the states, if there is no such state.
  std::size_t state(std::string_view name) const;
};

/// A discrete Bayesian network. Parents stand before their children, so it has no cycles.
class Network {
 public:
  /// Rescales columns that sum to nearly 1, as rounded files do. Throws for any other flaw.
  NodeIndex add(Node node);

  /// Throws if there is no such node.
  NodeIndex find(std::string_view id) const;

  std::size_t size() const { return nodes_.size(); }
  const Node& operator[](NodeIndex index) const { return nodes_[index]; }

 private:
  std::vector<Node> nodes_;
  std::map<std::string, NodeIndex, std::less<>> index_;
};

/// What is known about one node.
struct Finding {
  NodeIndex node;
  /// The state that was observed, unless there is a likelihood.
  std::size_t state = 0;
  /// For uncertain evidence, a weight for each state.
  std::vector<double> likelihood;
};

/// Reads a GeNIe file's chance and deterministic nodes, by their ids. `name` is for messages.
Network read_xdsl(std::string_view name, std::string_view text);

}  // namespace davit::bayes
