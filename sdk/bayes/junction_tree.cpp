#include "davit/bayes/junction_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>
#include <ranges>

#include "davit/error.hpp"
#include "triangulate.hpp"

namespace davit::bayes {
namespace {

/// Tables and index maps together; about 2 GiB.
constexpr std::size_t max_cells = std::size_t{1} << 27;

std::size_t cells_of(const Network& network, std::span<const NodeIndex> nodes) {
  std::size_t cells = 1;
  for (const NodeIndex node : nodes) cells *= network[node].states.size();
  return cells;
}

/// For each cell of a table over `whole`, the cell of a table over `part` that agrees with it. In
/// both, the last node varies fastest.
std::vector<std::uint32_t> projection(const Network& network, std::span<const NodeIndex> whole,
                                      std::span<const NodeIndex> part) {
  std::vector<std::uint32_t> map(cells_of(network, whole));
  std::size_t filled = 1;
  for (const NodeIndex node : std::views::reverse(whole)) {
    const auto at = std::ranges::find(part, node);
    const std::size_t stride = at == part.end() ? 0 : cells_of(network, {at + 1, part.end()});
    const std::size_t states = network[node].states.size();
    for (std::size_t i = filled; i < filled * states; ++i) {
      map[i] = map[i - filled] + static_cast<std::uint32_t>(stride);
    }
    filled *= states;
  }
  return map;
}

void require_room(const Network& network, const std::vector<Cluster>& clusters) {
  std::size_t total = 0;
  for (const Cluster& cluster : clusters) {
    total += cells_of(network, cluster.nodes);
    if (cluster.parent) total += cells_of(network, clusters[*cluster.parent].nodes);
  }
  if (total > max_cells) {
    throw Error("exact inference on this network needs {} cells, and the limit is {}", total,
                max_cells);
  }
}

void require_valid(const Network& network, const Finding& finding) {
  if (finding.node >= network.size()) throw Error("a finding is on a node that is not there");
  const Node& node = network[finding.node];
  const auto is_weight = [](double weight) { return weight >= 0 && std::isfinite(weight); };
  if (finding.likelihood.empty() ? finding.state >= node.states.size()
                                 : finding.likelihood.size() != node.states.size() ||
                                       !std::ranges::all_of(finding.likelihood, is_weight)) {
    throw Error("the finding on \"{}\" must be one of its {} states, or a weight for each", node.id,
                node.states.size());
  }
}

}  // namespace

JunctionTree::JunctionTree(Network network)
    : network_(std::move(network)), places_(network_.size()) {
  const std::vector<Cluster> clusters = cluster_tree(network_, max_cells);
  require_room(network_, clusters);
  for (const Cluster& cluster : clusters) {
    const std::span nodes(cluster.nodes);
    const std::span separator = nodes.first(cluster.shared);
    Clique& clique =
        cliques_.emplace_back(prior_cells_.size(), cells_of(network_, nodes), message_cells_,
                              cells_of(network_, separator), cluster.parent);
    if (cluster.parent) {
      clique.block_of = projection(network_, clusters[*cluster.parent].nodes, separator);
    }
    message_cells_ += clique.blocks;

    prior_cells_.resize(clique.first_cell + clique.cells, 1);
    for (const NodeIndex node : cluster.families) {
      std::vector<NodeIndex> family = network_[node].parents;
      family.push_back(node);
      const std::vector<std::uint32_t> entry = projection(network_, nodes, family);
      for (std::size_t i = 0; i < clique.cells; ++i) {
        prior_cells_[clique.first_cell + i] *= network_[node].table[entry[i]];
      }
    }

    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Place& place = places_[nodes[i]];
      if (place.stride == 0 || clique.cells < cliques_[place.clique].cells) {
        place = {cliques_.size() - 1, cells_of(network_, nodes.subspan(i + 1))};
      }
    }
  }
}

/// One run of the Hugin algorithm (Jensen, Lauritzen and Olesen).
template <class Real>
class JunctionTree::Propagation {
 public:
  explicit Propagation(const JunctionTree& tree)
      : tree_(tree),
        cells_(tree.prior_cells_.begin(), tree.prior_cells_.end()),
        messages_(tree.message_cells_) {}

  /// Nothing if the findings have probability 0.
  std::optional<Posterior> run(std::span<const Finding> findings) {
    for (const Finding& finding : findings) {
      each_cell(finding.node, [&](Real& cell, std::size_t state) {
        cell *=
            finding.likelihood.empty() ? double(state == finding.state) : finding.likelihood[state];
      });
    }
    Posterior posterior;
    for (std::size_t i = tree_.cliques_.size(); i-- > 0;) {
      const Real scale = collect(tree_.cliques_[i]);
      if (!(scale > 0)) return std::nullopt;
      posterior.log_p_evidence += static_cast<double>(std::log(scale));
    }
    for (const Clique& clique : tree_.cliques_) distribute(clique);

    for (NodeIndex node = 0; node < tree_.network_.size(); ++node) {
      auto& marginal = posterior.marginals.emplace_back(tree_.network_[node].states.size());
      each_cell(node, [&](Real& cell, std::size_t state) { marginal[state] += double(cell); });
      // Already 1 but for rounding; this makes an observed state exactly 1.
      const double sum = std::accumulate(marginal.begin(), marginal.end(), 0.0);
      for (double& p : marginal) p /= sum;
    }
    return posterior;
  }

 private:
  std::span<Real> cells(const Clique& clique) { return {&cells_[clique.first_cell], clique.cells}; }

  template <class Visit>
  void each_cell(NodeIndex node, Visit visit) {
    const auto [clique, stride] = tree_.places_[node];
    const std::size_t states = tree_.network_[node].states.size();
    const std::span<Real> all = cells(tree_.cliques_[clique]);
    for (std::size_t i = 0; i < all.size();) {
      for (std::size_t state = 0; state < states; ++state) {
        for (const std::size_t end = i + stride; i < end; ++i) visit(all[i], state);
      }
    }
  }

  /// Passes a clique's message up, scaled so that its largest cell is 1. Returns the scale.
  Real collect(const Clique& clique) {
    const std::size_t width = clique.cells / clique.blocks;
    const std::span message(&messages_[clique.first_message], clique.blocks);
    const Real* block = cells(clique).data();
    for (Real& sum : message) {
      sum = std::accumulate(block, block + width, Real{0});
      block += width;
    }
    const Real scale = std::ranges::max(message);
    if (!clique.parent || !(scale > 0)) return scale;
    scratch_.assign(message.begin(), message.end());
    for (Real& value : scratch_) value /= scale;
    const std::span<Real> parent = cells(tree_.cliques_[*clique.parent]);
    for (std::size_t i = 0; i < parent.size(); ++i) parent[i] *= scratch_[clique.block_of[i]];
    return scale;
  }

  /// Makes a clique's cells its posterior, given that its parent's already are.
  void distribute(const Clique& clique) {
    scratch_.assign(clique.blocks, clique.parent ? 0 : 1);
    if (clique.parent) {
      const std::span<Real> parent = cells(tree_.cliques_[*clique.parent]);
      for (std::size_t i = 0; i < parent.size(); ++i) scratch_[clique.block_of[i]] += parent[i];
    }
    const std::size_t width = clique.cells / clique.blocks;
    for (std::size_t block = 0; block < clique.blocks; ++block) {
      const Real sent = messages_[clique.first_message + block];
      const Real ratio = sent > 0 ? scratch_[block] / sent : 0;
      for (Real& cell : cells(clique).subspan(block * width, width)) cell *= ratio;
    }
  }

  const JunctionTree& tree_;
  std::vector<Real> cells_;
  std::vector<Real> messages_;
  std::vector<Real> scratch_;
};

Posterior JunctionTree::query(std::span<const Finding> findings) const {
  for (const Finding& finding : findings) require_valid(network_, finding);
  constexpr int out_of_range = FE_UNDERFLOW | FE_OVERFLOW;
  std::feclearexcept(out_of_range);
  std::optional<Posterior> posterior = Propagation<double>(*this).run(findings);
  // Scaling protects a table as a whole, but not odds within it beyond 1e308 to 1, which later
  // findings may reverse. Extended precision reaches 1e4932.
  if (std::fetestexcept(out_of_range) != 0) {
    posterior = Propagation<long double>(*this).run(findings);
  }
  if (!posterior) throw Error("the model says that this cannot happen: {}", describe(findings));
  return std::move(*posterior);
}

std::string JunctionTree::describe(std::span<const Finding> findings) const {
  std::vector<std::string> parts;
  for (const Finding& finding : findings) {
    const Node& node = network_[finding.node];
    parts.push_back(finding.likelihood.empty()
                        ? fmt::format("{} = {}", node.id, node.states[finding.state])
                        : fmt::format("{} ~ ({})", node.id, fmt::join(finding.likelihood, ", ")));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace davit::bayes
