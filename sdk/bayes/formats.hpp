#pragma once

#include <functional>
#include <string>
#include <vector>

#include "davit/bayes/network.hpp"
#include "davit/error.hpp"

/// What the readers and writers of each format share.
namespace davit::bayes {

/// Of all tables together. A short file can ask for a great deal, by a plate or a noisy-MAX node.
constexpr double max_parameters = 1 << 25;

/// A flaw at a place in a file, counted in bytes.
class Flaw : public Error {
 public:
  Flaw(std::size_t place, std::string_view problem) : Error("{}", problem), offset(place) {}
  std::size_t offset;
};

/// Runs `read`, and lays any error without a place at `offset`.
template <class Read>
auto blaming(std::size_t offset, Read read) {
  try {
    return read();
  } catch (const Flaw&) {
    throw;
  } catch (const Error& error) {
    throw Flaw(offset, error.what());
  }
}

/// A node as a file gives it, perhaps before its parents.
struct Draft {
  std::size_t offset = 0;
  Node node;
  std::vector<std::string> parents;
  /// If set, fills in the node's table, once its parents are in the network.
  std::function<void(const Network&, Node&)> tabulate;
};

/// What a format declares that gives a node's parents and table apart from its states.
struct Declared {
  std::vector<Draft> nodes;
  std::vector<Draft> tables;
};

/// The nodes, each with its table. Throws unless each has exactly one.
std::vector<Draft> attach_tables(Declared declared);

/// Keeps the file's order as far as it can. Throws for an unknown parent, or a cycle.
Network assemble(std::vector<Draft> drafts);

/// How many columns a node's table must have.
std::size_t columns_needed(const Network& network, const Node& node);

/// Adds a column in which `state` is certain.
void add_certainty(Node& node, std::size_t state);

[[noreturn]] void refuse_kind(std::string_view id, std::string_view kind);

Network read_xdsl(std::string_view text);
Network read_bif(std::string_view text);
Network read_hugin(std::string_view text);
Network read_netica(std::string_view text);

std::string write_xdsl(const Network& network);
std::string write_bif(const Network& network);

/// Properties of an .xdsl node. The first two are followed by an id that stands for a name which
/// GeNIe would not take, and hold that name.
constexpr const char* node_name_property = "davit_node_";
constexpr const char* state_name_property = "davit_state_";
constexpr const char* tie_property = "davit_tie";

}  // namespace davit::bayes
