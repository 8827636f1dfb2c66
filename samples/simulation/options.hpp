#pragma once

#include <map>
#include <string>
#include <vector>

namespace sample {

struct Option {
  std::string name;
  std::string fallback;
  std::string help;
};

/// A simulator's command line: `--name=value` or `--name value`.
class Options {
 public:
  /// Prints the help and exits for --help, or with status 2 for an option that is not listed.
  Options(int count, char** words, const std::vector<Option>& listed);

  const std::string& text(const std::string& name) const { return values_.at(name); }
  /// Throws unless it is a number in this range.
  double number(const std::string& name, double least, double most) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace sample
