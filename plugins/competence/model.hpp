#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "davit/bayes/filter.hpp"

namespace davit::competence {

constexpr const char* binding_file = "competence.toml";
constexpr const char* network_file = "competence.xdsl";

/// The findings that a task's two results make.
struct TaskNode {
  bayes::Finding pass;
  bayes::Finding fail;
};

/// A network, and what its nodes mean.
struct Model {
  bayes::Filter filter;
  /// For each slice, by task.
  std::vector<std::map<std::string, TaskNode, std::less<>>> tasks;
  std::size_t competent_state;
};

Model load_model(std::string_view binding_toml, std::string_view network_xdsl);

}  // namespace davit::competence
