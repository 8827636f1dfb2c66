#include "arguments.hpp"

#include <fmt/format.h>

namespace davit::cli {

CLI::Validator within(double least, double most) {
  return {[=](const std::string& text) {
            const double number = std::strtod(text.c_str(), nullptr);
            return number >= least && number <= most
                       ? ""
                       : fmt::format("must be from {} to {}", least, most);
          },
          ""};
}

void add_encoding(CLI::App& command, table::Options& options) {
  command.add_option("--encoding", options.encoding, "The files' encoding")->capture_default_str();
}

void add_table_options(CLI::App& command, table::Options& options) {
  add_encoding(command, options);
  command
      .add_option_function<std::string>(
          "--date-order",
          [&options](const std::string& order) {
            using enum table::DateOrder;
            options.date_order = order == "dmy" ? day_first : month_first;
          },
          "How to read a date such as 03/04/2027")
      ->check(CLI::IsMember({"dmy", "mdy"}));
}

std::array<CLI::Option*, 2> add_ruling(CLI::App& command, pipeline::Ruling& ruling) {
  return {command.add_option("--by", ruling.by, "Who decides")->type_name("NAME"),
          command.add_option("--reason", ruling.reason, "Why")};
}

}  // namespace davit::cli
