#include "davit/debrief/accounts.hpp"

#include <sodium.h>

#include <array>

#include "davit/error.hpp"
#include "davit/store/names.hpp"
#include "davit/store/trainees.hpp"
#include "parts.hpp"

namespace davit::debrief {
namespace {

constexpr std::size_t min_password_bytes = 8;
constexpr std::size_t max_password_bytes = 1024;

void start_sodium() {
  if (sodium_init() < 0) throw Error("libsodium could not start");
}

/// Argon2id, with 64 MiB and two passes.
std::string hash_of(const std::string& password) {
  start_sodium();
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(),
                            crypto_pwhash_OPSLIMIT_INTERACTIVE, crypto_pwhash_MEMLIMIT_INTERACTIVE,
                            crypto_pwhash_ALG_ARGON2ID13) != 0) {
    throw Error("there is too little memory to hash a password");
  }
  return hash.data();
}

std::string hash_of_new(const std::string& password) {
  if (password.size() < min_password_bytes || password.size() > max_password_bytes) {
    throw Error("a password must have from {} to {} characters", min_password_bytes,
                max_password_bytes);
  }
  return hash_of(password);
}

store::Account existing(Store& store, const std::string& name) {
  std::optional<store::Account> account = store::find_account(store, name);
  if (!account) throw Unknown("there is no account \"{}\"; `davit user list` lists them", name);
  return std::move(*account);
}

}  // namespace

void add_account(Store& store, store::Account account, const std::string& password, bool is_new) {
  store::require_name("the account's name", account.name);
  const bool is_trainee = account.role == "trainee";
  if (!is_trainee && !account.trainee.empty())
    throw Error("only the role trainee takes a trainee's id");
  if (is_trainee && account.trainee.empty()) account.trainee = account.name;
  account.password_hash = hash_of_new(password);

  store::Write write(store);
  if (store::find_account(store, account.name)) {
    throw Error("the account \"{}\" exists already; `davit user password` changes its password",
                account.name);
  }
  if (is_trainee) store::accept_trainee(write, account.trainee, is_new);
  store::save_account(write, account);
  write.commit();
}

void change_password(Store& store, const std::string& name, const std::string& password) {
  const std::string hash = hash_of_new(password);
  store::Write write(store);
  store::Account account = existing(store, name);
  account.password_hash = hash;
  store::save_account(write, account);
  write.commit();
}

void remove_account(Store& store, const std::string& name) {
  store::Write write(store);
  store::delete_account(write, existing(store, name).name);
  write.commit();
}

std::optional<store::Account> authenticate(Store& store, const std::string& name,
                                           const std::string& password) {
  std::optional<store::Account> account = store::find_account(store, name);
  if (!account) {
    hash_of(password);
    return std::nullopt;
  }
  start_sodium();
  const bool is_right = crypto_pwhash_str_verify(account->password_hash.c_str(), password.data(),
                                                 password.size()) == 0;
  return is_right ? account : std::nullopt;
}

Json account_view(const store::Account& account) {
  return {{"user", json_of(account.name)},
          {"role", account.role},
          {"trainee", json_of(account.trainee)}};
}

Json accounts_view(Store& store) {
  Json list = Json::array();
  for (const store::Account& account : store::all_accounts(store))
    list.push_back(account_view(account));
  return list;
}

}  // namespace davit::debrief
