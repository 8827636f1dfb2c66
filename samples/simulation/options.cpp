#include "options.hpp"

#include <getopt.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace sample {

Options::Options(int count, char** words, const std::vector<Option>& listed) {
  std::vector<option> table;
  for (const Option& o : listed) {
    values_[o.name] = o.fallback;
    table.push_back({o.name.c_str(), required_argument, nullptr, 0});
  }
  table.push_back({"help", no_argument, nullptr, 'h'});
  table.push_back({});

  int index = 0;
  int found = 0;
  while ((found = ::getopt_long(count, words, "h", table.data(), &index)) == 0) {
    values_[listed[index].name] = ::optarg;
  }
  if (found == -1 && ::optind == count) return;

  std::FILE* out = found == 'h' ? stdout : stderr;
  std::fprintf(out, "Usage: %s [--option=value]...\nA simulated trainee does one exercise.\n\n",
               words[0]);
  for (const Option& o : listed) {
    std::fprintf(out, "  --%-14s %s [%s]\n", o.name.c_str(), o.help.c_str(), o.fallback.c_str());
  }
  std::exit(found == 'h' ? 0 : 2);
}

double Options::number(const std::string& name, double least, double most) const {
  std::istringstream in(text(name));
  double value = 0;
  if (in >> value && in.eof() && value >= least && value <= most) return value;
  std::ostringstream message;
  message << "--" << name << " must be a number from " << least << " to " << most;
  throw std::runtime_error(message.str());
}

}  // namespace sample
