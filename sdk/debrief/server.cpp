#include "davit/debrief/server.hpp"

#include "access.hpp"
#include "routes.hpp"

namespace davit::debrief {
namespace {

using http::Refusal;
using http::Request;
using http::Response;

constexpr std::uint16_t usual_port = 8570;

/// One connection's way into the data folder.
struct Desk {
  explicit Desk(const std::filesystem::path& folder) : store(folder), pipeline(store) {}

  store::Store store;
  pipeline::Pipeline pipeline;
};

Response secured(Response response) {
  response.headers.insert(
      response.headers.end(),
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; media-src blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "same-origin"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});
  return response;
}

Response failure(unsigned status, std::string_view message) {
  return secured(json_response({{"error", message}}, status));
}

std::optional<http::Tls> read_tls(const ServerOptions& options) {
  if (options.certificate.empty()) return std::nullopt;
  return http::Tls{system::read_file(options.certificate, 1), system::read_file(options.key, 1)};
}

system::Address address_in(const ServerOptions& options) {
  if (options.address.empty()) return {"127.0.0.1", usual_port};
  const std::optional<system::Address> address = system::parse_address(options.address);
  if (!address)
    throw Error("cannot serve on \"{}\": an address looks like 127.0.0.1:8570", options.address);
  return *address;
}

void require_accounts_and_tls(const std::filesystem::path& folder, const ServerOptions& options) {
  store::Store store(folder);
  std::string steps;
  if (!store::has_accounts(store))
    steps += " Make an account with `davit user add NAME --role instructor`.";
  if (options.certificate.empty())
    steps += " Give a certificate with --tls-cert FILE --tls-key FILE.";
  if (steps.empty()) return;
  throw Error(
      "will not serve trainees' results on {}: beyond this machine, Davit needs accounts and "
      "TLS.{}",
      options.address, steps);
}

}  // namespace

class Server::Site {
 public:
  Site(std::filesystem::path folder, ServerOptions options)
      : folder_(std::move(folder)),
        options_(std::move(options)),
        address_(address_in(options_)),
        tls_(read_tls(options_)),
        access_(system::is_loopback(address_.host), tls_) {
    if (!system::is_loopback(address_.host)) require_accounts_and_tls(folder_, options_);
    const http::Listener::Handlers handlers{
        [this](const Request& request) { return guarded([&] { return admit(request); }); },
        [this](const Request& request) { return *guarded([&] { return answer(request); }); },
        [](const Refusal& refusal) { return failure(refusal.status, refusal.what()); }};
    try {
      listener_.emplace(address_, tls_, handlers);
    } catch (const http::Unavailable&) {
      if (!options_.address.empty()) throw;
      options_.on_trouble(
          fmt::format("port {} is in use, so the page is served on another", usual_port));
      listener_.emplace(system::Address{address_.host, 0}, tls_, handlers);
    }
  }

  std::string url() const {
    return fmt::format("http{}://{}:{}/", tls_ ? "s" : "", address_.host, listener_->port());
  }

 private:
  /// A thread serves one connection, so it also only ever sees one site.
  Desk& desk() {
    thread_local std::optional<Desk> desk;
    return desk ? *desk : desk.emplace(folder_);
  }

  store::Account permit(const Route& route, const Request& request) {
    if (route.needs == Rank::anyone) return {};
    const std::optional<store::Account> visitor = access_.visitor(desk().store, request);
    if (!visitor) throw Refusal(401, "sign in first");
    require_rank(*visitor, route.needs);
    return *visitor;
  }

  std::optional<Response> admit(const Request& request) {
    access_.check_origin(request);
    permit(find_route(request), request);
    return std::nullopt;
  }

  Response answer(const Request& request) {
    const Route& route = find_route(request);
    const store::Account visitor = permit(route, request);
    Call call(request, visitor, access_,
              [this]() -> pipeline::Pipeline& { return desk().pipeline; });
    return secured(route.answer(call));
  }

  std::optional<Response> guarded(const std::function<std::optional<Response>()>& respond) {
    try {
      return respond();
    } catch (const Refusal& refusal) {
      return failure(refusal.status, refusal.what());
    } catch (const Unknown& error) {
      return failure(404, error.what());
    } catch (const store::Outage& error) {
      return failure(503, error.what());
    } catch (const Error& error) {
      return failure(400, error.what());
    } catch (const std::exception& error) {
      options_.on_trouble(fmt::format("a request failed: {}", error.what()));
      return failure(500, "something went wrong; the hub's log says what");
    }
  }

  std::filesystem::path folder_;
  ServerOptions options_;
  system::Address address_;
  std::optional<http::Tls> tls_;
  Access access_;
  std::optional<http::Listener> listener_;
};

Server::Server(const std::filesystem::path& data_folder, ServerOptions options)
    : site_(std::make_unique<Site>(data_folder, std::move(options))) {}

Server::~Server() = default;

std::string Server::url() const { return site_->url(); }

}  // namespace davit::debrief
