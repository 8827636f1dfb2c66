#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "davit/bayes/filter.hpp"
#include "property.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using bayes::Finding;
using bayes::JunctionTree;
using bayes::Network;
using bayes::Posterior;

/// Sums the joint distribution one assignment at a time.
Posterior enumerate(const Network& network, const std::vector<Finding>& findings) {
  Posterior sums;
  for (std::size_t n = 0; n < network.size(); ++n)
    sums.marginals.emplace_back(network[n].states.size());
  std::vector<std::size_t> state(network.size());
  double total = 0;
  for (std::size_t carry = 0; carry < network.size();) {
    double p = 1;
    for (std::size_t n = 0; n < network.size(); ++n) {
      std::size_t column = 0;
      for (const auto parent : network[n].parents) {
        column = column * network[parent].states.size() + state[parent];
      }
      p *= network[n].table[column * network[n].states.size() + state[n]];
    }
    for (const Finding& f : findings) {
      p *= f.likelihood.empty() ? double(state[f.node] == f.state) : f.likelihood[state[f.node]];
    }
    total += p;
    for (std::size_t n = 0; n < network.size(); ++n) sums.marginals[n][state[n]] += p;
    for (carry = 0; carry < network.size() && ++state[carry] == network[carry].states.size();) {
      state[carry++] = 0;
    }
  }
  for (auto& marginal : sums.marginals) {
    for (double& p : marginal) p /= total;
  }
  sums.log_p_evidence = std::log(total);
  return sums;
}

/// Up to eight nodes, with loops, separate parts, parents in any order, and zeros.
Network random_network() {
  Network network;
  for (int size = whole(1, 8); size > 0; --size) {
    bayes::Node node{std::to_string(network.size()), {}, {}, {}};
    for (int s = whole(1, 3); s > 0; --s) node.states.push_back(std::to_string(s));
    std::size_t columns = 1;
    for (std::size_t parent = 0; parent < network.size(); ++parent) {
      if (node.parents.size() == 4 || whole(0, 9) >= 4) continue;
      node.parents.insert(node.parents.begin() + whole(0, int(node.parents.size())), parent);
      columns *= network[parent].states.size();
    }
    for (; columns > 0; --columns) {
      std::vector<double> weights(node.states.size());
      for (double& weight : weights) weight = whole(0, 5);
      weights[whole(0, int(weights.size()) - 1)] += 1;
      const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
      for (const double weight : weights) node.table.push_back(weight / sum);
    }
    network.add(node);
  }
  return network;
}

TEST(Bayes, InferenceEqualsEnumerationOnRandomNetworks) {
  int possible = 0;
  check_property([&] {
    const Network network = random_network();
    const JunctionTree tree(network);
    std::vector<Finding> findings;
    for (int count = whole(0, 4); count > 0; --count) {
      Finding& f = findings.emplace_back(whole(0, int(network.size()) - 1));
      const std::size_t states = network[f.node].states.size();
      f.state = whole(0, int(states) - 1);
      f.likelihood.resize(whole(0, 2) == 0 ? states : 0);
      for (double& weight : f.likelihood) weight = real(0, 3);
    }
    const Posterior expected = enumerate(network, findings);
    if (std::isinf(expected.log_p_evidence)) {
      RC_ASSERT(!error_from([&] { tree.query(findings); }).empty());
      return;
    }
    ++possible;
    const Posterior found = tree.query(findings);
    RC_ASSERT(std::abs(found.log_p_evidence - expected.log_p_evidence) < 1e-12);
    for (std::size_t n = 0; n < network.size(); ++n) {
      for (std::size_t s = 0; s < network[n].states.size(); ++s) {
        RC_ASSERT(std::abs(found.marginals[n][s] - expected.marginals[n][s]) < 1e-12);
      }
    }
  });
  EXPECT_GT(possible, 60);
}

TEST(Bayes, HundredsOfUnlikelyFindingsThatCancelDoNotUnderflow) {
  Network network;
  network.add({"cause", {"a", "b"}, {}, {0.25, 0.75}});
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < 600; ++i) {
    const auto sign = network.add({std::to_string(i), {"a", "b"}, {0}, {0.99, 0.01, 0.01, 0.99}});
    findings.push_back({sign, i / 300, {}});
  }
  const Posterior found = JunctionTree(network).query(findings);
  EXPECT_NEAR(found.marginals[0][0], 0.25, 1e-12);
  EXPECT_NEAR(found.log_p_evidence, 300 * std::log(0.99 * 0.01), 1e-9);
}

TEST(Bayes, ImpossibleEvidenceNamesTheFindings) {
  Network network;
  network.add({"rain", {"yes", "no"}, {}, {0.5, 0.5}});
  network.add({"deck", {"wet", "dry"}, {0}, {1, 0, 0.1, 0.9}});
  const std::vector<Finding> findings{{0, 0, {}}, {1, 1, {}}};
  EXPECT_THAT(error_from([&] { JunctionTree(network).query(findings); }),
              HasSubstr("rain = yes, deck = dry"));
}

TEST(Bayes, ANetworkTooDenseForExactInferenceIsRefused) {
  Network network;
  for (int i = 0; i < 40; ++i) network.add({std::to_string(i), {"a", "b"}, {}, {0.5, 0.5}});
  for (std::size_t i = 0; i < 40; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      network.add({fmt::format("{}-{}", i, j), {"a", "b"}, {i, j}, std::vector(8, 0.5)});
    }
  }
  EXPECT_THAT(error_from([&] { JunctionTree{network}; }), HasSubstr("exact inference"));
}

constexpr const char* launch = R"(<smile><nodes>
  <cpt id="sea"><state id="calm"/><state id="rough"/><probabilities>1 0</probabilities></cpt>
  <cpt id="light"><state id="day"/><state id="night"/><probabilities>0 1</probabilities></cpt>
  <cpt id="launch"><state id="ok"/><state id="foul"/><parents>sea light</parents>
    <probabilities>0.9 0.1  0.8 0.2  0.6 0.4  0.3 0.7</probabilities></cpt>
  <deterministic id="log"><state id="entry"/><state id="none"/><parents>launch</parents>
    <resultingstates>none entry</resultingstates></deterministic>
</nodes></smile>)";

TEST(Bayes, InXdslTheLastParentVariesFastest) {
  const Posterior found = JunctionTree(bayes::read_xdsl("x", launch)).query({});
  EXPECT_NEAR(found.marginals[2][0], 0.8, 1e-15);
  EXPECT_NEAR(found.marginals[3][0], 0.2, 1e-15);
}

TEST(Bayes, AFlawedXdslIsRefusedWithItsLineAndNode) {
  const auto error = [](const std::string& from, const std::string& to) {
    return error_from([&] { bayes::read_xdsl("net.xdsl", replaced(launch, from, to)); });
  };
  EXPECT_THAT(error("0.3 0.7", "0.3 0.8"), AllOf(HasSubstr("net.xdsl:4"), HasSubstr("column 4")));
  EXPECT_THAT(error("0.3 0.7", ""), HasSubstr("needs 8 probabilities and has 6"));
  EXPECT_THAT(error("0.3 0.7", "0,3 0,7"), HasSubstr("\"0,3\" is not a number"));
  EXPECT_THAT(error("sea light", "sea dark"), HasSubstr("no node \"dark\""));
  EXPECT_THAT(error("<nodes>", R"(<nodes><decision id="go"/>)"), HasSubstr("\"decision\""));
  EXPECT_THAT(error("</smile>", ""), HasSubstr("net.xdsl:8"));
}

TEST(Bayes, FilteringEqualsInferenceOnTheUnrolledChain) {
  // The first slice has a hidden cause of its own, and the second repeats.
  Network chain;
  chain.add({"school", {"y", "n"}, {}, {0.3, 0.7}});
  std::vector<bayes::Slice> slices;
  for (std::size_t step = 0, previous = 0; step < 5; ++step) {
    const std::vector table =
        step == 0 ? std::vector{0.6, 0.4, 0.2, 0.8} : std::vector{0.9, 0.1, 0.25, 0.75};
    previous = chain.add({fmt::format("skill{}", step), {"y", "n"}, {previous}, table});
    const auto test =
        chain.add({fmt::format("test{}", step), {"y", "n"}, {previous}, {0.8, 0.2, 0.35, 0.65}});
    slices.push_back({previous, {test}});
  }
  const bayes::Filter filter(chain, std::span(slices).first(2));
  std::vector<double> belief;
  std::vector<Finding> so_far;
  for (std::size_t step = 0; step < slices.size(); ++step) {
    const std::vector<Finding> own{{slices[filter.slice_of(step)].observable[0], step % 3 % 2, {}}};
    const bayes::Filter::Step found = filter.step(step, belief, own);
    EXPECT_NEAR(found.before[0], enumerate(chain, so_far).marginals[slices[step].carried][0],
                1e-12);
    so_far.push_back({slices[step].observable[0], own[0].state, {}});
    EXPECT_NEAR(found.after[0], enumerate(chain, so_far).marginals[slices[step].carried][0], 1e-12);
    belief = found.after;
  }
}

}  // namespace
}  // namespace davit::test
