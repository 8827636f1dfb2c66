#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace davit {

/// A table in a TOML file that users edit. Every getter throws, naming the file, the line and the
/// key, if the value is missing, of the wrong kind or out of range.
class Settings {
 public:
  Settings(std::string_view file_name, std::string_view text);

  /// Refuses any other key, since a misspelt one would otherwise change nothing in silence.
  void allow_only(std::initializer_list<std::string_view> allowed) const;

  bool has(std::string_view key) const;
  bool is_text(std::string_view key) const;
  std::vector<std::string> keys() const;

  double number(std::string_view key, double least, double most) const;
  bool flag(std::string_view key) const;
  std::string text(std::string_view key) const;
  std::string choice(std::string_view key, std::initializer_list<std::string_view> choices) const;
  std::vector<std::string> texts(std::string_view key) const;
  Settings table(std::string_view key) const;
  std::vector<Settings> tables(std::string_view key) const;

  /// Throws "FILE:LINE: `key` problem".
  [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;

 private:
  struct Table;
  explicit Settings(std::shared_ptr<const Table> table) : table_(std::move(table)) {}

  std::shared_ptr<const Table> table_;
};

}  // namespace davit
