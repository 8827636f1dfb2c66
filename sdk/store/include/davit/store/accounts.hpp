#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/store.hpp"

/// Who may use the web page. Names are alike in any letter case.
namespace davit::store {

struct Account {
  std::string name;
  /// "operator", "instructor" or "trainee".
  std::string role;
  /// Whose results an account in the role of trainee sees.
  std::string trainee;
  std::string password_hash;
};

bool has_accounts(Store& store);
std::optional<Account> find_account(Store& store, std::string_view name);
std::vector<Account> all_accounts(Store& store);

/// Replacing or deleting an account ends its sessions.
void save_account(Write& write, const Account& account);
void delete_account(Write& write, std::string_view name);

/// Only a token's hash is kept, so a copy of the database opens no session.
void open_session(Write& write, std::string_view token, std::string_view account,
                  std::chrono::seconds lifetime);
void close_session(Write& write, std::string_view token);

/// Nothing once the session has expired.
std::optional<Account> session_account(Store& store, std::string_view token);

}  // namespace davit::store
