#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "davit/bayes/files.hpp"
#include "davit/bayes/reports.hpp"
#include "reports.hpp"

namespace davit::competence {
namespace {

using bayes::Chain;
using Trainees = std::vector<const Chain::History*>;

/// What must be asked of the chain to predict one kind of step before its results are known.
struct Questions {
  struct OfTask {
    std::size_t target;
    Chain::Step if_passed;
    bool passed;
  };

  Chain::Step facts;
  std::vector<OfTask> tasks;
};

class Records {
 public:
  Records(const Model& model, Runs runs) : model_(model), chain_(model.chain()) {
    for (const Runs own : by_trainee(runs)) {
      Chain::History history;
      for (const Sitting& sitting : sittings_of(model, own)) history.push_back(add(sitting));
      if (!history.empty()) histories.push_back(std::move(history));
    }
  }

  bayes::Fit fit(const Trainees& trainees, const bayes::Learning& learning) {
    return bayes::maximise(model_.network, learning, [&](const bayes::Parameters& parameters) {
      chain_.set_parameters(parameters);
      return chain_.expect(trainees);
    });
  }

  /// Each exercise's results, all hidden together, from the exercises before it.
  void predict(const Trainees& trainees, const bayes::Parameters& parameters,
               bayes::Predictor& predictor) {
    chain_.set_parameters(parameters);
    for (const Chain::History* history : trainees) {
      Chain::Belief belief = Chain::start();
      for (const Chain::Step step : *history) {
        const double of_facts = log_chance(belief, questions_[step].facts);
        for (const auto& [target, if_passed, passed] : questions_[step].tasks) {
          const double chance = std::min(std::exp(log_chance(belief, if_passed) - of_facts), 1.0);
          predictor.chances[target].insert(predictor.chances[target].end(), {chance, 1 - chance});
        }
        chain_.advance(belief, step);
      }
    }
  }

  /// Calls `visit(trainee, task, passed)` for each result.
  template <class Visit>
  void each_result(const Trainees& trainees, Visit visit) const {
    for (const Chain::History* history : trainees) {
      for (const Chain::Step step : *history) {
        for (const auto& task : questions_[step].tasks)
          visit(history - histories.data(), task.target, task.passed);
      }
    }
  }

  std::vector<Chain::History> histories;
  std::size_t exercises = 0;
  std::size_t results = 0;

 private:
  /// A model may say that a task cannot be passed, as in some conditions.
  double log_chance(const Chain::Belief& belief, Chain::Step step) try {
    return chain_.advance(scratch_ = belief, step);
  } catch (const bayes::Impossible&) {
    return -HUGE_VAL;
  }

  Chain::Step add(const Sitting& sitting) {
    ++exercises;
    results += sitting.results.size();
    const Chain::Step step = chain_.step(sitting.slice, sitting.findings());
    questions_.resize(std::max<std::size_t>(questions_.size(), step + 1));
    Questions& questions = questions_[step];
    if (!questions.tasks.empty()) return step;
    questions.facts = chain_.step(sitting.slice, sitting.facts);
    for (const auto& [name, task, passed] : sitting.results) {
      Findings findings = sitting.facts;
      findings.push_back({task->node, task->pass, {}});
      const std::size_t target = std::ranges::find(model_.tasks, name) - model_.tasks.begin();
      questions.tasks.push_back({target, chain_.step(sitting.slice, findings), passed});
    }
    return step;
  }

  const Model& model_;
  Chain chain_;
  Chain::Belief scratch_;
  std::vector<Questions> questions_;
};

void add_fold(const Model& model, Records& records, const Trainees& training, const Trainees& held,
              bayes::Predictions& made) {
  bayes::Learning uniform = model.learning;
  uniform.start = bayes::Learning::Start::uniform;
  uniform.constrain = nullptr;
  // The figures that compare the models are given to three places.
  bayes::Learning roughly = model.learning;
  roughly.tolerance = 1e-5;
  records.predict(held, model.network.parameters(), made.predictors[0]);
  records.predict(held, records.fit(training, roughly).parameters, made.predictors[1]);
  records.predict(held, records.fit(training, uniform).parameters, made.predictors[2]);

  std::vector passes(model.tasks.size(), 0.5);
  std::vector tries(model.tasks.size(), 1.0);
  records.each_result(training, [&](std::size_t, std::size_t task, bool passed) {
    passes[task] += passed ? 1 : 0;
    ++tries[task];
  });
  records.each_result(held, [&](std::size_t trainee, std::size_t task, bool passed) {
    made.targets[task].actual.push_back(passed ? 0 : 1);
    made.targets[task].record.push_back(trainee);
    std::vector<double>& chances = made.predictors[3].chances[task];
    chances.insert(chances.end(), {passes[task] / tries[task], 1 - passes[task] / tries[task]});
  });
}

Json validation(const Model& model, Records& records, std::size_t folds, std::uint32_t seed) {
  bayes::Predictions made;
  for (const std::string& task : model.tasks) made.targets.push_back({task, {"pass", "fail"}});
  for (const char* name : {"expert", "trained", "uniform", "base_rate"})
    made.predictors.push_back({name, std::vector<std::vector<double>>(model.tasks.size())});
  const std::vector<std::size_t> hands = bayes::deal(records.histories.size(), folds, seed);
  for (std::size_t fold = 0; fold < folds; ++fold) {
    Trainees training;
    Trainees held;
    for (std::size_t i = 0; i < hands.size(); ++i)
      (hands[i] == fold ? held : training).push_back(&records.histories[i]);
    add_fold(model, records, training, held, made);
  }
  return bayes::validation_report(made);
}

/// Calibrating twice must not count the same records twice.
void restore_expert(Model& model) {
  bayes::Network expert;
  for (NodeIndex index = 0; index < model.network.size(); ++index) {
    bayes::Node node = model.network[index];
    if (auto table = model.property(index, expert_property, node.table.size()); !table.empty())
      node.table = std::move(table);
    expert.add(std::move(node));
  }
  model.network.set_parameters(expert.parameters());
}

std::string fitted_file(bayes::Network network, const bayes::Fit& fit) {
  for (NodeIndex index = 0; index < network.size(); ++index) {
    const bayes::Node& node = network[index];
    std::vector<double> records(node.columns());
    for (std::size_t i = 0; i < records.size(); ++i)
      records[i] = fit.records[network.first_parameter(index) + i * node.states.size()];
    if (records[0] == 0) continue;
    network.set_property(index, expert_property, fmt::to_string(fmt::join(node.table, " ")));
    network.set_property(index, records_property, fmt::format("{:.2f}", fmt::join(records, " ")));
  }
  network.set_parameters(fit.parameters);
  return bayes::write_network(network_file, network);
}

}  // namespace

Json calibration(Model model, Runs runs, const Json& options) {
  restore_expert(model);
  model.learning.confidence = options.value("confidence", model.learning.confidence);
  model.learning.tolerance = 1e-7;
  model.learning.max_iterations = 2000;
  Records records(model, runs);
  if (records.histories.empty())
    throw Error("no trainee has passed or failed any of the model's tasks, {}",
                fmt::join(model.tasks, ", "));

  const std::size_t folds =
      std::min(options.value("folds", std::size_t{5}), records.histories.size());
  Json view{{"model", model.title},
            {"trainees", records.histories.size()},
            {"exercises", records.exercises},
            {"results", records.results},
            {"confidence", model.learning.confidence},
            {"folds", folds}};
  Trainees all;
  for (const Chain::History& history : records.histories) all.push_back(&history);
  const bayes::Fit fit = records.fit(all, model.learning);
  view.update(bayes::fit_report(model.network, fit));
  view["models"] =
      folds < 2 ? Json::array() : validation(model, records, folds, options.value("seed", 1U));
  view["network"] = fitted_file(model.network, fit);
  return view;
}

}  // namespace davit::competence
