#include <algorithm>
#include <cmath>
#include <numeric>

#include "davit/bayes/validation.hpp"

namespace davit::bayes {
namespace {

class Predicting {
 public:
  Predicting(const Network& network, const Cases& cases, const std::vector<NodeIndex>& targets,
             bool learns)
      : network_(network), cases_(cases), targets_(targets), tree_(network) {
    for (const NodeIndex node : targets) {
      if (std::ranges::count(targets, node) > 1)
        throw Error("the target \"{}\" is named twice", network[node].id);
      if (!column_of(cases, node))
        throw Error("{}: has no column for the target \"{}\"", cases.name(), network[node].id);
      made_.targets.push_back({network[node].id, network[node].states});
    }
    for (const std::string name : {"expert", "trained", "uniform", "base_rate"}) {
      if (learns || name == "expert" || name == "base_rate")
        made_.predictors.push_back({name, std::vector<std::vector<double>>(targets.size())});
    }
  }

  void add(const Cases& training, const std::vector<std::size_t>& rows, const Learning& learning) {
    predict_with(network_.parameters(), rows, made_.predictors[0]);
    if (made_.predictors.size() > 2) {
      Learning uniform = learning;
      uniform.start = Learning::Start::uniform;
      predict_with(learn(network_, training, learning).parameters, rows, made_.predictors[1]);
      predict_with(learn(network_, training, uniform).parameters, rows, made_.predictors[2]);
    }
    for (std::size_t t = 0; t < targets_.size(); ++t) {
      const std::vector<double> rates = rates_in(training, targets_[t]);
      std::vector<double>& chances = made_.predictors.back().chances[t];
      for (const std::size_t row : rows) {
        if (state_of(row, t) == Cases::blank) continue;
        made_.targets[t].actual.push_back(state_of(row, t));
        made_.targets[t].record.push_back(row);
        chances.insert(chances.end(), rates.begin(), rates.end());
      }
    }
  }

  Predictions finish() && {
    if (std::ranges::all_of(made_.targets, [](const Target& t) { return t.actual.empty(); })) {
      throw Error(
          "{}: there is nothing to predict: the targets are blank in each record that is tested",
          cases_.name());
    }
    return std::move(made_);
  }

 private:
  static std::optional<std::size_t> column_of(const Cases& cases, NodeIndex node) {
    const auto found = std::ranges::find(cases.columns(), node);
    return found == cases.columns().end() ? std::nullopt
                                          : std::optional(found - cases.columns().begin());
  }

  std::int32_t state_of(std::size_t row, std::size_t target) const {
    return cases_.states(row)[column_of(cases_, targets_[target]).value()];
  }

  /// With half a record for each state, so that one never seen is not impossible.
  std::vector<double> rates_in(const Cases& training, NodeIndex node) const {
    std::vector<double> rates(network_[node].states.size(), 0.5);
    const auto column = column_of(training, node);
    for (std::size_t row = 0; column && row < training.size(); ++row) {
      if (const std::int32_t state = training.states(row)[*column]; state != Cases::blank)
        ++rates[state];
    }
    const double sum = std::accumulate(rates.begin(), rates.end(), 0.0);
    for (double& rate : rates) rate /= sum;
    return rates;
  }

  void predict_with(const Parameters& parameters, const std::vector<std::size_t>& rows,
                    Predictor& predictor) {
    tree_.set_parameters(parameters);
    Inference inference(tree_);
    std::vector<Finding> findings;
    for (const std::size_t row : rows) {
      cases_.findings(row, findings);
      std::erase_if(findings,
                    [&](const Finding& f) { return std::ranges::count(targets_, f.node) > 0; });
      cases_.observe(inference, row, findings);
      for (std::size_t t = 0; t < targets_.size(); ++t) {
        if (state_of(row, t) != Cases::blank)
          std::ranges::copy(inference.marginal(targets_[t]),
                            std::back_inserter(predictor.chances[t]));
      }
    }
  }

  const Network& network_;
  const Cases& cases_;
  const std::vector<NodeIndex>& targets_;
  JunctionTree tree_;
  Predictions made_;
};

}  // namespace

std::vector<std::size_t> deal(std::size_t records, std::size_t folds, std::uint32_t seed) {
  std::vector<std::size_t> hands(records);
  for (std::size_t i = 0; i < records; ++i) hands[i] = i % folds;
  std::ranges::shuffle(hands, std::mt19937(seed));
  return hands;
}

Predictions predict(const Network& network, const Cases& cases,
                    const std::vector<NodeIndex>& targets, const Split& split,
                    const Learning& learning) {
  Predicting predicting(network, cases, targets, split.training || split.hold_out || split.folds);
  const std::size_t size = cases.size();
  if (!split.hold_out && !split.folds) {
    std::vector<std::size_t> all(size);
    std::iota(all.begin(), all.end(), 0);
    predicting.add(split.training ? *split.training : cases, all, learning);
    return std::move(predicting).finish();
  }

  const std::size_t folds = split.folds.value_or(1);
  const auto held =
      static_cast<std::size_t>(std::lround(split.hold_out.value_or(0) * static_cast<double>(size)));
  if (split.folds ? folds > size : held == 0 || held == size)
    throw Error("{}: its {} records are too few to split like that", cases.name(), size);
  const std::vector<std::size_t> hands = deal(size, split.folds.value_or(size), learning.seed);
  for (std::size_t fold = 0; fold < folds; ++fold) {
    Cases training(cases.name(), cases.columns());
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < size; ++row) {
      const bool is_held = split.folds ? hands[row] == fold : hands[row] < held;
      is_held ? rows.push_back(row) : training.add(cases.states(row), cases.line(row));
    }
    predicting.add(training, rows, learning);
  }
  return std::move(predicting).finish();
}

}  // namespace davit::bayes
