#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace davit::fram {

struct Function {
  /// "f" and the function's number in its file.
  std::string id;
  std::string name;
  bool foreground;
  /// Where it is drawn.
  double x = 0;
  double y = 0;
};

/// One function's output reaching another on one of its aspects: I, P, R, C or T.
struct Coupling {
  std::string from;
  std::string to;
  char aspect;

  auto operator<=>(const Coupling&) const = default;
};

struct Model {
  std::vector<Function> functions;
  std::vector<Coupling> couplings;

  /// By id, number or name, in any letter case. Null if there is none.
  const Function* find(std::string_view word) const;
};

/// One use of a coupling. A run's activities are its instantiation of the model.
struct Activity {
  double t;
  Coupling coupling;
  std::string output;
};

/// Reads a FRAM Model Visualiser file. `name` is for messages.
Model read_xfmv(std::string_view name, std::string_view text);

/// {functions: [{id, name, foreground, x, y}], couplings: [{from, to, aspect}]}
std::string to_json(const Model& model);

}  // namespace davit::fram
