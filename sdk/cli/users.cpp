// The commands that manage accounts for the web page.

#include <unistd.h>

#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "davit/debrief/accounts.hpp"
#include "davit/error.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

std::string ask(const char* prompt) {
  const char* typed = ::getpass(prompt);
  return typed != nullptr ? typed : "";
}

/// Never from an argument, which other users of the machine could see.
std::string read_password() {
  std::string password;
  if (::isatty(STDIN_FILENO) == 0) {
    std::getline(std::cin, password);
    if (password.ends_with('\r')) password.pop_back();
    if (password.empty()) throw Error("give the password as a line on standard input");
    return password;
  }
  password = ask("Password: ");
  if (ask("The same again: ") != password) throw Error("the two passwords differ");
  return password;
}

void show_account(const Common& common, store::Store& store, const std::string& name) {
  show(common.json, debrief::account_view(store::find_account(store, name).value()),
       [](const Json& view) {
         return fmt::format("{} can sign in as {}{}.\n", words(view["user"]), words(view["role"]),
                            view["trainee"].is_null() ? "" : ' ' + words(view["trainee"]));
       });
}

}  // namespace

void add_user(const Common& common, const store::Account& account, bool is_new) {
  store::Store store(common.data_folder());
  const bool is_first = !store::has_accounts(store);
  debrief::add_account(store, account, read_password(), is_new);
  show_account(common, store, account.name);
  if (is_first) tell("From now on, everyone who opens the web page signs in.");
}

void change_password(const Common& common, const std::string& name) {
  store::Store store(common.data_folder());
  debrief::change_password(store, name, read_password());
  show_account(common, store, name);
}

void remove_user(const Common& common, const std::string& name) {
  store::Store store(common.data_folder());
  debrief::remove_account(store, name);
  show(common.json, {{"removed", name}}, removed_text);
  if (!store::has_accounts(store))
    tell("No account is left, so the page is open to anyone at this machine.");
}

void show_users(const Common& common) {
  store::Store store(common.data_folder());
  show(common.json, debrief::accounts_view(store), [](const Json& view) -> std::string {
    if (view.empty())
      return "No accounts, so the page is open to anyone at this machine and to nobody else.\n";
    Rows rows{{"User", "Role", "Trainee"}};
    for (const Json& a : view)
      rows.push_back({words(a["user"]), words(a["role"]), words(a["trainee"])});
    return columns(rows);
  });
}

}  // namespace davit::cli
