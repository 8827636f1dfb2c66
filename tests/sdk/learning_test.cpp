#include <fmt/core.h>

#include "davit/bayes/reports.hpp"
#include "networks.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using bayes::Cases;
using bayes::Learning;

/// A skill, and four tasks that are passed with these chances by those who have it and who do not.
Network skill_network(double prior, double with, double without) {
  Network network;
  network.add({"skill", {"Yes", "No"}, {}, {prior, 1 - prior}});
  for (const char* task : {"a", "b", "c", "d"})
    network.add({task, {"Yes", "No"}, {0}, {with, 1 - with, without, 1 - without}});
  return network;
}

Cases cases_in(const std::string& table, const Network& network = skill_network(0.5, 0.7, 0.3)) {
  return bayes::read_cases(network, {"cases.csv", table}, {}).cases;
}

/// From skill_network(0.35, 0.85, 0.25), with the skill unseen and a tenth of the cells blank.
Cases simulated(int count) {
  std::mt19937 random(1);
  const auto chance = [&](double p) { return std::bernoulli_distribution(p)(random); };
  Cases cases("simulated", {1, 2, 3, 4});
  for (int i = 0; i < count; ++i) {
    const double passing = chance(0.35) ? 0.85 : 0.25;
    std::vector<std::int32_t> row(4);
    for (auto& cell : row) cell = chance(0.1) ? Cases::blank : chance(passing) ? 0 : 1;
    cases.add(row, i);
  }
  return cases;
}

TEST(Learning, ConfidenceIsRecordsForEachColumn) {
  const Network network = skill_network(0.5, 0.7, 0.3);
  const auto fit = bayes::learn(network, cases_in("skill,a\nYes,Yes\nYes,Yes\nYes,No\nNo,No\n"),
                                {.confidence = 10});
  EXPECT_NEAR(fit.parameters[0], (5 + 3) / 14.0, 1e-12);
  EXPECT_NEAR(fit.parameters[2], (7 + 2) / 13.0, 1e-12);
  EXPECT_NEAR(fit.parameters[4], (3 + 0) / 11.0, 1e-12);
}

TEST(Learning, TiedNodesPoolTheirRecordsAndFixedOnesStay) {
  const Cases cases = cases_in("skill,a,b,c\nYes,Yes,No,No\nYes,Yes,Yes,No\n");
  const auto fit = bayes::learn(skill_network(0.5, 0.7, 0.3), cases,
                                {.confidence = 0, .fixed = {3}, .ties = {{1, 2}}});
  EXPECT_THAT(std::vector(&fit.parameters[2], &fit.parameters[14]),
              Pointwise(DoubleNear(1e-12), std::vector{0.75, 0.25, 0.3, 0.7, 0.75, 0.25, 0.3, 0.7,
                                                       0.7, 0.3, 0.3, 0.7}));
  EXPECT_THAT(
      error_from([&] { bayes::learn(skill_network(0.5, 0.7, 0.3), cases, {.ties = {{0, 1}}}); }),
      HasSubstr("differ in shape"));
}

TEST(Learning, ItRecoversTheParametersOfSimulatedTrainees) {
  const auto fit = bayes::learn(skill_network(0.6, 0.6, 0.4), simulated(50'000), {});
  EXPECT_TRUE(fit.converged);
  EXPECT_THAT(fit.parameters,
              Pointwise(DoubleNear(0.015), skill_network(0.35, 0.85, 0.25).parameters()));
}

TEST(Learning, AUniformStartStaysSymmetricAndASeededRandomOneDoesNot) {
  const Network network = skill_network(0.6, 0.6, 0.4);
  const Cases cases = simulated(5000);
  const auto flat = bayes::learn(network, cases, {.start = Learning::Start::uniform}).parameters;
  EXPECT_NEAR(flat[2], flat[4], 1e-9);
  const Learning random{.start = Learning::Start::random, .seed = 7, .tries = 3};
  const auto found = bayes::learn(network, cases, random).parameters;
  EXPECT_NEAR(std::abs(found[2] - found[4]), 0.6, 0.05);
  EXPECT_EQ(bayes::learn(network, cases, random).parameters, found);
}

TEST(Learning, ARecordThatCannotHappenIsNamed) {
  EXPECT_THAT(error_from([] {
                bayes::learn(skill_network(0.5, 1, 0.3), cases_in("skill,a\nYes,Yes\nYes,No\n"),
                             {});
              }),
              AllOf(HasSubstr("cases.csv:3"), HasSubstr("skill = Yes, a = No")));
}

TEST(Cases, AsPeopleSaveThemTheyReadTheSame) {
  const auto states = [](const std::string& table) {
    const Cases cases = cases_in(table);
    std::vector<int> all;
    for (std::size_t row = 0; row < cases.size(); ++row)
      all.insert(all.end(), cases.states(row).begin(), cases.states(row).end());
    return all;
  };
  for (const char* table :
       {"a,b\nYes,No\n,\n,Yes\n",
        "\xEF\xBB\xBFResults, spring\r\n\r\nA ; B\r\nyes;NO\r\n;\r\n*; yes \r\n;\r\n",
        "who\ta\tb\nT-1\t1\t0\nT-2\t\t\nT-3\tNA\t1.0", "a,b\npass,fail\n?,-\n\n,TRUE\n"}) {
    EXPECT_THAT(states(table), ElementsAre(0, 1, -1, -1, -1, 0)) << table;
  }
}

TEST(Cases, AMistakeIsRefusedAndNeverTakenForABlank) {
  const auto error = [](const char* table) { return error_from([&] { cases_in(table); }); };
  EXPECT_THAT(error("a,b\nYes,Maybe\n"),
              HasSubstr("cases.csv:2: b \"Maybe\" is not one of the states Yes, No"));
  EXPECT_THAT(error("a,bb\nYes,No\n"), HasSubstr("the column \"bb\" is no node"));
  EXPECT_THAT(error("a,A\nYes,No\n"), HasSubstr("twice"));
  EXPECT_THAT(error("x,y\nYes,No\n"), HasSubstr("no header line"));
}

TEST(Validation, ScoresEqualTheirDefinitions) {
  bayes::Predictions made{{{"task", {"Yes", "No"}, {0, 0, 1, 1, 0}, {0, 1, 2, 3, 4}}},
                          {{"model", {{0.9, 0.1, 0.4, 0.6, 0.4, 0.6, 0.2, 0.8, 0.7, 0.3}}},
                           {"base_rate", {std::vector(10, 0.5)}}}};
  const bayes::Scores scores = bayes::score(made, 0).back();
  EXPECT_EQ(scores.hits.right, 4);
  EXPECT_NEAR(scores.brier.value, (0.01 + 0.36 + 0.16 + 0.04 + 0.09) / 5, 1e-12);
  EXPECT_NEAR(scores.log_loss.value, -std::log(0.9 * 0.4 * 0.6 * 0.8 * 0.7) / 5, 1e-12);
  EXPECT_NEAR(scores.auc.value, 5.5 / 6, 1e-12);
  EXPECT_NEAR(scores.calibration_error.value, (0.1 + 2 * 0.1 + 0.2 + 0.3) / 5, 1e-12);
  EXPECT_NEAR(scores.gain_on_baseline.value, std::log(2) - scores.log_loss.value, 1e-12);
  // Wilson's interval for 4 of 5, as tables give it.
  EXPECT_NEAR(scores.accuracy.low, 0.3755, 1e-4);
  EXPECT_NEAR(scores.accuracy.high, 0.9638, 1e-4);
}

TEST(Validation, IntervalsHoldTheTruthNineteenTimesInTwentyThoughARecordsResultsAreAlike) {
  std::mt19937 random(1);
  int brier = 0;
  int auc = 0;
  for (int trial = 0; trial < 400; ++trial) {
    bayes::Predictions made{{{"task", {"Yes", "No"}}},
                            {{"model", {{}}}, {"base_rate", {std::vector(600, 0.5)}}}};
    for (std::uint32_t record = 0; record < 100; ++record) {
      const double p = random() % 2 == 0 ? 0.75 : 0.25;
      const std::uint32_t actual = std::bernoulli_distribution(p)(random) ? 0 : 1;
      for (int copy = 0; copy < 3; ++copy) {
        made.targets[0].actual.push_back(actual);
        made.targets[0].record.push_back(record);
        made.predictors[0].chances[0].insert(made.predictors[0].chances[0].end(), {p, 1 - p});
      }
    }
    const bayes::Scores scores = bayes::score(made, 0).back();
    brier += scores.brier.low < 0.1875 && 0.1875 < scores.brier.high ? 1 : 0;
    auc += scores.auc.low < 0.75 && 0.75 < scores.auc.high ? 1 : 0;
  }
  EXPECT_NEAR(brier, 380, 14);
  EXPECT_NEAR(auc, 380, 14);
}

TEST(Validation, TargetsAreHiddenTogetherAndEachRecordIsHeldOutOnce) {
  const Network network = skill_network(0.5, 0.7, 0.3);
  const auto alone = bayes::predict(network, cases_in("a,b,c\nYes,Yes,Yes\n"), {1, 2}, {}, {});
  EXPECT_NEAR(alone.predictors[0].chances[0][0], 0.7 * 0.7 + 0.3 * 0.3, 1e-12);

  const Cases cases = cases_in("a,b\nYes,Yes\nYes,Yes\nYes,No\nNo,No\n");
  const auto folded = bayes::predict(network, cases, {1}, {.folds = 4}, {});
  EXPECT_THAT(folded.targets[0].record, testing::UnorderedElementsAre(0, 1, 2, 3));
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_DOUBLE_EQ(folded.predictors.back().chances[0][2 * i],
                     folded.targets[0].actual[i] == 0 ? 2.5 / 4 : 3.5 / 4);
}

TEST(Validation, RecordsThatHoldNoTargetAreRefused) {
  const Network network = skill_network(0.5, 0.7, 0.3);
  EXPECT_THAT(
      error_from([&] { bayes::predict(network, cases_in("a,b\nYes,*\nNo,*\n"), {2}, {}, {}); }),
      HasSubstr("cases.csv: there is nothing to predict"));
}

TEST(Validation, WhatOneRecordCannotShowIsNull) {
  const bayes::Json report = bayes::validation_report(
      bayes::predict(skill_network(0.5, 0.7, 0.3), cases_in("a,b\nYes,No\n"), {2}, {}, {}));
  const bayes::Json& expert = report[0]["overall"];
  EXPECT_NEAR(expert["brier"]["value"], 0.58 * 0.58, 1e-12);
  EXPECT_TRUE(expert["brier"]["low"].is_null());
  EXPECT_TRUE(expert["auc"]["value"].is_null());
}

}  // namespace
}  // namespace davit::test
