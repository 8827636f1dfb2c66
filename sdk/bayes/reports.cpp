#include "davit/bayes/reports.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

namespace davit::bayes {
namespace {

std::string in_quotes(const std::string& name) {
  return Json(name).dump(-1, ' ', false, Json::error_handler_t::replace);
}

void print_number(double number, std::string& text) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

Json json_of(const Estimate& estimate) {
  const auto known = [](double number) { return std::isnan(number) ? Json() : Json(number); };
  return {{"value", known(estimate.value)},
          {"low", known(estimate.low)},
          {"high", known(estimate.high)}};
}

Json json_of(const Scores& scores) {
  return {{"right", scores.hits.right},
          {"total", scores.hits.total},
          {"accuracy", json_of(scores.accuracy)},
          {"brier", json_of(scores.brier)},
          {"log_loss", json_of(scores.log_loss)},
          {"auc", json_of(scores.auc)},
          {"calibration_error", json_of(scores.calibration_error)},
          {"gain_on_base_rate", json_of(scores.gain_on_baseline)},
          {"gain_on_expert", json_of(scores.gain_on_first)}};
}

Json json_of(const Target& target, const Scores& scores) {
  Json json{{"target", target.name}};
  json.update(json_of(scores));
  for (std::size_t state = 0; state < target.states.size(); ++state) {
    const Hits& hits = scores.hits_by_state[state];
    json["states"].push_back(
        {{"state", target.states[state]}, {"right", hits.right}, {"total", hits.total}});
  }
  json["calibration"] = Json::array();
  for (const Bin& bin : scores.bins)
    json["calibration"].push_back(
        {{"count", bin.count}, {"predicted", bin.predicted}, {"observed", json_of(bin.observed)}});
  return json;
}

}  // namespace

PosteriorPrinter::PosteriorPrinter(const Network& network) : nodes_(network.size()) {
  for (const Node& node : network) {
    std::string lead = (leads_.empty() ? ",\"marginals\":{" : "},") + in_quotes(node.id) + ":{";
    for (const std::string& state : node.states)
      leads_.push_back(std::exchange(lead, ",") + in_quotes(state) + ':');
  }
}

void PosteriorPrinter::print(Inference& inference, std::string& text) const {
  text += "{\"log_p_evidence\":";
  print_number(inference.log_p_evidence(), text);
  auto lead = leads_.begin();
  for (NodeIndex node = 0; node < nodes_; ++node) {
    for (const double chance : inference.marginal(node)) print_number(chance, text += *lead++);
  }
  text += "}}}";
}

Json fit_report(const Network& before, const Fit& fit) {
  Json changes = Json::array();
  for (NodeIndex index = 0; index < before.size(); ++index) {
    const Node& node = before[index];
    const std::size_t height = node.states.size();
    for (std::size_t cell = 0; cell < node.table.size(); ++cell) {
      const std::size_t at = before.first_parameter(index) + cell;
      // The second of two states says nothing more, and a table with no records was not learnt.
      if ((height == 2 && cell % 2 == 1) || fit.records[at] == 0) continue;
      Json given = Json::object();
      const std::vector<std::size_t> states = before.parent_states(index, cell / height);
      for (std::size_t i = 0; i < states.size(); ++i)
        given[before[node.parents[i]].id] = before[node.parents[i]].states[states[i]];
      changes.push_back({{"node", node.id},
                         {"state", node.states[cell % height]},
                         {"given", std::move(given)},
                         {"before", node.table[cell]},
                         {"after", fit.parameters[at]},
                         {"records", fit.records[at]}});
    }
  }
  return {{"iterations", fit.iterations},
          {"converged", fit.converged},
          {"log_likelihood", fit.log_likelihood},
          {"changes", std::move(changes)}};
}

Json validation_report(const Predictions& predictions) {
  Json models = Json::array();
  for (std::size_t i = 0; i < predictions.predictors.size(); ++i) {
    const std::vector<Scores> scores = score(predictions, i);
    Json model{{"model", predictions.predictors[i].name},
               {"overall", json_of(scores.back())},
               {"targets", Json::array()}};
    for (std::size_t t = 0; t < predictions.targets.size(); ++t)
      model["targets"].push_back(json_of(predictions.targets[t], scores[t]));
    models.push_back(std::move(model));
  }
  return models;
}

}  // namespace davit::bayes
