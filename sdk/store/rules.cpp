#include "davit/store/rules.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <array>

#include "sqlite.hpp"

namespace davit::store {

namespace fs = std::filesystem;

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), wire::bytes_of(bytes).data(), bytes.size());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Rules rules_in_force(const Store& store) {
  constexpr std::size_t limit_mib = 16;
  Rules rules;
  for (const fs::path& folder :
       {system::installation() / "share/davit/rules", store.folder() / "rules"}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      // Editors keep their swap files and backups beside the real ones.
      if (!entry.is_regular_file() || name.starts_with('.') || name.ends_with('~')) continue;
      std::string content = system::read_file(entry.path(), limit_mib);
      rules[name] = {sha256(content), std::move(content)};
    }
  }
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

}  // namespace davit::store
