#include "access.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>

#include "davit/debrief/accounts.hpp"

namespace davit::debrief {
namespace {

using namespace std::chrono_literals;
using http::Refusal;
using http::value_in;

constexpr const char* cookie_name = "davit_session";
constexpr std::chrono::seconds session_lifetime = 12h;

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

}  // namespace

void Access::check_origin(const http::Request& request) const {
  const std::string authority = lower_case(value_in(request.headers, "host"));
  const std::optional<system::Address> address = system::parse_address(authority);
  const std::string host = address ? address->host : authority;
  if (!system::is_loopback(host) && !(tls_ && tls_->names(host))) {
    throw Refusal(403, tls_ ? "use a name or an address that the server's certificate is for"
                            : "this server answers only to localhost and 127.0.0.1");
  }
  const std::string origin = value_in(request.headers, "origin");
  const std::string site = value_in(request.headers, "sec-fetch-site");
  const bool is_foreign =
      (!origin.empty() && origin != (tls_ ? "https://" : "http://") + authority) ||
      (!site.empty() && site != "same-origin" && site != "none");
  // A link from elsewhere may open the page, which holds no data.
  if (is_foreign && (request.method != "GET" || request.path != "/")) {
    throw Refusal(403, "requests from other sites are refused");
  }
  // No form can send these types, and no other site's script may without asking first.
  const std::string type = lower_case(value_in(request.headers, "content-type"));
  if (request.method == "POST" && !type.starts_with("application/json") &&
      type != "application/octet-stream") {
    throw Refusal(415, "send application/json, or application/octet-stream for a table");
  }
}

std::optional<store::Account> Access::visitor(store::Store& store,
                                              const http::Request& request) const {
  if (is_local_ && !store::has_accounts(store)) return store::Account{"", "instructor"};
  return store::session_account(store, value_in(request.cookies, cookie_name));
}

/// After the free tries, each failure doubles the wait, from half a minute to a quarter of an hour.
void Access::require_no_wait(const std::string& key, int free_tries) {
  const auto found = failures_.find(key);
  if (found == failures_.end() || found->second.count < free_tries) return;
  const auto [count, latest] = found->second;
  const auto wait = std::min<Clock::duration>(30s * (1 << std::min(count - free_tries, 5)), 15min);
  if (const auto left = latest + wait - Clock::now(); left > 0s) {
    throw Refusal(429, fmt::format("too many wrong passwords; try again in {} seconds",
                                   std::chrono::ceil<std::chrono::seconds>(left).count()));
  }
}

Access::Session Access::sign_in(store::Store& store, const http::Request& request,
                                const std::string& name, const std::string& password) {
  const std::string by_name = "name " + lower_case(name.substr(0, 1024));
  const std::string by_peer = "peer " + request.peer;
  const std::lock_guard lock(mutex_);
  std::erase_if(failures_,
                [](const auto& entry) { return Clock::now() > entry.second.latest + 1h; });
  require_no_wait(by_name, 5);
  // A whole class may sign in from one machine.
  require_no_wait(by_peer, 50);

  const std::optional<store::Account> account = authenticate(store, name, password);
  if (!account) {
    for (const std::string& key : {by_name, by_peer})
      failures_[key] = {failures_[key].count + 1, Clock::now()};
    throw Refusal(401, "the name or the password is wrong");
  }
  failures_.erase(by_name);
  std::array<unsigned char, 32> random{};
  randombytes_buf(random.data(), random.size());
  const std::string token = fmt::format("{:02x}", fmt::join(random, ""));
  store::Write write(store);
  store::open_session(write, token, account->name, session_lifetime);
  write.commit();
  return {*account, cookie(token, session_lifetime)};
}

std::string Access::sign_out(store::Store& store, const http::Request& request) const {
  store::Write write(store);
  store::close_session(write, value_in(request.cookies, cookie_name));
  write.commit();
  return cookie("", 0s);
}

std::string Access::cookie(const std::string& token, std::chrono::seconds lifetime) const {
  return fmt::format("{}={}; Max-Age={}; Path=/; HttpOnly; SameSite=Strict{}", cookie_name, token,
                     lifetime.count(), tls_ ? "; Secure" : "");
}

}  // namespace davit::debrief
