#include "davit/store/rules.hpp"

#include <fmt/format.h>
#include <nettle/sha2.h>

#include <array>

#include "sqlite.hpp"

namespace davit::store {

namespace fs = std::filesystem;

std::string sha256(std::string_view bytes) {
  // Nettle uses the processor's own instructions. Every plugin is hashed whenever one is needed.
  sha256_ctx context{};
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_init(&context);
  sha256_update(&context, bytes.size(), wire::bytes_of(bytes).data());
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

RuleFile rule_file(std::string content) { return {sha256(content), std::move(content)}; }

system::File read_rule(const fs::path& path) {
  constexpr std::size_t limit_mib = 16;
  return {path, system::read_file(path, limit_mib)};
}

std::optional<std::int64_t> adoption(Store& store) {
  return store.sql().one(&Query::integer, R"(
      SELECT id FROM standing_decision WHERE exercise = '' AND action = 'adopt' ORDER BY id DESC LIMIT 1)");
}

Rules rules_in_force(Store& store) {
  Rules rules;
  for (const fs::path& folder :
       {system::installation() / "share/davit/rules", store.folder() / "rules"}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      // Editors keep their swap files and backups beside the real ones.
      if (!entry.is_regular_file() || name.starts_with('.') || name.ends_with('~')) continue;
      rules[name] = rule_file(read_rule(entry.path()).content);
    }
  }
  const auto adopted = store.sql().one(
      &Query::text, "SELECT value FROM decision WHERE id = ? AND exercise = ''", adoption(store));
  for (auto& [name, file] : load_rules(store, adopted.value_or(""))) rules[name] = std::move(file);
  return rules;
}

std::string save_rules(Write& write, const Rules& rules) {
  if (rules.empty()) return {};
  std::string listing;
  for (const auto& [name, file] : rules) listing += fmt::format("{}  {}\n", file.sha256, name);
  std::string id = sha256(listing);
  if (write.sql().integer("SELECT 1 FROM rule_set WHERE id = ? LIMIT 1", id) != 0) return id;
  for (const auto& [name, file] : rules) {
    write.sql().run("INSERT OR IGNORE INTO rule_file VALUES (?, ?)", file.sha256,
                    wire::bytes_of(file.content));
    write.sql().run("INSERT INTO rule_set VALUES (?, ?, ?)", id, name, file.sha256);
  }
  return id;
}

Rules load_rules(Store& store, std::string_view id) {
  Rules rules;
  store.sql().each(
      [&](Query& row) {
        RuleFile& file = rules[row.text()];
        file = {row.text(), row.text()};
      },
      "SELECT name, sha256, content FROM rule_set JOIN rule_file USING (sha256) WHERE id = ?", id);
  return rules;
}

std::string rule_content(Store& store, std::string_view sha256) {
  return store.sql()
      .one(&Query::text, "SELECT content FROM rule_file WHERE sha256 = ?", sha256)
      .value_or("");
}

void save_scenario(Write& write, std::string_view name, const Rules& files) {
  write.sql().run("REPLACE INTO scenario VALUES (?, ?)", name, save_rules(write, files));
}

telemetry::Scenario scenario_in(const Rules& files) {
  const auto file = files.find(scenario_file);
  return file == files.end() ? telemetry::Scenario()
                             : telemetry::read_scenario(scenario_file, file->second.content);
}

std::string scenario_set(Store& store, std::string_view name) {
  return store.sql()
      .one(&Query::text, "SELECT rule_set FROM scenario WHERE name = ?", name)
      .value_or("");
}

std::vector<std::string> scenario_names(Store& store) {
  return store.sql().all(&Query::text, "SELECT name FROM scenario ORDER BY name");
}

}  // namespace davit::store
