#include "triangulate.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "davit/error.hpp"

namespace davit::bayes {
namespace {

using Graph = std::vector<std::set<NodeIndex>>;

struct Elimination {
  NodeIndex node;
  std::vector<NodeIndex> neighbours;
};

std::vector<NodeIndex> family(const Network& network, NodeIndex node) {
  std::vector<NodeIndex> members = network[node].parents;
  members.push_back(node);
  return members;
}

/// Joins every pair, and returns the nodes that gained an edge.
std::set<NodeIndex> join_all(Graph& graph, const std::vector<NodeIndex>& nodes) {
  std::set<NodeIndex> changed;
  for (const NodeIndex a : nodes) {
    for (const NodeIndex b : nodes) {
      if (a != b && graph[a].insert(b).second) changed.insert(a);
    }
  }
  return changed;
}

/// Edges that eliminating a node would add, then the cells in its clique, then the node.
using Cost = std::tuple<std::size_t, double, NodeIndex>;

Cost cost_of(const Network& network, const Graph& graph, NodeIndex node) {
  constexpr std::size_t hopeless_degree = 64;
  if (graph[node].size() > hopeless_degree) {
    return {std::numeric_limits<std::size_t>::max(), std::numeric_limits<double>::max(), node};
  }
  std::size_t fill = 0;
  auto cells = static_cast<double>(network[node].states.size());
  for (const NodeIndex a : graph[node]) {
    cells *= static_cast<double>(network[a].states.size());
    for (const NodeIndex b : graph[node]) fill += a < b && !graph[a].contains(b) ? 1 : 0;
  }
  return {fill, cells, node};
}

std::vector<Elimination> eliminate(const Network& network, double max_cells) {
  Graph graph(network.size());
  for (NodeIndex node = 0; node < network.size(); ++node) join_all(graph, family(network, node));

  std::vector<Cost> costs;
  costs.reserve(network.size());
  for (NodeIndex node = 0; node < network.size(); ++node) {
    costs.push_back(cost_of(network, graph, node));
  }
  std::set<Cost> queue(costs.begin(), costs.end());
  std::vector<Elimination> order;
  while (!queue.empty()) {
    const auto [fill, cells, node] = queue.extract(queue.begin()).value();
    if (cells > max_cells) {
      throw Error("the network is too densely linked around \"{}\" for exact inference",
                  network[node].id);
    }
    const std::vector<NodeIndex> neighbours(graph[node].begin(), graph[node].end());
    for (const NodeIndex neighbour : neighbours) graph[neighbour].erase(node);
    std::set<NodeIndex> affected(neighbours.begin(), neighbours.end());
    for (const NodeIndex changed : join_all(graph, neighbours)) {
      affected.insert(graph[changed].begin(), graph[changed].end());
    }
    for (const NodeIndex other : affected) {
      queue.erase(costs[other]);
      queue.insert(costs[other] = cost_of(network, graph, other));
    }
    order.push_back({node, neighbours});
  }
  return order;
}

}  // namespace

std::vector<Cluster> cluster_tree(const Network& network, double max_cells) {
  const std::vector<Elimination> order = eliminate(network, max_cells);
  std::vector<std::size_t> turn(network.size());
  for (std::size_t i = 0; i < order.size(); ++i) turn[order[i].node] = i;

  // Nodes that are all linked lie together in the cluster of the first of them to be eliminated.
  std::vector<std::size_t> home(network.size());
  const auto home_of = [&](const std::vector<NodeIndex>& nodes) {
    return home[std::ranges::min(nodes, {}, [&](NodeIndex node) { return turn[node]; })];
  };

  std::vector<Cluster> clusters;
  for (std::size_t i = order.size(); i-- > 0;) {
    const auto& [node, neighbours] = order[i];
    const auto parent = neighbours.empty() ? std::nullopt : std::optional(home_of(neighbours));
    if (parent && clusters[*parent].nodes.size() == neighbours.size()) {
      home[node] = *parent;
    } else {
      home[node] = clusters.size();
      clusters.push_back({neighbours, neighbours.size(), parent, {}});
    }
    clusters[home[node]].nodes.push_back(node);
  }
  for (NodeIndex node = 0; node < network.size(); ++node) {
    clusters[home_of(family(network, node))].families.push_back(node);
  }
  return clusters;
}

}  // namespace davit::bayes
