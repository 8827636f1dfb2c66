#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "davit/bayes/network.hpp"

namespace davit::bayes {

struct Posterior {
  double log_p_evidence = 0;
  /// By node, then by state.
  std::vector<std::vector<double>> marginals;
};

/// Exact inference on any discrete network: compiled once, then queried from any thread.
class JunctionTree {
 public:
  /// Throws, before it takes the memory, if the network is too large for exact inference.
  explicit JunctionTree(Network network);

  const Network& network() const { return network_; }

  /// Throws, naming the findings, if they are impossible together.
  Posterior query(std::span<const Finding> findings) const;

 private:
  /// A clique's cells are laid out with its separator's nodes slowest, so each cell of the
  /// separator owns one contiguous block.
  struct Clique {
    std::size_t first_cell;
    std::size_t cells;
    std::size_t first_message;
    std::size_t blocks;
    std::optional<std::size_t> parent;
    /// For each of the parent's cells, the block that agrees with it.
    std::vector<std::uint32_t> block_of;
  };

  /// The smallest clique that holds a node, and how many cells pass before its state changes.
  struct Place {
    std::size_t clique = 0;
    std::size_t stride = 0;
  };

  template <class Real>
  class Propagation;

  std::string describe(std::span<const Finding> findings) const;

  Network network_;
  std::vector<Clique> cliques_;
  std::vector<Place> places_;
  std::vector<double> prior_cells_;
  std::size_t message_cells_ = 0;
};

}  // namespace davit::bayes
