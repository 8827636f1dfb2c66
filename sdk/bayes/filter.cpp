#include "davit/bayes/filter.hpp"

#include <set>

#include "davit/error.hpp"

namespace davit::bayes {
namespace {

/// A slice's nodes: those named, and their ancestors back to the earlier slices.
std::set<NodeIndex> members_of(const Network& network, const Slice& slice,
                               const std::set<NodeIndex>& earlier,
                               std::optional<NodeIndex> previous) {
  std::set<NodeIndex> members;
  std::vector<NodeIndex> waiting = slice.observable;
  waiting.push_back(slice.carried);
  while (!waiting.empty()) {
    const NodeIndex node = waiting.back();
    waiting.pop_back();
    if (earlier.contains(node)) {
      throw Error(R"(the slice of "{}" uses "{}", which belongs to an earlier slice)",
                  network[slice.carried].id, network[node].id);
    }
    if (!members.insert(node).second) continue;
    for (const NodeIndex parent : network[node].parents) {
      if (parent != previous) waiting.push_back(parent);
    }
  }
  return members;
}

}  // namespace

Filter::Filter(const Network& network, std::span<const Slice> slices) {
  if (slices.size() < 2) throw Error("a chain needs a first slice and one that repeats");
  std::set<NodeIndex> earlier;
  std::optional<NodeIndex> previous;
  for (const Slice& slice : slices) {
    Network part;
    std::map<NodeIndex, NodeIndex> local;
    if (previous) {
      const Node& past = network[*previous];
      if (past.states != network[slice.carried].states) {
        throw Error(R"("{}" and "{}" must have the same states)", past.id,
                    network[slice.carried].id);
      }
      // With a flat prior, a likelihood on this node sets its distribution.
      const std::vector flat(past.states.size(), 1.0 / static_cast<double>(past.states.size()));
      local[*previous] = part.add({past.id, past.states, {}, flat});
    }
    for (const NodeIndex member : members_of(network, slice, earlier, previous)) {
      Node node = network[member];
      for (NodeIndex& parent : node.parents) parent = local.at(parent);
      local[member] = part.add(std::move(node));
      earlier.insert(member);
    }
    stages_.push_back({JunctionTree(std::move(part)), local, local.at(slice.carried)});
    previous = slice.carried;
  }
}

Filter::Step Filter::step(std::size_t number, const std::vector<double>& previous,
                          std::span<const Finding> findings) const {
  const Stage& stage = stages_[slice_of(number)];
  std::vector<Finding> known;
  if (number > 0) known.push_back({0, 0, previous});
  Step result{stage.tree.query(known).marginals[stage.carried], {}};
  for (const Finding& finding : findings) {
    known.push_back({stage.local.at(finding.node), finding.state, finding.likelihood});
  }
  result.after = stage.tree.query(known).marginals[stage.carried];
  return result;
}

}  // namespace davit::bayes
