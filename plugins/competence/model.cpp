#include "model.hpp"

#include "davit/error.hpp"
#include "davit/settings.hpp"

namespace davit::competence {
namespace {

/// Runs a look-up of the name at `key`, and blames that line of the binding if it fails.
template <class Find>
std::size_t look_up(const Settings& table, std::string_view key, Find find) {
  const std::string name = table.text(key);
  try {
    return find(name);
  } catch (const Error& error) {
    table.refuse(key, fmt::format("does not fit {}: {}", network_file, error.what()));
  }
}

}  // namespace

Model load_model(std::string_view binding_toml, std::string_view network_xdsl) {
  const bayes::Network network = bayes::read_xdsl(network_file, network_xdsl);
  const Settings binding(binding_file, binding_toml);
  binding.allow_only({"competent", "pass", "fail", "slice"});
  const auto node_at = [&](const Settings& table, std::string_view key) {
    return look_up(table, key, [&](const std::string& id) { return network.find(id); });
  };
  const auto state_of = [&](bayes::NodeIndex node, std::string_view key) {
    return look_up(binding, key, [&](const std::string& id) { return network[node].state(id); });
  };

  std::vector<bayes::Slice> slices;
  decltype(Model::tasks) tasks;
  for (const Settings& given : binding.tables("slice")) {
    given.allow_only({"competence", "tasks"});
    bayes::Slice& slice = slices.emplace_back(node_at(given, "competence"));
    auto& bound = tasks.emplace_back();
    const Settings nodes = given.table("tasks");
    for (const std::string& task : nodes.keys()) {
      const bayes::NodeIndex node = slice.observable.emplace_back(node_at(nodes, task));
      bound[task] = {{node, state_of(node, "pass"), {}}, {node, state_of(node, "fail"), {}}};
    }
  }
  const std::size_t competent = state_of(slices.front().carried, "competent");
  try {
    return {bayes::Filter(network, slices), tasks, competent};
  } catch (const Error& error) {
    throw Error("{}: {}", binding_file, error.what());
  }
}

}  // namespace davit::competence
