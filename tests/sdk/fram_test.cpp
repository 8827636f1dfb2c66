#include <algorithm>
#include <cmath>

#include "davit/fram/detector.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using fram::Activity;
using fram::Coupling;

fram::Model ice_model() {
  return fram::read_xfmv("ice", read_all(system::installation() / "share/davit/rules/ice.xfmv"));
}

TEST(Fram, TheIceModelHasThePapersCouplings) {
  EXPECT_THAT(ice_model().couplings,
              testing::UnorderedElementsAre(Coupling{"f1", "f4", 'I'}, Coupling{"f2", "f4", 'I'},
                                            Coupling{"f3", "f4", 'I'}, Coupling{"f4", "f5", 'I'},
                                            Coupling{"f6", "f7", 'I'}, Coupling{"f8", "f7", 'P'},
                                            Coupling{"f9", "f3", 'P'}));
}

TEST(Fram, TheGraphGainsAnEdgeOnlyForInputsAmongForegroundFunctions) {
  const std::vector<Activity> run{{0, {"f6", "f7", 'I'}},
                                  {1, {"f5", "f3", 'C'}},
                                  {2, {"f1", "f4", 'I'}},
                                  {3, {"f4", "f1", 'I'}},
                                  {4, {"f5", "f2", 'I'}}};
  EXPECT_THAT(fram::adjacency(ice_model(), run).cells, ElementsAre(0, 0, 0, 3, 0,  //
                                                                   0, 0, 0, 1, 1,  //
                                                                   0, 0, 0, 1, 0,  //
                                                                   3, 1, 1, 0, 1,  //
                                                                   0, 1, 0, 1, 0));
}

TEST(Fram, DeltaConOnTwoNodesMatchesTheInverseWorkedByHand) {
  // One edge: ε = 1/2, and the inverse of [5/4 -1/2; -1/2 5/4] is [20 8; 8 20] / 21.
  const fram::Matrix linked = fram::affinity({2, {0, 1, 1, 0}});
  EXPECT_THAT(linked.cells,
              Pointwise(DoubleNear(1e-15), {20 / 21.0, 8 / 21.0, 8 / 21.0, 20 / 21.0}));
  const double to_no_edges = std::sqrt(2 * std::pow(1 - std::sqrt(20 / 21.0), 2) + 2 * 8 / 21.0);
  EXPECT_NEAR(fram::distance(fram::embed(linked), fram::embed(fram::affinity({2, {0, 0, 0, 0}}))),
              to_no_edges, 1e-15);
}

TEST(Fram, MeanSimilarityLeavesOutTheRunItselfAtAnyCohortSize) {
  for (const std::size_t size : {9, 600}) {
    std::vector<fram::Embedding> runs(size, {0, 0});
    runs[size / 2] = {0.6, 0.8};
    const auto found = fram::resemblances(runs);
    const auto others = static_cast<double>(size - 1);
    EXPECT_NEAR(found[size / 2].mean_similarity, 0.5, 1e-12);
    EXPECT_NEAR(found.back().mean_similarity, (others - 0.5) / others, 1e-12);
    EXPECT_TRUE(found[size / 2].two_sigma);
    EXPECT_EQ(std::ranges::count_if(found, &fram::Resemblance::two_sigma), 1);
  }
}

TEST(Fram, TheOrderOfLinesAtOneInstantIsNoMatter) {
  std::vector<Activity> run{{0, {"f1", "f4", 'I'}}, {0, {"f2", "f4", 'I'}}, {2, {"f4", "f5", 'I'}}};
  const auto forwards = fram::encode(fram::summarise(ice_model(), run).profile);
  std::ranges::reverse(run);
  EXPECT_EQ(fram::encode(fram::summarise(ice_model(), run).profile), forwards);
}

TEST(Fram, SilenceCountsFromTheStartAndToTheEnd) {
  const fram::Profile profile =
      fram::summarise(ice_model(),
                      {{10, {"f1", "f4", 'I'}}, {90, {"f4", "f5", 'I'}}, {100, {"f4", "f5", 'I'}}})
          .profile;
  EXPECT_EQ(profile.couplings[0].silence_s, 90);
  EXPECT_EQ(profile.couplings[0].silence_from_s, 10);
  EXPECT_EQ(profile.couplings[1].silence_s, 90);
  EXPECT_EQ(profile.couplings[1].silence_from_s, 0);
}

TEST(Fram, TheThresholdsAreTwoAndAHalfAndThreeAndAHalfPlusTenOverN) {
  // Ten runs that differ only in length, so the score is ln(ratio) over the floor of 0.12.
  const auto judged = [](double score) {
    std::vector<fram::Profile> cohort(10, {.length_s = 1000, .embedding = {1}});
    cohort[0].length_s *= std::exp(-0.12 * score);
    const fram::Judgement found = fram::Detector(cohort).judge(0, {});
    EXPECT_NEAR(found.score.value(), score, 1e-9);
    return found.verdict;
  };
  EXPECT_EQ(judged(3.49), fram::Verdict::normal);
  EXPECT_EQ(judged(3.51), fram::Verdict::watch);
  EXPECT_EQ(judged(4.49), fram::Verdict::watch);
  EXPECT_EQ(judged(4.51), fram::Verdict::flag);
}

}  // namespace
}  // namespace davit::test
