#include "model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "davit/bayes/files.hpp"
#include "davit/settings.hpp"
#include "order.hpp"

namespace davit::competence {
namespace {

Fact read_fact(const std::string& name, const Settings& given) {
  given.allow_only({"from", "at_least", "words"});
  Fact fact{name, given.has("from") ? given.text("from") : name, {}, {}};
  if (given.has("at_least") == given.has("words"))
    given.refuse("at_least", "or `words` must be given, and not both");
  const Settings states = given.table(given.has("words") ? "words" : "at_least");
  for (const std::string& state : states.keys()) {
    if (given.has("at_least")) {
      if (!fact.ranges.emplace(states.number(state, -1e300, 1e300), state).second)
        states.refuse(state, "starts where another state does");
      continue;
    }
    for (const std::string& word : states.texts(state)) {
      if (fact.spellings.emplace(table::simplified(word), state).first->second != state)
        states.refuse(state, fmt::format("shares \"{}\" with another state", word));
    }
  }
  return fact;
}

class Binder {
 public:
  Binder(const Settings& binding, Model& model)
      : binding_(binding), model_(model), network_(model.network) {}

  void add_slice(const Settings& given) {
    given.allow_only({"competence", "others", "tasks", "facts"});
    Slice& slice = model_.slices.emplace_back();
    std::vector<std::string> names{binding_.has("name") ? binding_.text("name") : "competence"};
    slice.competences.push_back(claim(given, "competence"));
    for (const std::string& name : keys_of(given, "others")) {
      names.push_back(name);
      slice.competences.push_back(claim(given.table("others"), name));
    }
    if (model_.slices.size() == 1) {
      model_.competences = names;
      for (const NodeIndex node : slice.competences)
        model_.competent.push_back(state_of(node, "competent"));
    } else if (names != model_.competences) {
      given.refuse("others", "must name the same competences as in the first slice");
    }
    for (const std::string& task : given.table("tasks").keys())
      add_task(given.table("tasks"), task, slice);
    for (const std::string& fact : keys_of(given, "facts"))
      add_fact(given.table("facts"), fact, slice);
  }

  std::vector<NodeIndex> nodes_at(const Settings& table, std::string_view key) const {
    std::vector<NodeIndex> nodes;
    for (const std::string& id : table.texts(key))
      nodes.push_back(fitting(table, key, [&] { return network_.find(id); }));
    return nodes;
  }

  static std::vector<std::string> keys_of(const Settings& given, std::string_view key) {
    return given.has(key) ? given.table(key).keys() : std::vector<std::string>();
  }

 private:
  /// Blames a line of the binding if a look-up fails.
  template <class Find>
  static std::size_t fitting(const Settings& table, std::string_view key, Find find) {
    try {
      return find();
    } catch (const Error& error) {
      table.refuse(key, fmt::format("does not fit {}: {}", network_file, error.what()));
    }
  }

  NodeIndex claim(const Settings& table, std::string_view key) {
    const std::string id = table.text(key);
    const NodeIndex node = fitting(table, key, [&] { return network_.find(id); });
    if (std::ranges::count(claimed_, node) > 0)
      table.refuse(key, fmt::format("names \"{}\", which is bound already", id));
    return claimed_.emplace_back(node);
  }

  std::size_t state_of(NodeIndex node, std::string_view key) const {
    const std::string name = binding_.text(key);
    return fitting(binding_, key, [&] { return network_[node].state(name); });
  }

  void add_task(const Settings& tasks, const std::string& name, Slice& slice) {
    const NodeIndex node = claim(tasks, name);
    const auto shown = std::ranges::find_first_of(slice.competences, network_[node].parents);
    const Task task{node, state_of(node, "pass"), state_of(node, "fail"),
                    shown == slice.competences.end()
                        ? 0
                        : static_cast<std::size_t>(shown - slice.competences.begin())};
    if (network_[node].states.size() != 2 || task.pass == task.fail)
      tasks.refuse(name, "must be a node with two states, one for a pass and one for a fail");
    slice.tasks.emplace(name, task);
  }

  void add_fact(const Settings& facts, const std::string& name, Slice& slice) {
    const auto fact = std::ranges::find(model_.facts, name, &Fact::name);
    if (fact == model_.facts.end())
      facts.refuse(name, fmt::format("needs a table [fact.{}]", name));
    const NodeIndex node = slice.facts[fact - model_.facts.begin()] = claim(facts, name);
    const auto require = [&](const auto& entry) {
      fitting(facts, name, [&] { return network_[node].state(entry.second); });
    };
    std::ranges::for_each(fact->ranges, require);
    std::ranges::for_each(fact->spellings, require);
  }

  const Settings& binding_;
  Model& model_;
  const bayes::Network& network_;
  std::vector<NodeIndex> claimed_;
};

std::vector<std::string> tasks_in_order(const Model& model) {
  std::map<NodeIndex, std::string> by_node;
  for (const Slice& slice : model.slices) {
    for (const auto& [name, task] : slice.tasks) by_node[task.node] = name;
  }
  std::vector<std::string> names;
  for (const std::string& name : std::views::values(by_node)) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace

std::optional<std::string> Fact::state_for(double value, const char* text) const {
  if (!spellings.empty() && (text != nullptr || !std::isnan(value))) {
    const auto found =
        spellings.find(table::simplified(text != nullptr ? text : fmt::to_string(value)));
    return found == spellings.end() ? std::nullopt : std::optional(found->second);
  }
  const auto above = ranges.upper_bound(value);
  return std::isnan(value) || above == ranges.begin() ? std::nullopt
                                                      : std::optional(std::prev(above)->second);
}

bayes::Chain Model::chain() const {
  std::vector<bayes::Slice> parts;
  for (const Slice& slice : slices) {
    std::vector<NodeIndex>& observable = parts.emplace_back(slice.competences).observable;
    for (const Task& task : std::views::values(slice.tasks)) observable.push_back(task.node);
    std::ranges::copy(std::views::values(slice.facts), std::back_inserter(observable));
  }
  try {
    return {network, parts};
  } catch (const Error& error) {
    throw Error("{}: {}", binding_file, error.what());
  }
}

std::vector<double> Model::property(NodeIndex node, const char* name, std::size_t count) const {
  const auto found = network[node].properties.find(name);
  if (found == network[node].properties.end()) return {};
  std::vector<double> numbers = bayes::numbers_in(found->second);
  // Someone may have given the node another parent since.
  if (numbers.size() != count) numbers.clear();
  return numbers;
}

Model load_model(std::string_view binding_toml, std::string_view network_xdsl) {
  const Settings binding(binding_file, binding_toml);
  binding.allow_only({"title", "name", "competent", "pass", "fail", "confidence",
                      "surprising_below", "fixed", "tie", "fact", "slice"});
  Model model{binding.has("title") ? binding.text("title") : "",
              bayes::read_network(network_file, network_xdsl)};
  model.learning.confidence =
      binding.has("confidence") ? binding.number("confidence", 0.1, 1e9) : 20;
  model.surprising_below =
      binding.has("surprising_below") ? binding.number("surprising_below", 0, 1) : 0.25;
  for (const std::string& name : Binder::keys_of(binding, "fact"))
    model.facts.push_back(read_fact(name, binding.table("fact").table(name)));

  Binder binder(binding, model);
  for (const Settings& slice : binding.tables("slice")) binder.add_slice(slice);
  if (binding.has("fixed")) model.learning.fixed = binder.nodes_at(binding, "fixed");
  for (const std::string& name : Binder::keys_of(binding, "tie"))
    model.learning.ties.push_back(binder.nodes_at(binding.table("tie"), name));
  model.tasks = tasks_in_order(model);
  keep_order(model);
  return model;
}

}  // namespace davit::competence
