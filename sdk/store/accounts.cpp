#include "davit/store/accounts.hpp"

#include "davit/store/rules.hpp"
#include "sqlite.hpp"

namespace davit::store {
namespace {

Account read_account(Query& row) { return {row.text(), row.text(), row.text(), row.text()}; }

}  // namespace

bool has_accounts(Store& store) {
  return store.sql().integer("SELECT 1 FROM account LIMIT 1") != 0;
}

std::optional<Account> find_account(Store& store, std::string_view name) {
  return store.sql().one(read_account, "SELECT * FROM account WHERE name = ?", name);
}

std::vector<Account> all_accounts(Store& store) {
  return store.sql().all(read_account, "SELECT * FROM account ORDER BY name");
}

void save_account(Write& write, const Account& account) {
  delete_account(write, account.name);
  write.sql().run("INSERT INTO account VALUES (?, ?, ?, ?)", account.name, account.role,
                  or_null(account.trainee), account.password_hash);
}

void delete_account(Write& write, std::string_view name) {
  write.sql().run("DELETE FROM account WHERE name = ?", name);
}

void open_session(Write& write, std::string_view token, std::string_view account,
                  std::chrono::seconds lifetime) {
  write.sql().run("DELETE FROM session WHERE expires <= unixepoch()");
  write.sql().run("INSERT INTO session VALUES (?, ?, unixepoch() + ?)", sha256(token), account,
                  lifetime.count());
}

void close_session(Write& write, std::string_view token) {
  write.sql().run("DELETE FROM session WHERE token_sha256 = ?", sha256(token));
}

std::optional<Account> session_account(Store& store, std::string_view token) {
  return store.sql().one(read_account, R"(
      SELECT a.* FROM session JOIN account a ON a.name = account
      WHERE token_sha256 = ? AND expires > unixepoch())",
                         sha256(token));
}

}  // namespace davit::store
