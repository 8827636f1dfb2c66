// Hugin's NET language.

#include <algorithm>

#include "lexer.hpp"

namespace davit::bayes {
namespace {

Node read_node(Lexer& in) {
  Node node{in.word()};
  Lexer::Attributes given = in.attributes();
  node.states = given["states"];
  if (!std::ranges::all_of(node.states, &std::string::empty)) return node;
  // Numbered and interval nodes need no labels.
  const std::vector<std::string>& values = given["state_values"];
  for (std::size_t i = 0; i < node.states.size(); ++i) {
    node.states[i] = values.size() == node.states.size()  ? values[i]
                     : values.size() > node.states.size() ? values[i] + " to " + values[i + 1]
                                                          : std::to_string(i);
  }
  return node;
}

Draft read_potential(Lexer& in) {
  Draft draft{in.offset()};
  in.expect('(');
  draft.node.id = in.word();
  if (!in.sees(')')) in.expect('|');
  draft.parents = in.words_until(')');
  draft.tabulate = [data = in.attributes()["data"]](const Network& network, Node& node) {
    if (data.empty())
      throw Error("the node \"{}\" has no `data`; have Hugin save its table", node.id);
    node.table = as_numbers(data);
    if (node.table.size() != columns_needed(network, node) * node.states.size()) return;
    // Hugin fills a column that nobody has edited with ones.
    for (std::size_t top = 0; top < node.table.size(); top += node.states.size()) {
      const std::span column(&node.table[top], node.states.size());
      if (std::ranges::count(column, 1.0) == std::ssize(column))
        std::ranges::fill(column, 1 / static_cast<double>(column.size()));
    }
  };
  return draft;
}

void read_statement(Lexer& in, Declared& declared) {
  // The end of a class, whose statements are read as if they stood outside it.
  if (in.skip('}')) return;
  const std::size_t offset = in.offset();
  const std::string keyword = in.word();
  if (keyword == "node") {
    declared.nodes.push_back({offset, read_node(in)});
  } else if (keyword == "potential") {
    declared.tables.push_back(read_potential(in));
  } else if (keyword == "class") {
    in.words_until('{');
  } else if (keyword == "net" || in.sees('=')) {
    in.skip_statement();
  } else if (keyword == "continuous" || keyword == "decision" || keyword == "utility" ||
             keyword == "function" || keyword == "instance" || keyword == "temporal") {
    const std::string id = in.word();
    refuse_kind(id == "node" ? in.word() : id, keyword);
  } else if (keyword != "discrete") {
    throw Error(
        "is not a Hugin network: it has \"{:.40}\" where net, node or potential should stand",
        keyword);
  }
}

}  // namespace

Network read_hugin(std::string_view text) {
  return read_statements({text, "{}();|=", "%"}, read_statement);
}

}  // namespace davit::bayes
