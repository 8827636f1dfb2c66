// `davit bn`: any Bayesian network, with no data folder.

#include <fmt/format.h>

#include "arguments.hpp"
#include "console.hpp"
#include "davit/bayes/files.hpp"
#include "davit/bayes/reports.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

using bayes::Network;
using Names = std::vector<std::string>;

struct Given {
  std::filesystem::path network;
  std::filesystem::path data;
  std::filesystem::path training;
  std::string output;
  table::Options table;
  Names ignored;
  Names findings;
  Names targets;
  Names fixed;
  Names ties;
  bayes::Learning learning;
  bayes::Split split;
};

std::vector<bayes::NodeIndex> nodes_called(const Network& network, const Names& names) {
  std::vector<bayes::NodeIndex> nodes;
  for (const std::string& name : names) nodes.push_back(bayes::node_called(network, name));
  return nodes;
}

bayes::Cases read_cases(const Network& network, const std::filesystem::path& path,
                        const Given& given) {
  bayes::CaseFile file = bayes::read_cases(network, table::load(path), given.table, given.ignored);
  for (const std::string& heading : file.unused)
    tell(fmt::format("Warning: {}: the column \"{}\" was not used", path.string(), heading));
  return std::move(file.cases);
}

bayes::Learning learning_for(const Network& network, const Given& given) {
  bayes::Learning learning = given.learning;
  learning.fixed = nodes_called(network, given.fixed);
  for (const std::string& tie : given.ties)
    learning.ties.push_back(nodes_called(network, CLI::detail::split(tie, ',')));
  return learning;
}

std::string posterior_text(const Network& network, bayes::Inference& inference) {
  Rows rows;
  for (bayes::NodeIndex node = 0; node < network.size(); ++node) {
    std::string states;
    const std::span chances = inference.marginal(node);
    for (std::size_t i = 0; i < chances.size(); ++i)
      states += fmt::format("{} {:.6f}  ", network[node].states[i], chances[i]);
    rows.push_back({network[node].id, states});
  }
  return printable(
      fmt::format("{}log P(evidence) = {:.6f}\n", columns(rows), inference.log_p_evidence()));
}

void query(const Common& common, const Given& given) {
  const bayes::JunctionTree tree(bayes::load_network(given.network));
  const Network& network = tree.network();
  std::vector<bayes::Finding> always;
  for (const std::string& typed : given.findings)
    always.push_back(bayes::finding_in(network, typed));
  bayes::Inference inference(tree);
  const bayes::PosteriorPrinter printer(network);
  // Nothing is printed until every row has an answer.
  std::string text;
  const auto add = [&] {
    common.json ? printer.print(inference, text) : void(text += posterior_text(network, inference));
  };
  if (given.data.empty()) {
    inference.observe(always);
    add();
    return print(common.json ? text + '\n' : text);
  }
  const bayes::Cases cases = read_cases(network, given.data, given);
  std::vector<bayes::Finding> findings;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    cases.findings(row, findings);
    findings.insert(findings.end(), always.begin(), always.end());
    cases.observe(inference, row, findings);
    text += common.json ? (row == 0 ? "[" : ",\n")
                        : fmt::format("{}Line {}\n", row == 0 ? "" : "\n", cases.line(row));
    add();
    if (row == 0) text.reserve(text.size() * cases.size() * 5 / 4);
    show_progress("Cases", static_cast<std::int64_t>(row) + 1, std::ssize(cases));
  }
  print(common.json ? text += "]\n" : text);
}

void learn(const Common& common, const Given& given) {
  const Network before = bayes::load_network(given.network);
  // A wrong name is refused before the work, not after.
  bayes::write_network(given.output, {});
  const bayes::Cases cases = read_cases(before, given.data, given).informative();
  const bayes::Fit fit = bayes::learn(before, cases, learning_for(before, given));
  Network after = before;
  after.set_parameters(fit.parameters);
  system::write_file(given.output, bayes::write_network(given.output, after));

  Json view{{"output", given.output}, {"records", cases.size()}, {"latent", Json::array()}};
  for (bayes::NodeIndex node = 0; node < before.size(); ++node) {
    if (std::ranges::count(cases.columns(), node) == 0) view["latent"].push_back(before[node].id);
  }
  view.update(bayes::fit_report(before, fit));
  show(common.json, view, [](const Json& v) {
    return fmt::format(
        "Learnt from {}. Latent: {}.\n\n{}Saved {}.\n", counted(v["records"], "record"),
        v["latent"].empty() ? "no node" : fmt::to_string(fmt::join(v["latent"].get<Names>(), ", ")),
        fit_text(v), words(v["output"]));
  });
}

void validate(const Common& common, Given& given) {
  const Network network = bayes::load_network(given.network);
  const bayes::Cases cases = read_cases(network, given.data, given).informative();
  if (!given.training.empty()) given.split.training = read_cases(network, given.training, given);
  const bayes::Predictions predictions =
      bayes::predict(network, cases, nodes_called(network, given.targets), given.split,
                     learning_for(network, given));
  show(common.json, {{"records", cases.size()}, {"models", bayes::validation_report(predictions)}},
       [](const Json& view) { return validation_text(view["models"]); });
}

void convert(const Common& common, const Given& given) {
  const Network network = bayes::load_network(given.network);
  system::write_file(given.output, bayes::write_network(given.output, network));
  show(common.json, {{"output", given.output}, {"nodes", network.size()}}, [](const Json& view) {
    return fmt::format("Saved {}, with {}.\n", words(view["output"]),
                       counted(view["nodes"], "node"));
  });
}

void add_data_options(CLI::App& command, Given& given) {
  add_encoding(command, given.table);
  command.add_option("--ignore", given.ignored, "A column that is no node; repeatable")
      ->type_name("COLUMN")
      ->allow_extra_args(false);
}

void add_learning_options(CLI::App& command, Given& given) {
  bayes::Learning& learning = given.learning;
  command.add_option("data", given.data, "A column for each observed node")
      ->required()
      ->type_name("FILE");
  command
      .add_option("--confidence", learning.confidence,
                  "How many records the starting values count as, in each column")
      ->check(within(0.0, 1e12))
      ->capture_default_str();
  command
      .add_option_function<std::string>(
          "--start",
          [&learning](const std::string& start) {
            using Start = bayes::Learning::Start;
            learning.start = start == "uniform"  ? Start::uniform
                             : start == "random" ? Start::random
                                                 : Start::given;
          },
          "From the network's values, or without them [given]")
      ->check(CLI::IsMember({"given", "uniform", "random"}));
  command.add_option("--seed", learning.seed, "For random starts and splits")
      ->capture_default_str();
  command.add_option("--tries", learning.tries, "Random starts, of which the best is kept")
      ->check(within(1, 10'000))
      ->capture_default_str();
  command.add_option("--fixed,--fix", given.fixed, "Nodes to leave as they are")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--tie", given.ties, "Nodes that share one table; repeatable")
      ->type_name("A,B")
      ->allow_extra_args(false);
  command.add_option("--iterations", learning.max_iterations, "At most")
      ->check(within(1, 100'000'000))
      ->capture_default_str();
  add_data_options(command, given);
}

}  // namespace

void add_network_commands(CLI::App& app, const Common& common) {
  CLI::App* group = app.add_subcommand("bn", "Query, learn and validate any Bayesian network")
                        ->require_subcommand(1);
  const auto given = std::make_shared<Given>();
  given->learning.tries = 5;
  const auto add = [&](const char* name, const char* description, const auto& act) {
    CLI::App* command = group->add_subcommand(name, description);
    command->add_option("network", given->network, ".xdsl, .bif, .net or .dne")
        ->required()
        ->type_name("NET");
    return command->callback([&common, given, act] { act(common, *given); });
  };

  CLI::App* command = add("query", "Exact posteriors of every node", query);
  command
      ->add_option("-e,--evidence", given->findings,
                   "Or NODE=W1,W2 with a likelihood for each state; repeatable")
      ->type_name("NODE=STATE")
      ->allow_extra_args(false);
  command->add_option("--cases", given->data, "A query for each row")->type_name("FILE");
  add_data_options(*command, *given);

  command = add("learn", "Fit the tables to records, by EM", learn);
  add_learning_options(*command, *given);
  command->add_option("-o,--output", given->output, ".xdsl or .bif")->required()->type_name("FILE");

  command = add("validate", "Predict some nodes from the rest of each record", validate);
  add_learning_options(*command, *given);
  command->add_option("--target", given->targets, "Hidden together")
      ->required()
      ->type_name("NODE")
      ->delimiter(',');
  CLI::Option* training =
      command->add_option("--train", given->training, "First learn from these records")
          ->type_name("FILE");
  CLI::Option* hold_out = command
                              ->add_option("--hold-out,--holdout", given->split.hold_out,
                                           "Hold out this share, and learn from the rest")
                              ->check(within(0.0, 1.0))
                              ->excludes(training);
  command->add_option("--folds", given->split.folds, "Hold out each of this many parts in turn")
      ->check(within(2, 1'000'000))
      ->excludes(training, hold_out);

  add("convert", "Save a network in another format", convert)
      ->add_option("output", given->output, ".xdsl or .bif")
      ->required()
      ->type_name("FILE");
}

}  // namespace davit::cli
