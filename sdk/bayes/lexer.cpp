#include "lexer.hpp"

#include <algorithm>

namespace davit::bayes {

Lexer::Lexer(std::string_view text, std::string_view marks, std::string_view comment)
    : text_(text), comment_(comment) {
  if (text.find('\0') != std::string_view::npos)
    throw Flaw(0, "is not text in UTF-8. If it is UTF-16, save it again as UTF-8");
  for (const unsigned char c : std::string_view(" \t\r\n\f,")) kinds_.at(c) = Kind::space;
  for (const unsigned char c : marks) kinds_.at(c) = Kind::mark;
  move_to(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

void Lexer::move_to(std::size_t at) {
  while (at < text_.size()) {
    const std::string_view rest = text_.substr(at);
    if (kind_at(at) == Kind::space) {
      ++at;
    } else if (rest.starts_with(comment_)) {
      at = text_.find_first_of("\r\n", at);
    } else if (rest.starts_with("/*")) {
      const std::size_t end = text_.find("*/", at + 2);
      if (end == std::string_view::npos) throw Flaw(at, "a comment is never closed");
      at = end + 2;
    } else {
      break;
    }
  }
  offset_ = std::min(at, text_.size());
}

std::size_t Lexer::token_end() const {
  std::size_t end = offset_ + 1;
  if (sees('"')) {
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) throw Flaw(offset_, "a quote is never closed");
    return end + 1;
  }
  if (kind_at(offset_) == Kind::mark) return end;
  while (end < text_.size() && kind_at(end) == Kind::letter &&
         (text_[end] != comment_[0] || !text_.substr(end).starts_with(comment_))) {
    ++end;
  }
  return end;
}

std::string_view Lexer::take() {
  if (at_end()) refuse("more");
  const std::string_view token = text_.substr(offset_, token_end() - offset_);
  move_to(offset_ + token.size());
  return token;
}

void Lexer::refuse(std::string_view wanted) const {
  if (at_end()) throw Flaw(offset_, fmt::format("the file ends where {} should follow", wanted));
  throw Flaw(offset_, fmt::format("has \"{:.40}\" where {} should stand",
                                  text_.substr(offset_, token_end() - offset_), wanted));
}

bool Lexer::skip(char mark) {
  if (!sees(mark)) return false;
  move_to(offset_ + 1);
  return true;
}

void Lexer::expect(char mark) {
  if (!skip(mark)) refuse(fmt::format("\"{}\"", mark));
}

std::string Lexer::word() {
  if (at_end() || kind_at(offset_) == Kind::mark) refuse("a name or a number");
  const std::string_view token = take();
  if (token[0] != '"') return std::string(token);
  std::string text;
  for (std::size_t i = 1; i + 1 < token.size(); ++i) text += token[token[i] == '\\' ? ++i : i];
  return text;
}

double Lexer::number() {
  return blaming(offset_, [&] { return number_in(word()); });
}

std::vector<std::string> Lexer::words_until(char mark) {
  std::vector<std::string> words;
  while (!skip(mark)) words.push_back(word());
  return words;
}

void Lexer::skip_statement() {
  for (std::size_t depth = 0;;) {
    if (depth == 0 && sees('}')) return;
    const std::string_view token = take();
    depth += token == "{" ? 1 : 0;
    if (token == "}" && --depth == 0) break;
    if (token == ";" && depth == 0) return;
  }
  skip(';');
}

Lexer::Attributes Lexer::attributes() {
  Attributes all;
  expect('{');
  while (!skip('}')) {
    if (skip(';')) continue;
    const std::string name = word();
    if (skip('=')) {
      std::vector<std::string>& values = all[name] = {};
      while (!sees(';') && !sees('{') && !sees('}')) {
        if (!skip('(') && !skip(')') && !skip('=') && !skip('|')) values.push_back(word());
      }
    }
    skip_statement();
  }
  skip(';');
  return all;
}

std::vector<double> as_numbers(const std::vector<std::string>& words) {
  std::vector<double> numbers(words.size());
  std::ranges::transform(words, numbers.begin(), number_in);
  return numbers;
}

Network read_statements(Lexer in, void (*read)(Lexer&, Declared&)) {
  Declared declared;
  while (!in.at_end()) {
    if (!in.skip(';')) blaming(in.offset(), [&] { read(in, declared); });
  }
  return assemble(attach_tables(std::move(declared)));
}

}  // namespace davit::bayes
