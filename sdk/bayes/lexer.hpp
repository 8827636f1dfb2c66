#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats.hpp"

namespace davit::bayes {

/// Splits the text formats into words, quoted texts and marks. Commas count as space.
class Lexer {
 public:
  using Attributes = std::map<std::string, std::vector<std::string>, std::less<>>;

  /// Each of `marks` is a token by itself. `comment` starts one that ends with the line.
  Lexer(std::string_view text, std::string_view marks, std::string_view comment);

  bool at_end() const { return offset_ == text_.size(); }
  /// Where the next token starts.
  std::size_t offset() const { return offset_; }
  bool sees(char mark) const { return !at_end() && text_[offset_] == mark; }

  /// Takes the next token if it is this mark.
  bool skip(char mark);
  void expect(char mark);

  /// A word, or a quoted text without its quotes.
  std::string word();
  double number();
  /// Up to a mark, which is taken too.
  std::vector<std::string> words_until(char mark);

  /// Passes over the rest of a statement: up to a semicolon, or to the end of a block in braces.
  void skip_statement();

  /// The `name = value;` statements of a block, whose brackets are dropped from each value.
  Attributes attributes();

 private:
  enum class Kind : char { letter, space, mark };

  Kind kind_at(std::size_t at) const { return kinds_[static_cast<unsigned char>(text_[at])]; }
  [[noreturn]] void refuse(std::string_view wanted) const;
  std::size_t token_end() const;
  std::string_view take();
  void move_to(std::size_t at);

  std::string_view text_;
  std::string_view comment_;
  std::array<Kind, 256> kinds_{};
  std::size_t offset_ = 0;
};

std::vector<double> as_numbers(const std::vector<std::string>& words);

/// Reads a file of statements that declare nodes and tables. `read` takes one.
Network read_statements(Lexer in, void (*read)(Lexer&, Declared&));

}  // namespace davit::bayes
