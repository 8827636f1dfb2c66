#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "davit/error.hpp"
#include "davit/system/address.hpp"

/// HTTP, with limits on everything that a client controls. It knows nothing of Davit's routes.
namespace davit::http {

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  /// By name in lower case.
  std::map<std::string, std::string> headers;
  std::map<std::string, std::string> cookies;
  std::string body;
  /// The client's address.
  std::string peer;
};

/// Empty if it is absent.
std::string value_in(const std::map<std::string, std::string>& values, const std::string& name);

struct Response {
  unsigned status = 200;
  std::string type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

/// An error that has a status of its own.
class Refusal : public Error {
 public:
  Refusal(unsigned code, std::string_view message) : Error("{}", message), status(code) {}
  unsigned status;
};

/// A certificate and its private key, as PEM.
struct Tls {
  std::string certificate;
  std::string key;

  bool names(const std::string& host) const;
};

/// The address cannot be had, perhaps because another program has it.
class Unavailable : public Error {
 public:
  using Error::Error;
};

using system::Address;

/// Serves until it is destroyed, with a thread for each connection.
class Listener {
 public:
  struct Handlers {
    /// Gets a request before its body. A response ends it there.
    std::function<std::optional<Response>(const Request&)> admit;
    std::function<Response(const Request&)> answer;
    std::function<Response(const Refusal&)> refuse;
  };

  static constexpr std::size_t max_body_bytes = 4 << 20;

  /// The handlers are called on many threads at once, and must not throw.
  Listener(const Address& address, std::optional<Tls> tls, Handlers handlers);
  ~Listener();

  /// The one that was really taken.
  std::uint16_t port() const;

 private:
  struct Daemon;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace davit::http
