#include "http.hpp"

#include <gnutls/x509.h>
#include <microhttpd.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "davit/system/files.hpp"

namespace davit::http {
namespace {

using Values = std::map<std::string, std::string>;

constexpr unsigned max_connections = 512;
constexpr unsigned max_connections_of_one_client = 128;
constexpr unsigned idle_s = 30;
constexpr std::size_t max_header_bytes = 64 << 10;

std::string without_brackets(const std::string& host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

system::Descriptor listen_on(const Address& address) {
  const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(without_brackets(address.host).c_str(), std::to_string(address.port).c_str(),
                    &wanted, &found) != 0) {
    throw Error("cannot serve on \"{}\": give an IP address, such as 127.0.0.1 or 0.0.0.0",
                address.host);
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(found, ::freeaddrinfo);
  system::Descriptor socket(
      ::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int yes = 1;
  ::setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (::bind(socket.number(), found->ai_addr, found->ai_addrlen) != 0 ||
      ::listen(socket.number(), SOMAXCONN) != 0) {
    throw Unavailable("cannot serve on {}:{}: {}. Choose another with --http", address.host,
                      address.port, system::last_cause());
  }
  return socket;
}

/// An address's host and port, as numbers in text.
std::pair<std::string, std::string> describe(const sockaddr* address) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  ::getnameinfo(address, sizeof(sockaddr_storage), host.data(), host.size(), port.data(),
                port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), port.data()};
}

Values values_of(MHD_Connection* connection, MHD_ValueKind kind) {
  const auto add = [](void* all, MHD_ValueKind of, const char* name, const char* value) {
    std::string key = name;
    if (of == MHD_HEADER_KIND)
      std::ranges::transform(key, key.begin(), [](unsigned char c) { return std::tolower(c); });
    static_cast<Values*>(all)->emplace(std::move(key), value != nullptr ? value : "");
    return MHD_YES;
  };
  Values values;
  MHD_get_connection_values(connection, kind, add, &values);
  return values;
}

MHD_Result send(MHD_Connection* connection, Response response) {
  MHD_Response* raw = MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                      MHD_RESPMEM_MUST_COPY);
  if (raw == nullptr) return MHD_NO;
  MHD_add_response_header(raw, "Content-Type", response.type.c_str());
  for (const auto& [name, value] : response.headers)
    MHD_add_response_header(raw, name.c_str(), value.c_str());
  const MHD_Result result = MHD_queue_response(connection, response.status, raw);
  MHD_destroy_response(raw);
  return result;
}

/// A body must state its length, so that one that is too long is refused before it is read.
std::optional<Refusal> size_problem(const Request& request) {
  if (request.headers.contains("transfer-encoding"))
    return Refusal(411, "a body needs a Content-Length");
  if (std::strtod(value_in(request.headers, "content-length").c_str(), nullptr) <=
      Listener::max_body_bytes) {
    return std::nullopt;
  }
  return Refusal(413, fmt::format("that is larger than the limit of {} MiB; use the command line",
                                  Listener::max_body_bytes >> 20));
}

}  // namespace

std::string value_in(const Values& values, const std::string& name) {
  const auto found = values.find(name);
  return found != values.end() ? found->second : "";
}

bool Tls::names(const std::string& host) const {
  gnutls_x509_crt_t parsed = nullptr;
  if (gnutls_x509_crt_init(&parsed) < 0) return false;
  std::string pem = certificate;
  const gnutls_datum_t bytes{reinterpret_cast<unsigned char*>(pem.data()),
                             static_cast<unsigned>(pem.size())};
  const bool matches = gnutls_x509_crt_import(parsed, &bytes, GNUTLS_X509_FMT_PEM) >= 0 &&
                       gnutls_x509_crt_check_hostname(parsed, without_brackets(host).c_str()) != 0;
  gnutls_x509_crt_deinit(parsed);
  return matches;
}

struct Listener::Daemon {
  std::optional<Tls> tls;
  Handlers handlers;
  std::uint16_t port = 0;
  std::unique_ptr<MHD_Daemon, decltype(&MHD_stop_daemon)> running{nullptr, MHD_stop_daemon};

  /// Called once with a request's head, then with each piece of its body, then with none.
  static MHD_Result on_request(void* self, MHD_Connection* connection, const char* path,
                               const char* method, const char* /*version*/, const char* piece,
                               std::size_t* size, void** state) try {
    const Handlers& handlers = static_cast<Daemon*>(self)->handlers;
    auto* request = static_cast<Request*>(*state);
    if (request == nullptr) {
      const sockaddr* peer =
          MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
      *state = request = new Request{method,
                                     path,
                                     values_of(connection, MHD_GET_ARGUMENT_KIND),
                                     values_of(connection, MHD_HEADER_KIND),
                                     values_of(connection, MHD_COOKIE_KIND),
                                     {},
                                     describe(peer).first};
      if (const auto problem = size_problem(*request))
        return send(connection, handlers.refuse(*problem));
      std::optional<Response> refusal = handlers.admit(*request);
      return refusal ? send(connection, std::move(*refusal)) : MHD_YES;
    }
    if (*size == 0) return send(connection, handlers.answer(*request));
    request->body.append(piece, std::exchange(*size, 0));
    return request->body.size() <= max_body_bytes ? MHD_YES : MHD_NO;
  } catch (const std::exception&) {
    // There is no memory even for an error, so the connection is dropped.
    return MHD_NO;
  }

  static void on_done(void* /*self*/, MHD_Connection* /*connection*/, void** state,
                      MHD_RequestTerminationCode /*why*/) {
    delete static_cast<Request*>(std::exchange(*state, nullptr));
  }
};

Listener::Listener(const Address& address, std::optional<Tls> tls, Handlers handlers)
    : daemon_(std::make_unique<Daemon>(std::move(tls), std::move(handlers))) {
  system::Descriptor socket = listen_on(address);
  sockaddr_storage bound{};
  socklen_t size = sizeof bound;
  ::getsockname(socket.number(), reinterpret_cast<sockaddr*>(&bound), &size);
  daemon_->port =
      static_cast<std::uint16_t>(std::stoi(describe(reinterpret_cast<sockaddr*>(&bound)).second));

  std::vector<MHD_OptionItem> options{
      {MHD_OPTION_LISTEN_SOCKET, socket.release(), nullptr},
      {MHD_OPTION_CONNECTION_LIMIT, max_connections, nullptr},
      {MHD_OPTION_PER_IP_CONNECTION_LIMIT, max_connections_of_one_client, nullptr},
      {MHD_OPTION_CONNECTION_TIMEOUT, idle_s, nullptr},
      {MHD_OPTION_CONNECTION_MEMORY_LIMIT, max_header_bytes, nullptr}};
  unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
  std::string protocols = "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2";
  if (daemon_->tls) {
    flags |= MHD_USE_TLS;
    options.push_back({MHD_OPTION_HTTPS_MEM_CERT, 0, daemon_->tls->certificate.data()});
    options.push_back({MHD_OPTION_HTTPS_MEM_KEY, 0, daemon_->tls->key.data()});
    options.push_back({MHD_OPTION_HTTPS_PRIORITIES, 0, protocols.data()});
  }
  options.push_back({MHD_OPTION_END, 0, nullptr});
  daemon_->running.reset(MHD_start_daemon(
      flags, 0, nullptr, nullptr, Daemon::on_request, daemon_.get(), MHD_OPTION_NOTIFY_COMPLETED,
      Daemon::on_done, nullptr, MHD_OPTION_ARRAY, options.data(), MHD_OPTION_END));
  if (!daemon_->running) {
    throw Error("cannot start the web server{}",
                daemon_->tls
                    ? "; are the certificate and the key a pair, in PEM, with no passphrase?"
                    : "");
  }
}

Listener::~Listener() = default;

std::uint16_t Listener::port() const { return daemon_->port; }

}  // namespace davit::http
