#include "destination.hpp"

#include <cctype>
#include <fstream>
#include <stdexcept>

#include "davit/wire/records.hpp"
#include "system.hpp"

namespace davit::capture {
namespace {

namespace fs = std::filesystem;

std::optional<wire::StationKey> read_key(const fs::path& path) {
  if (path.empty()) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string text(4096, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (auto key = wire::parse_key(text)) return key;
  throw std::runtime_error(
      "the key file " + path.string() +
      (file.is_open() ? " is not one that `davit keys add` made" : " cannot be read"));
}

/// Readable, and different for any two names.
std::string folder_name(const std::string& name) {
  wire::Records words;
  wire::append(words, wire::bytes_of(name));
  std::string plain = name.substr(0, 60);
  for (char& c : plain) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0) c = '-';
  }
  return plain + '-' + std::to_string(wire::checksum(words));
}

fs::path given_or_set(const char* given, const char* variable, const fs::path& otherwise) {
  return given != nullptr ? path_from_utf8(given)
                          : path_from_environment(variable).value_or(otherwise);
}

}  // namespace

Destination::Destination(const char* given_endpoint, const davit_options& options)
    : endpoint(given_endpoint != nullptr ? given_endpoint : "tcp://127.0.0.1:5570"),
      key(read_key(given_or_set(options.key_file, "DAVIT_KEY", {}))),
      spool_folder(given_or_set(options.spool_folder, "DAVIT_SPOOL", usual_spool_folder())),
      spool_bytes(options.spool_bytes != 0 ? options.spool_bytes : std::uint64_t{8} << 30),
      memory_bytes(options.backlog_bytes != 0 ? options.backlog_bytes : 256 << 20) {
  if (const std::string_view name = "tcp://localhost:"; endpoint.starts_with(name)) {
    endpoint.replace(0, name.size(), "tcp://127.0.0.1:");
  }
  if (spool_folder.empty()) return;
  // A key lets in one station only, so it cannot deliver another's spool.
  spool_folder =
      fs::absolute(spool_folder) / folder_name(key ? endpoint + ' ' + key->station : endpoint);
}

}  // namespace davit::capture
