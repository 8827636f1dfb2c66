#include "davit/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "davit/error.hpp"

namespace davit {

struct Settings::Table {
  std::string file_name;
  std::shared_ptr<const toml::table> document;
  const toml::table* own;

  std::shared_ptr<const Table> below(const toml::table* child) const {
    return std::make_shared<const Table>(file_name, document, child);
  }
};

Settings::Settings(std::string_view file_name, std::string_view text) {
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    table_ = std::make_shared<const Table>(std::string(file_name), document, document.get());
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", file_name, error.source().begin.line, error.description());
  }
}

void Settings::refuse(std::string_view key, std::string_view problem) const {
  const toml::node* node = table_->own->get(key);
  throw Error("{}:{}: `{}` {}", table_->file_name,
              (node != nullptr ? node : table_->own)->source().begin.line, key,
              node != nullptr ? problem : "is missing");
}

void Settings::allow_only(std::initializer_list<std::string_view> allowed) const {
  for (const std::string& key : keys()) {
    if (std::ranges::find(allowed, key) == allowed.end()) {
      refuse(key, fmt::format("is not known here; the keys are {}", fmt::join(allowed, ", ")));
    }
  }
}

bool Settings::has(std::string_view key) const { return table_->own->contains(key); }

bool Settings::is_text(std::string_view key) const { return (*table_->own)[key].is_string(); }

std::vector<std::string> Settings::keys() const {
  std::vector<std::string> all;
  for (const auto& [key, value] : *table_->own) all.emplace_back(key.str());
  return all;
}

double Settings::number(std::string_view key, double least, double most) const {
  const auto node = (*table_->own)[key];
  const double value = node.value_or(0.0);
  if (!node.is_number() || std::isnan(value) || value < least || value > most) {
    refuse(key, fmt::format("must be a number from {} to {}", least, most));
  }
  return value;
}

bool Settings::flag(std::string_view key) const {
  const auto value = (*table_->own)[key].value_exact<bool>();
  if (!value) refuse(key, "must be true or false");
  return *value;
}

std::string Settings::text(std::string_view key) const {
  const auto value = (*table_->own)[key].value_exact<std::string>();
  if (!value) refuse(key, "must be a text in quotes");
  return *value;
}

std::string Settings::choice(std::string_view key,
                             std::initializer_list<std::string_view> choices) const {
  std::string value = text(key);
  if (std::ranges::find(choices, value) == choices.end()) {
    refuse(key, fmt::format("must be one of \"{}\"", fmt::join(choices, "\", \"")));
  }
  return value;
}

std::vector<std::string> Settings::texts(std::string_view key) const {
  const toml::array* list = (*table_->own)[key].as_array();
  if (list == nullptr || !(list->empty() || list->is_homogeneous(toml::node_type::string))) {
    refuse(key, "must be a list of texts");
  }
  std::vector<std::string> all;
  for (const toml::node& item : *list) all.push_back(item.ref<std::string>());
  return all;
}

Settings Settings::table(std::string_view key) const {
  const toml::table* child = (*table_->own)[key].as_table();
  if (child == nullptr) refuse(key, "must be a table");
  return Settings(table_->below(child));
}

std::vector<Settings> Settings::tables(std::string_view key) const {
  const toml::array* list = (*table_->own)[key].as_array();
  if (list == nullptr || !list->is_array_of_tables()) refuse(key, "must be a list of tables");
  std::vector<Settings> all;
  for (const toml::node& item : *list) all.push_back(Settings(table_->below(item.as_table())));
  return all;
}

}  // namespace davit
