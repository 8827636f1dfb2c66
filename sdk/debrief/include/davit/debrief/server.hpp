#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace davit::debrief {

struct ServerOptions {
  /// HOST:PORT, where port 0 takes any. If it is empty, the server takes 127.0.0.1:8570 or, should
  /// that be in use, any free port. An address other than loopback needs accounts and TLS.
  std::string address;
  /// PEM files; both or neither.
  std::filesystem::path certificate;
  std::filesystem::path key;
  /// Told, on any thread, of failures that are not the client's doing.
  std::function<void(const std::string&)> on_trouble = [](const std::string&) {};
};

/// Serves the web page and its API for a data folder, on threads of its own, until it is destroyed.
class Server {
 public:
  Server(const std::filesystem::path& data_folder, ServerOptions options);
  ~Server();

  /// With the port that was really taken.
  std::string url() const;

 private:
  class Site;
  std::unique_ptr<Site> site_;
};

}  // namespace davit::debrief
