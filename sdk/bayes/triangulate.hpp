#pragma once

#include <optional>
#include <vector>

#include "davit/bayes/network.hpp"

namespace davit::bayes {

struct Cluster {
  /// Those shared with the parent first.
  std::vector<NodeIndex> nodes;
  std::size_t shared = 0;
  /// Always an earlier cluster. Each connected part of the network has one root.
  std::optional<std::size_t> parent;
  /// The nodes whose tables this cluster takes.
  std::vector<NodeIndex> families;
};

/// The cliques of the moral graph, triangulated by least fill, as a tree with the running
/// intersection property. Throws if one would have more than `max_cells` joint states.
std::vector<Cluster> cluster_tree(const Network& network, double max_cells);

}  // namespace davit::bayes
