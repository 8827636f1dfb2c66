#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "davit/store/accounts.hpp"
#include "http.hpp"

namespace davit::debrief {

/// Decides whether a request is really meant for this server, and who is making it. For any
/// number of threads.
class Access {
 public:
  /// `is_local` if the server is bound to loopback.
  Access(bool is_local, std::optional<http::Tls> tls) : is_local_(is_local), tls_(std::move(tls)) {}

  /// Refuses what another site has made a browser send, by a form, a script or a rebound name.
  void check_origin(const http::Request& request) const;

  /// Nothing if they have yet to sign in. Where there are no accounts, whoever is at this machine
  /// is an instructor with no name.
  std::optional<store::Account> visitor(store::Store& store, const http::Request& request) const;

  struct Session {
    store::Account account;
    /// For a Set-Cookie header.
    std::string cookie;
  };

  Session sign_in(store::Store& store, const http::Request& request, const std::string& name,
                  const std::string& password);

  /// Returns the Set-Cookie header that clears the cookie.
  std::string sign_out(store::Store& store, const http::Request& request) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Failures {
    int count = 0;
    Clock::time_point latest;
  };

  void require_no_wait(const std::string& key, int free_tries);
  std::string cookie(const std::string& token, std::chrono::seconds lifetime) const;

  bool is_local_;
  std::optional<http::Tls> tls_;
  /// Also keeps to one password hash, and so one lot of its memory, at a time.
  std::mutex mutex_;
  std::map<std::string, Failures> failures_;
};

}  // namespace davit::debrief
