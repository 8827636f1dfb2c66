#pragma once

#include <string>

#include "davit/debrief/views.hpp"
#include "davit/store/accounts.hpp"

/// Accounts for the web page. Once one exists, everyone signs in.
namespace davit::debrief {

/// The account's `password_hash` is not used. In the role of trainee, an empty `trainee` means the
/// one whose id is the account's name. `is_new` accepts a trainee who is on no class list.
void add_account(store::Store& store, store::Account account, const std::string& password,
                 bool is_new);

/// Both end the account's sessions.
void change_password(store::Store& store, const std::string& name, const std::string& password);
void remove_account(store::Store& store, const std::string& name);

/// Nothing if there is no such account or the password is wrong, which take equally long.
std::optional<store::Account> authenticate(store::Store& store, const std::string& name,
                                           const std::string& password);

Json account_view(const store::Account& account);
Json accounts_view(store::Store& store);

}  // namespace davit::debrief
