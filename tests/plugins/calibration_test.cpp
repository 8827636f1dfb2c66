#include <fmt/core.h>

#include <random>

#include "davit/bayes/files.hpp"
#include "davit/debrief/models.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

const std::string header = "trainee,date,LR,PIW1,PIW2,FRC\n";

/// Trainees who start competent with 0.3, keep it with 0.95, gain it with 0.1, and pass any task
/// with 0.9 if competent and 0.2 if not.
std::string simulated(int trainees, int exercises) {
  std::mt19937 random(1);
  const auto chance = [&](double p) { return std::bernoulli_distribution(p)(random); };
  std::string table = header;
  for (int trainee = 0; trainee < trainees; ++trainee) {
    bool competent = chance(0.3);
    for (int i = 0; i < exercises; ++i, competent = chance(competent ? 0.95 : 0.1)) {
      table += fmt::format("T{},2027-01-04", trainee);
      for (int task = 0; task < 4; ++task)
        table += chance(competent ? 0.9 : 0.2) ? ",pass" : ",fail";
      table += '\n';
    }
  }
  return table;
}

debrief::Calibration calibrate(Centre& centre, const debrief::Calibrating& options = {}) {
  return debrief::calibrate(centre.pipeline, records::find_model(centre.store, ""), options);
}

pipeline::Decisions adopt(Centre& centre, const records::Model& model) {
  return records::adopt_model(centre.pipeline, {"", "An instructor", "it fits"}, model);
}
void adopt(Centre& centre, const std::string& name) {
  adopt(centre, records::find_model(centre.store, name));
}

std::vector<double> table_of(const records::Model& model, const char* node) {
  const auto network = bayes::read_network("x.xdsl", model.files.at("competence.xdsl").content);
  return network[network.find(node)].table;
}

Json last_debrief(Centre& centre, const std::string& table) {
  return centre.debrief(centre.import_outcomes(table).stored.back());
}

TEST(Calibration, ItRecoversASimulatedCentreAndPredictsHeldOutTraineesBetter) {
  Centre centre;
  centre.import_outcomes(simulated(500, 8));
  const auto [view, fitted] = calibrate(centre, {.confidence = 2});
  EXPECT_NEAR(table_of(fitted, "SSM1")[0], 0.3, 0.05);
  EXPECT_THAT(table_of(fitted, "SSM3"),
              Pointwise(DoubleNear(0.02), std::vector{0.95, 0.05, 0.1, 0.9}));
  EXPECT_THAT(table_of(fitted, "PIW13"),
              Pointwise(DoubleNear(0.025), std::vector{0.9, 0.1, 0.2, 0.8}));
  const Json& trained = view["models"][1]["overall"];
  EXPECT_EQ(trained["total"], 500 * 8 * 4);
  EXPECT_GT(trained["gain_on_expert"]["low"], 0);
  EXPECT_GT(trained["gain_on_base_rate"]["low"], 0);
  EXPECT_NEAR(view["models"][2]["overall"]["auc"]["value"], 0.5, 0.07);
}

TEST(Calibration, OnContraryRecordsFailingStillNeverRaisesCompetence) {
  std::string table = header;
  // Whoever passes the raft fails the rest, and whoever does well once does badly next time.
  for (int row = 0; row < 600; ++row)
    table += fmt::format("T{},2027-01-04,{}\n", row / 5,
                         row % 2 == 0 ? "fail,pass,pass,pass" : "pass,fail,fail,fail");
  Centre centre;
  centre.import_outcomes(table);
  const records::Model fitted = calibrate(centre, {.confidence = 0.1}).fitted;
  for (const char* node : {"LR1", "LR2", "LR3", "PIW13", "FRC3", "SSM2", "SSM3"})
    EXPECT_GT(table_of(fitted, node)[0], table_of(fitted, node)[2]) << node;
  adopt(centre, fitted);
  const Json competence = last_debrief(centre, header + "New,2027-01-04,fail,,,\n")["competence"];
  EXPECT_LT(competence["after"], competence["before"]);
}

TEST(Calibration, OnlyAdoptingChangesScoresAndUndoingBringsThemBack) {
  Centre centre;
  const std::string id = centre.import_outcomes(simulated(60, 3)).stored[0];
  const auto expert = centre.competence("T0");
  const auto width = [&] {
    const Json c = centre.debrief(id)["advice"]["competences"][0];
    const auto odds = [](double p) { return std::log(p / (1 - p)); };
    return odds(c["high"]) - odds(c["low"]);
  };
  const double expert_width = width();
  const records::Model fitted = calibrate(centre).fitted;
  EXPECT_EQ(centre.competence("T0"), expert);

  const auto decision = adopt(centre, fitted).at(0);
  EXPECT_THAT(centre.competence("T0"), Not(Pointwise(DoubleNear(1e-3), expert)));
  EXPECT_LT(width(), expert_width);
  EXPECT_EQ(debrief::audit_view(centre.store)[0]["value"],
            fitted.files.at("competence.xdsl").sha256);
  EXPECT_THAT(table_of(calibrate(centre).fitted, "LR1"),
              Pointwise(DoubleNear(1e-9), table_of(fitted, "LR1")));

  pipeline::undo(centre.pipeline, {"", "An instructor", "too soon"}, decision.id);
  EXPECT_EQ(centre.competence("T0"), expert);
}

TEST(Calibration, ATaskThatCannotBePassedIsPredictedToFail) {
  Centre centre;
  centre.amend_rule("competence.xdsl", "<probabilities>0.7 0.3 0.3 0.7<",
                    "<probabilities>0 1 0 1<");
  centre.import_outcomes(header + "A,2027-01-04,fail,pass,,\nB,2027-01-04,fail,fail,,\n");
  const Json raft = calibrate(centre).view["models"][0]["targets"][0];
  EXPECT_EQ(raft["right"], 2);
  EXPECT_EQ(raft["brier"]["value"], 0);
}

TEST(Calibration, WithNoResultsItSaysSo) {
  Centre centre;
  EXPECT_THAT(error_from([&] { calibrate(centre); }), HasSubstr("no trainee has passed or failed"));
}

TEST(Models, TheClassListSuppliesBackgroundAndOtherwiseItIsDiagnosed) {
  Centre centre;
  adopt(centre, "background");
  const std::string id = centre.import_outcomes(header + "T,2027-01-04,pass,,,\n").stored[0];
  EXPECT_NEAR(centre.debrief(id)["competence"]["before"], 0.5, 1e-12);
  // (0.6 0.7 + 0.4 0.3) / (0.54 + 0.46)
  EXPECT_NEAR(centre.debrief(id)["advice"]["diagnoses"][0]["states"]["Yes"], 0.54, 1e-12);
  for (const auto& [word, before] : {std::pair{"Hands on", 0.6}, {"NO", 0.4}, {"a course", 0.5}}) {
    records::import_class(centre.store,
                          {"class.csv", fmt::format("trainee,background\nT,{}\n", word)}, {}, "");
    EXPECT_NEAR(centre.debrief(id)["competence"]["before"], before, 1e-12);
    EXPECT_EQ(centre.debrief(id)["advice"]["diagnoses"].size(), before == 0.5 ? 1 : 0);
  }
  EXPECT_THAT(warnings(centre.debrief(id)), ElementsAre(HasSubstr("\"a course\"")));
}

TEST(Models, InTheProgrammeSeaLightTimeAndOtherCompetencesCount) {
  Centre centre;
  adopt(centre, "programme");
  centre.import_outcomes(
      "trainee,date,LR,HEADING,wave_height_m,light\n"
      "calm,2026-01-01,fail,,0.5,day\nrough,2026-01-01,fail,,3,day\ndark,2026-01-01,fail,,0.5,"
      "night\n"
      "steady,2026-01-01,,pass,,\nwild,2026-01-01,,fail,,\n"
      "soon,2026-01-01,pass,,,\nsoon,2026-01-08,pass,,,\nlate,2026-01-01,pass,,,\nlate,2026-12-01,"
      "pass,,,\n");
  const auto now = [&](const char* trainee) { return centre.competence(trainee).back(); };
  EXPECT_GT(now("rough"), now("calm"));
  EXPECT_GT(now("dark"), now("calm"));
  EXPECT_GT(now("steady"), now("wild"));
  EXPECT_GT(now("soon"), now("late"));
  EXPECT_EQ(calibrate(centre).view["trainees"], 7);
}

TEST(Models, ACentreAddsATaskWithNoCodeAndAModelThatRewardsFailingIsRefused) {
  Centre centre;
  const records::Model paper = records::find_model(centre.store, "paper");
  const auto with_tow = [&](const std::string& table) {
    centre.write(
        "ours.xdsl",
        replaced(
            paper.files.at("competence.xdsl").content, "</nodes>",
            R"(<cpt id="TOW1"><state id="Yes"/><state id="No"/><parents>SSM1</parents><probabilities>)" +
                table + "</probabilities></cpt></nodes>"));
    return centre
        .write("ours.toml", replaced(paper.files.at("competence.toml").content,
                                     "{ LR =", R"({ TOW = "TOW1", LR =)"))
        .string();
  };
  EXPECT_THAT(error_from([&] { adopt(centre, with_tow("0.1 0.9 0.9 0.1")); }),
              AllOf(HasSubstr("ours.xdsl"), HasSubstr("failing would raise")));
  adopt(centre, with_tow("0.9 0.1 0.1 0.9"));
  EXPECT_NEAR(last_debrief(centre, "trainee,date,TOW\nT,2027-01-04,pass\n")["competence"]["after"],
              0.54 / 0.58, 1e-12);
}

TEST(Advice, ItsChancesChangesAndInformationFollowFromTheModel) {
  Centre centre;
  const Json view = last_debrief(centre, header + "T,2027-01-04,pass,fail,,\n");
  const Json& advice = view["advice"];
  const double with_lr = 0.42 / 0.54;
  const double with_piw = 0.24 / 0.56;
  const double after = 0.168 / (0.168 + 0.096);
  EXPECT_NEAR(advice["results"][0]["change"], (with_lr - 0.6 + after - with_piw) / 2, 1e-12);
  EXPECT_NEAR(advice["results"][1]["change"], (with_piw - 0.6 + after - with_lr) / 2, 1e-12);
  EXPECT_NEAR(advice["results"][1]["chance"], 0.56, 1e-12);

  const double next = 0.3 + 0.4 * after;
  const auto bits = [](double p) { return -p * std::log2(p) - (1 - p) * std::log2(1 - p); };
  EXPECT_NEAR(advice["next"][0]["chance"], 0.4 + 0.4 * next, 1e-12);
  EXPECT_NEAR(advice["next"][1]["information_bits"], bits(0.3 + 0.4 * next) - bits(0.7), 1e-12);
  EXPECT_EQ(advice["most_informative"], "LR");
  EXPECT_EQ(view["practise"]["task"], "PIW1");
  EXPECT_LT(advice["competences"][0]["low"], after - 0.1);
  EXPECT_GT(advice["competences"][0]["high"], after + 0.1);
}

TEST(Advice, AFailureAfterARunOfPassesIsSurprisingAndAnOldDebriefKeepsItsAdvice) {
  Centre centre;
  std::string table = header;
  for (int i = 0; i < 4; ++i) table += "T,2027-01-04,pass,pass,pass,pass\n";
  const std::string first = centre.import_outcomes(table).stored[0];
  const Json then = centre.debrief(first)["advice"];
  const Json results =
      last_debrief(centre, header + "T,2027-01-05,fail,pass,,\n")["advice"]["results"];
  EXPECT_EQ(results[0]["surprising"], true);
  EXPECT_EQ(results[1]["surprising"], false);
  EXPECT_EQ(centre.debrief(first)["advice"], then);
}

TEST(Advice, TheMeasureFailedMostStandsBesideAClassOfThreeOrMore) {
  Centre centre;
  const auto run = [&](const std::string& trainee, double wind_from_deg) {
    Script script = good_stop("LR");
    script.exercise = script.trainee = trainee;
    script.wind_from_deg = wind_from_deg;
    return centre.score(script.lines());
  };
  run("A", 0);
  run("B", 90);
  EXPECT_TRUE(run("T", 90)["advice"]["measures"][0]["class"].is_null());
  run("C", 0);
  EXPECT_EQ(
      centre.debrief("T")["advice"]["measures"][0],
      Json::parse(
          R"({"measure":"approach_deg","fails":1,"results":1,"class":{"fails":1,"results":3,"trainees":3}})"));
}

}  // namespace
}  // namespace davit::test
