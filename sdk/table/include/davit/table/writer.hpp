#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace davit::table {

/// The one writer of tables, as CSV in UTF-8. No text can become a formula in a spreadsheet: one
/// that starts like a formula gets a ' before it, which Davit's reader takes off again.
class Writer {
 public:
  explicit Writer(std::ostream& out) : out_(out) {}

  Writer& text(std::string_view text);
  /// As `text`, but a signed number such as -2.50 stays as it is.
  Writer& text_or_number(std::string_view text);
  /// With every digit; blank for none.
  Writer& number(std::optional<double> value);
  void end_row();

  template <class Texts>
  void row(const Texts& texts) {
    for (const auto& one : texts) text(one);
    end_row();
  }

 private:
  std::ostream& out_;
  std::string line_;
};

}  // namespace davit::table
