// The Bayesian Interchange Format.

#include <fmt/format.h>

#include <algorithm>

#include "lexer.hpp"

namespace davit::bayes {
namespace {

/// The body of a `probability` block.
struct Entries {
  struct Row {
    std::size_t offset;
    std::vector<std::string> labels;
    std::vector<double> numbers;
  };

  std::vector<Row> rows;
  std::vector<double> table;
  std::vector<double> otherwise;

  void operator()(const Network& network, Node& node) const {
    const std::size_t columns = columns_needed(network, node);
    const std::size_t height = node.states.size();
    if (!table.empty() && table.size() != columns * height) {
      node.table = table;
      return;
    }
    // In a `table`, unlike anywhere else, the node's own state varies slowest.
    node.table.resize(columns * height);
    for (std::size_t i = 0; i < table.size(); ++i)
      node.table[i % columns * height + i / columns] = table[i];

    std::vector<bool> given(columns);
    const auto fill = [&](std::size_t column, const std::vector<double>& numbers) {
      if (numbers.size() != height)
        throw Error("a row of \"{}\" has {} numbers for {} states", node.id, numbers.size(),
                    height);
      if (given[column]) throw Error("a row of \"{}\" is given twice", node.id);
      given[column] = true;
      std::ranges::copy(numbers, &node.table[column * height]);
    };
    for (const Row& row : rows)
      blaming(row.offset, [&] { fill(column_of(network, node, row.labels), row.numbers); });
    for (std::size_t column = 0; table.empty() && column < columns; ++column) {
      if (given[column]) continue;
      if (otherwise.empty())
        throw Error("the node \"{}\" has {} of its {} rows", node.id, rows.size(), columns);
      fill(column, otherwise);
    }
  }

  static std::size_t column_of(const Network& network, const Node& node,
                               const std::vector<std::string>& labels) {
    if (labels.size() != node.parents.size())
      throw Error("a row of \"{}\" must name a state of each of its parents", node.id);
    std::size_t column = 0;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const Node& parent = network[node.parents[i]];
      column = column * parent.states.size() + parent.state(labels[i]);
    }
    return column;
  }
};

std::vector<double> read_numbers(Lexer& in) {
  std::vector<double> numbers;
  while (!in.skip(';')) numbers.push_back(in.number());
  return numbers;
}

Node read_variable(Lexer& in) {
  Node node{in.word()};
  in.expect('{');
  while (!in.skip('}')) {
    if (in.skip(';')) continue;
    if (in.word() != "type") {
      in.skip_statement();
      continue;
    }
    // Brackets may be part of a state's name, so "[ 2 ]" is not split at them.
    std::string type = fmt::to_string(fmt::join(in.words_until('{'), ""));
    node.states = in.words_until('}');
    if (!type.starts_with("discrete")) refuse_kind(node.id, type);
    if (type != fmt::format("discrete[{}]", node.states.size()))
      throw Error("the node \"{}\" is {} and names {} states", node.id, type, node.states.size());
  }
  return node;
}

Draft read_probability(Lexer& in) {
  Draft draft{in.offset()};
  in.expect('(');
  draft.node.id = in.word();
  in.skip('|');
  draft.parents = in.words_until(')');
  Entries entries;
  in.expect('{');
  while (!in.skip('}')) {
    const std::size_t offset = in.offset();
    if (in.skip('(')) {
      entries.rows.push_back({offset, in.words_until(')'), read_numbers(in)});
    } else if (const std::string word = in.word(); word == "table" || word == "default") {
      (word == "table" ? entries.table : entries.otherwise) = read_numbers(in);
    } else if (word == "property") {
      in.skip_statement();
    } else {
      throw Flaw(offset, fmt::format("has \"{:.40}\" where a row or a table should stand", word));
    }
  }
  draft.tabulate = std::move(entries);
  return draft;
}

void read_statement(Lexer& in, Declared& declared) {
  const std::size_t offset = in.offset();
  const std::string keyword = in.word();
  if (keyword == "variable") {
    declared.nodes.push_back({offset, read_variable(in)});
  } else if (keyword == "probability") {
    declared.tables.push_back(read_probability(in));
  } else if (keyword == "network") {
    in.skip_statement();
  } else {
    throw Error("is not BIF: it has \"{:.40}\" where network, variable or probability should stand",
                keyword);
  }
}

std::string quoted_if_needed(const std::string& name) {
  if (name.find_first_of(" \t,;|(){}\"\\") == std::string::npos &&
      name.find("//") == std::string::npos && !name.starts_with("/*")) {
    return name;
  }
  std::string text = "\"";
  for (const char c : name) text += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return text + '"';
}

}  // namespace

Network read_bif(std::string_view text) {
  return read_statements({text, "{}();|", "//"}, read_statement);
}

std::string write_bif(const Network& network) {
  std::string text = "network unnamed {\n}\n";
  const auto out = std::back_inserter(text);
  std::vector<std::string> ids;
  std::vector<std::vector<std::string>> states;
  for (const Node& node : network) {
    std::ranges::transform(node.states, std::back_inserter(states.emplace_back()),
                           quoted_if_needed);
    fmt::format_to(out, "variable {} {{\n  type discrete [ {} ] {{ {} }};\n}}\n",
                   ids.emplace_back(quoted_if_needed(node.id)), node.states.size(),
                   fmt::join(states.back(), ", "));
  }
  for (NodeIndex index = 0; index < network.size(); ++index) {
    const Node& node = network[index];
    std::vector<std::string_view> labels(node.parents.size());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = ids[node.parents[i]];
    fmt::format_to(out, "probability ( {}{}{} ) {{\n", ids[index], labels.empty() ? "" : " | ",
                   fmt::join(labels, ", "));
    for (std::size_t column = 0; column < node.columns(); ++column) {
      const std::vector<std::size_t> given = network.parent_states(index, column);
      for (std::size_t i = 0; i < given.size(); ++i) labels[i] = states[node.parents[i]][given[i]];
      fmt::format_to(
          out, "  {} {};\n",
          labels.empty() ? "table" : fmt::format("({})", fmt::join(labels, ", ")),
          fmt::join(std::span(node.table).subspan(column * node.states.size(), node.states.size()),
                    ", "));
    }
    text += "}\n";
  }
  return text;
}

}  // namespace davit::bayes
