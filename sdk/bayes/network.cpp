#include "davit/bayes/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <span>

#include "davit/error.hpp"

namespace davit::bayes {
namespace {

template <class T>
bool has_repeats(const std::vector<T>& items) {
  return std::set(items.begin(), items.end()).size() != items.size();
}

void normalise_columns(Node& node) {
  constexpr double rounding = 1e-3;
  const std::size_t height = node.states.size();
  for (std::size_t top = 0; top < node.table.size(); top += height) {
    const std::span column(&node.table[top], height);
    const double sum = std::accumulate(column.begin(), column.end(), 0.0);
    if (!(std::abs(sum - 1) <= rounding) || std::ranges::min(column) < 0) {
      throw Error("column {} of the node \"{}\" is {}, which are not probabilities that sum to 1",
                  top / height + 1, node.id, fmt::join(column, ", "));
    }
    for (double& p : column) p /= sum;
  }
}

}  // namespace

std::size_t Node::state(std::string_view name) const {
  const auto found = std::ranges::find(states, name);
  if (found == states.end()) {
    throw Error(R"(the node "{}" has no state "{}"; its states are {})", id, name,
                fmt::join(states, ", "));
  }
  return found - states.begin();
}

NodeIndex Network::add(Node node) {
  if (node.id.empty()) throw Error("a node has no id");
  if (index_.contains(node.id)) throw Error("there are two nodes \"{}\"", node.id);
  if (node.states.empty()) throw Error("the node \"{}\" has no states", node.id);
  if (has_repeats(node.states) || has_repeats(node.parents)) {
    throw Error("the node \"{}\" names a state or a parent twice", node.id);
  }
  // Counted in floating point, which cannot wrap round.
  auto cells = static_cast<double>(node.states.size());
  for (const NodeIndex parent : node.parents) {
    if (parent >= size()) throw Error("the node \"{}\" stands before its parent", node.id);
    cells *= static_cast<double>(nodes_[parent].states.size());
  }
  if (cells != static_cast<double>(node.table.size())) {
    throw Error("the node \"{}\" needs {} probabilities and has {}", node.id, cells,
                node.table.size());
  }
  normalise_columns(node);
  index_.emplace(node.id, size());
  nodes_.push_back(std::move(node));
  return size() - 1;
}

NodeIndex Network::find(std::string_view id) const {
  const auto found = index_.find(id);
  if (found == index_.end()) throw Error("there is no node \"{}\"", id);
  return found->second;
}

}  // namespace davit::bayes
