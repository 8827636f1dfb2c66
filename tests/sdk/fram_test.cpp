#include <algorithm>
#include <cmath>

#include "cohorts.hpp"
#include "davit/fram/groups.hpp"
#include "scipy.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using fram::Activity;
using fram::Coupling;
using fram::Embedding;
using fram::Verdict;

TEST(Fram, TheIceModelHasThePapersCouplings) {
  std::vector<Coupling> couplings;
  for (const fram::Link& link : ice_model().links) couplings.push_back(link.coupling);
  EXPECT_THAT(couplings,
              testing::UnorderedElementsAre(Coupling{"f1", "f4", 'I'}, Coupling{"f2", "f4", 'I'},
                                            Coupling{"f3", "f4", 'I'}, Coupling{"f4", "f5", 'I'},
                                            Coupling{"f6", "f7", 'I'}, Coupling{"f8", "f7", 'P'},
                                            Coupling{"f9", "f3", 'P'}));
}

const std::vector<Activity> short_run{{0, {"f6", "f7", 'I'}},
                                      {1, {"f5", "f3", 'C'}},
                                      {2, {"f1", "f4", 'I'}},
                                      {3, {"f4", "f1", 'I'}},
                                      {4, {"f5", "f2", 'I'}}};

TEST(Fram, TheGraphGainsAnEdgeOnlyForInputsAmongForegroundFunctions) {
  EXPECT_THAT(fram::adjacency({ice_model(), fram::count(short_run)}).cells,
              ElementsAre(0, 0, 0, 3, 0,  //
                          0, 0, 0, 1, 1,  //
                          0, 0, 0, 1, 0,  //
                          3, 1, 1, 0, 1,  //
                          0, 1, 0, 1, 0));
}

TEST(Fram, DirectionAndAspectsTellRunsApartOnlyIfTheyAreKept) {
  const auto apart = [](const Coupling& a, const Coupling& b, fram::Keep keep) {
    return fram::distance(fram::embed({ice_model(), {{a, 9}}, keep}),
                          fram::embed({ice_model(), {{b, 9}}, keep}));
  };
  EXPECT_EQ(apart({"f1", "f4", 'I'}, {"f4", "f1", 'I'}, {}), 0);
  EXPECT_GT(apart({"f1", "f4", 'I'}, {"f4", "f1", 'I'}, {.direction = true}), 0.5);
  EXPECT_EQ(apart({"f9", "f3", 'P'}, {"f9", "f3", 'C'}, {.direction = true}), 0);
  EXPECT_GT(apart({"f9", "f3", 'P'}, {"f9", "f3", 'C'}, {.aspects = true}), 0.5);
}

TEST(Fram, DeltaConOnTwoNodesMatchesTheInverseWorkedByHand) {
  const fram::Model pair{{{"f1", "", true}, {"f2", "", true}}, {}, {}};
  const fram::Counts edge{{{"f1", "f2", 'I'}, 1}};
  // ε = 1/2, and the inverse of [5/4 -1/2; -1/2 5/4] is [20 8; 8 20] / 21.
  const double to_no_edges = std::sqrt(2 * std::pow(1 - std::sqrt(20 / 21.0), 2) + 2 * 8 / 21.0);
  EXPECT_NEAR(fram::distance(fram::embed({pair, edge}), fram::embed({pair, {}})), to_no_edges,
              1e-15);
  // With direction, the inverse of [5/4 -1/2; 0 1] is [4/5 2/5; 0 1].
  EXPECT_THAT(fram::embed({pair, edge, {.direction = true}}),
              Pointwise(DoubleNear(1e-15), {std::sqrt(0.8), std::sqrt(0.4), 0.0, 1.0}));
}

TEST(Fram, MeanSimilarityLeavesOutTheRunItselfAtAnyCohortSize) {
  for (const std::size_t size : {9, 600}) {
    std::vector<Embedding> runs(size, {0, 0});
    runs[size / 2] = {0.6, 0.8};
    const fram::Resemblance found = fram::resemblance(fram::Points(runs));
    const auto others = static_cast<double>(size - 1);
    EXPECT_NEAR(found.means[size / 2], 0.5, 1e-12);
    EXPECT_NEAR(found.means.back(), (others - 0.5) / others, 1e-12);
    for (std::size_t run = 0; run < size; ++run) EXPECT_EQ(found.two_sigma(run), run == size / 2);
  }
}

TEST(Fram, ASmallerMatrixHoldsMeansOverPairs) {
  const std::vector<Embedding> runs{{0}, {1}, {3}, {3}};
  EXPECT_THAT(fram::similarities(fram::Points(runs), 2).cells,
              Pointwise(DoubleNear(1e-15), {0.5, 7 / 24.0, 7 / 24.0, 1.0}));
  EXPECT_THAT(fram::similarities(fram::Points(std::span(runs).first(2)), 9).cells,
              ElementsAre(1, 0.5, 0.5, 1));
}

TEST(Fram, TwoGroupsDifferOnlyIfShufflingSeldomPartsThemAsFar) {
  const std::vector<Embedding> low(10, {0});
  const std::vector<Embedding> high(10, {1});
  const fram::Contrast apart = fram::contrast(low, high);
  EXPECT_EQ(apart.within_first, 1);
  EXPECT_NEAR(apart.between, 0.5, 1e-12);
  EXPECT_LE(apart.p_value, 0.002);
  EXPECT_EQ(fram::contrast(low, low).p_value, 1);
  // Two of the six ways to choose two from four part them as far.
  EXPECT_NEAR(fram::contrast(std::span(low).first(2), std::span(high).first(2)).p_value, 1 / 3.0,
              0.05);
}

TEST(Linkage, FourPointsOnALineJoinAtTheHeightsWorkedByHand) {
  const std::vector<Embedding> line{{0}, {1}, {3}, {7}};
  const auto heights = [&](const char* name) {
    std::vector<double> found;
    for (const fram::Merge& merge : fram::cluster(fram::Points(line), fram::linkage_named(name)))
      found.push_back(merge.height);
    return found;
  };
  EXPECT_THAT(heights("single"), ElementsAre(1, 2, 4));
  EXPECT_THAT(heights("complete"), ElementsAre(1, 3, 7));
  EXPECT_THAT(heights("average"), Pointwise(DoubleNear(1e-14), {1.0, 2.5, 17 / 3.0}));
  EXPECT_THAT(heights("ward"), Pointwise(DoubleNear(1e-14), {1.0, 2.5 * std::sqrt(4 / 3.0),
                                                             17 / 3.0 * std::sqrt(1.5)}));
}

TEST(Linkage, EqualsSciPysOnRandomCohorts) {
  for (const std::size_t size : {2, 33, 400}) {
    std::vector<Embedding> points;
    for (const PlantedRun& run : planted_cohort(size, size, Setting::wide)) {
      points.push_back(fram::embed({ice_model(), fram::count(run.activities)}));
      // Equal distances may be joined in either order, so there must be none.
      points.back().push_back(1e-3 * std::sqrt(points.size()));
    }
    for (const char* method : {"single", "complete", "average", "ward"}) {
      const Json right = scipy_linkage(points, method);
      if (right.is_null()) GTEST_SKIP() << "SciPy is not installed";
      const fram::Tree tree = fram::cluster(fram::Points(points), fram::linkage_named(method));
      ASSERT_EQ(tree.size(), size - 1);
      for (std::size_t i = 0; i < tree.size(); ++i) {
        const std::vector<double> row{double(tree[i].left), double(tree[i].right), tree[i].height,
                                      double(tree[i].size)};
        ASSERT_THAT(row,
                    Pointwise(DoubleNear(1e-11), right["merges"][i].get<std::vector<double>>()))
            << method << ' ' << i;
      }
      EXPECT_EQ(Json(fram::leaves(tree)), right["leaves"]);
    }
  }
}

TEST(Linkage, TiesStillGiveAWholeTree) {
  std::vector<Embedding> grid;
  grid.reserve(300);
  for (int i = 0; i < 300; ++i) grid.push_back({0.1 * (i % 7), 0.1 * (i % 11)});
  for (const char* method : {"single", "complete", "average", "ward"}) {
    const fram::Tree tree = fram::cluster(fram::Points(grid), fram::linkage_named(method));
    EXPECT_EQ(tree.back().size, 300);
    EXPECT_EQ(std::ranges::count(tree, 0, &fram::Merge::height), 300 - 77);
  }
}

TEST(Linkage, AFewRunsFarFromTheBulkAreASmallCluster) {
  std::vector<Embedding> runs{{5}, {5.1}};
  for (int i = 0; i < 18; ++i) runs.push_back({0.05 * i});
  const fram::Tree tree = fram::cluster(fram::Points(runs), fram::Linkage::average);
  const fram::Clusters found = fram::cut(tree);
  EXPECT_EQ(found.sizes[found.labels[0]], 2);
  EXPECT_TRUE(found.is_small(found.labels[0]));
  for (int i = 2; i < 20; ++i) EXPECT_FALSE(found.is_small(found.labels[i]));
  EXPECT_EQ(fram::cut(tree, 5).sizes.size(), 5);
}

TEST(Detector, TheOrderOfLinesAtOneInstantIsNoMatter) {
  fram::Instantiation run{{{0, {"f1", "f4", 'I'}}, {0, {"f2", "f4", 'I'}}, {2, {"f4", "f5", 'I'}}}};
  const fram::Summary forwards = fram::summarise(ice_model(), run);
  std::ranges::reverse(run.activities);
  EXPECT_EQ(fram::summarise(ice_model(), run).profile, forwards.profile);
}

TEST(Detector, TheThresholdsAreTwoAndAHalfAndThreeAndAHalfPlusTwelveOverN) {
  // Ten runs that differ only in length, so the score is ln(ratio) over the floor of 0.12.
  const auto judged = [](double score) {
    std::vector<PlantedRun> runs(10, {Plant::none, {}, {{1000, {"f1", "f4", 'I'}}}});
    runs[0].activities[0].t *= std::exp(-0.12 * score);
    const fram::Judgement found = JudgedCohort(runs).judgements[0];
    EXPECT_NEAR(found.score.value(), score, 1e-5);
    return found.verdict;
  };
  EXPECT_EQ(judged(3.69), Verdict::normal);
  EXPECT_EQ(judged(3.71), Verdict::watch);
  EXPECT_EQ(judged(4.69), Verdict::watch);
  EXPECT_EQ(judged(4.71), Verdict::flag);
}

TEST(Detector, FindsAndDatesMostPlantedAnomaliesAndFlagsFewOthers) {
  std::map<std::string, double> count;
  for (std::uint64_t seed = 500; seed < 533; ++seed) {
    const std::vector<PlantedRun> runs = planted_cohort(seed, 30, Setting::narrow);
    const JudgedCohort judged(runs);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const fram::Judgement& found = judged.judgements[i];
      ++count[runs[i].plant == Plant::none ? "clean" : "odd"];
      if (found.verdict != Verdict::flag) continue;
      ++count[runs[i].plant == Plant::none ? "false" : "found"];
      if (!runs[i].onset_s) continue;
      ++count["changes"];
      count["dated"] += std::abs(found.onset_s.value_or(0) - *runs[i].onset_s) <= 120 ? 1 : 0;
    }
  }
  EXPECT_GE(count["found"] / count["odd"], 0.93);
  EXPECT_LE(count["false"] / count["clean"], 0.015);
  EXPECT_GE(count["dated"] / count["changes"], 0.9);
}

TEST(Detector, ALargeCohortsMedianIsExact) {
  // Lengths rise evenly in their logarithm about 1000 s, over too little for the floor to lift.
  std::vector<PlantedRun> runs;
  runs.reserve(2000);
  for (int i = 0; i < 2000; ++i)
    runs.push_back(
        {Plant::none, {}, {{1000 * std::exp((i * 7 % 2000 - 999.5) / 1e4), {"f1", "f4", 'I'}}}});
  EXPECT_NEAR(JudgedCohort(runs).judgements[0].score.value(), 0.09995 / 0.12, 1e-5);
}

/// How many of `others` runs with very different habits are flagged, in a cohort of `size`.
int flagged_among(int size, int others, const std::string& group) {
  std::mt19937_64 random(3);
  std::vector<fram::Summary> summaries;
  std::vector<fram::Stored> profiles;
  for (int i = 0; i < size; ++i) {
    const PlantedRun run =
        Officer(random, i < others ? Habits{12, 30} : Habits(), Plant::none).work();
    summaries.push_back(fram::summarise(
        ice_model(), {.activities = run.activities, .group = i < others ? group : ""}));
    profiles.emplace_back(summaries.back().profile);
  }
  fram::Detector detector(profiles);
  int flagged = 0;
  for (int i = 0; i < others; ++i)
    flagged += detector.judge(i, summaries[i].timeline).verdict == Verdict::flag ? 1 : 0;
  return flagged;
}

TEST(Detector, AFewAlikeAreUnusualButAThirdOrANamedGroupIsAPopulation) {
  EXPECT_EQ(flagged_among(30, 6, ""), 6);
  EXPECT_EQ(flagged_among(30, 10, ""), 0);
  EXPECT_EQ(flagged_among(100, 10, ""), 10);
  EXPECT_EQ(flagged_among(100, 10, "masters"), 0);
}

TEST(Detector, ARunOfOneInstantHasNoChangeInItsRates) {
  const fram::Activity look{0, {"f1", "f4", 'I'}};
  std::vector runs(9, PlantedRun{Plant::none, {}, {look}});
  runs[0].activities.assign(40, look);
  const fram::Judgement found = JudgedCohort(runs).judgements[0];
  EXPECT_THAT(found.explanation, testing::EndsWith("40 times, where most others did 1"));
  EXPECT_EQ(found.onset_s, std::nullopt);
}

}  // namespace
}  // namespace davit::test
