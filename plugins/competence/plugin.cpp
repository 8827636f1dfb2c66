// The competence scorer: follows one trainee through their exercises.

#include "davit/plugin.hpp"

#include <array>

#include "model.hpp"

namespace davit::competence {
namespace {

void score(const plugin::Input& in, const plugin::Output& out) {
  const Model& model = plugin::remembered<load_model>(in.file(binding_file), in.file(network_file));
  std::vector<double> belief;
  std::size_t steps = 0;
  double passes = 0;
  double results = 0;
  for (std::size_t i = 0; i < in.runs().size(); ++i) {
    const davit_run& run = *in.runs()[i];
    const auto& tasks = model.tasks[model.filter.slice_of(steps)];
    std::vector<bayes::Finding> findings;
    for (const davit_finding& result : std::span(run.findings, run.finding_count)) {
      const auto task = tasks.find(result.variable);
      if (task == tasks.end()) continue;
      const bool passed = std::string_view(result.state) == "pass";
      findings.push_back(passed ? task->second.pass : task->second.fail);
      passes += passed ? 1 : 0;
      ++results;
    }
    // An exercise that shows nothing is no step in the chain: it must not make anyone forget.
    if (findings.empty()) continue;

    const bayes::Filter::Step step = model.filter.step(steps++, belief, findings);
    belief = step.after;
    out.score(i, "before", step.before[model.competent_state]);
    out.score(i, "after", step.after[model.competent_state]);
    out.score(i, "passes", passes);
    out.score(i, "results", results);
  }
}

constexpr std::array<const char*, 3> files{binding_file, network_file, nullptr};

}  // namespace
}  // namespace davit::competence

const davit_plugin* davit_plugin_entry() {
  using namespace davit;
  static constexpr davit_plugin table{.size = sizeof table,
                                      .abi = DAVIT_PLUGIN_ABI,
                                      .name = "competence",
                                      .files = competence::files.data(),
                                      .scope = DAVIT_TRAINEE_SCOPE,
                                      .score = plugin::guarded<competence::score>};
  return &table;
}
