#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "davit/bayes/junction_tree.hpp"

namespace davit::bayes {

/// One step of a network that is drawn as a chain of slices.
struct Slice {
  /// The node that is followed through time, and the only one that the next slice depends on.
  NodeIndex carried;
  /// Nodes that may be observed. Their ancestors belong to the slice too, unless an earlier has
  /// them.
  std::vector<NodeIndex> observable;
};

/// Exact filtering over any number of steps, in time linear in their number. After the last slice
/// has been used it repeats, with its own carried node in the place of its predecessor's.
class Filter {
 public:
  struct Step {
    /// The carried node's distribution given the earlier steps, and given this one too.
    std::vector<double> before;
    std::vector<double> after;
  };

  /// Needs at least two slices. Throws if they do not form such a chain.
  Filter(const Network& network, std::span<const Slice> slices);

  /// `previous` is the `after` of step `number` - 1, and unused for step 0. Findings are on the
  /// original network's nodes, in `slice_of(number)`.
  Step step(std::size_t number, const std::vector<double>& previous,
            std::span<const Finding> findings) const;

  std::size_t slice_of(std::size_t step) const { return std::min(step, stages_.size() - 1); }

 private:
  /// A slice as a network of its own. In all but the first, node 0 stands for the past.
  struct Stage {
    JunctionTree tree;
    std::map<NodeIndex, NodeIndex> local;
    NodeIndex carried;
  };

  std::vector<Stage> stages_;
};

}  // namespace davit::bayes
