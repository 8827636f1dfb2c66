#include "folder.hpp"

#include <cstdlib>

#include "davit/error.hpp"

namespace davit::cli {
namespace {

std::optional<std::filesystem::path> from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional(value) : std::nullopt;
}

}  // namespace

void require_no_failures(pipeline::Pipeline& pipeline) {
  const std::vector<std::string> failures = pipeline.take_failures();
  if (failures.empty()) return;
  throw Error("{}{}. Mend the cause, then run `davit rescore`", failures.front(),
              failures.size() > 1 ? fmt::format(" (and {} more)", failures.size() - 1) : "");
}

std::filesystem::path Common::data_folder() const {
  if (data) return *data;
  if (const auto own = from_environment("DAVIT_DATA")) return *own;
  if (const auto xdg = from_environment("XDG_DATA_HOME")) return *xdg / "davit";
  if (const auto home = from_environment("HOME")) return *home / ".local/share/davit";
  throw Error("there is no home folder to keep data in; give --data DIR");
}

}  // namespace davit::cli
