#include "davit/records/models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace davit::records {
namespace {

namespace fs = std::filesystem;

constexpr std::array endings{".toml", ".xdsl"};

std::string known_name(const char* ending) { return competence_scorer + std::string(ending); }
fs::path shipped_folder() { return system::installation() / "share/davit/models"; }

fs::path stem_of(fs::path path) {
  return std::ranges::count(endings, path.extension().string()) > 0 ? path.replace_extension()
                                                                    : path;
}

}  // namespace

std::vector<std::string> shipped_models() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(shipped_folder())) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

Model find_model(store::Store& store, const std::string& name) {
  Model model{name.empty() ? competence_scorer : stem_of(name).string(), {}};
  if (name.empty()) {
    const store::Rules rules = store::rules_in_force(store);
    for (const char* ending : endings) model.files.insert(*rules.find(known_name(ending)));
    return model;
  }
  const std::vector<std::string> shipped = shipped_models();
  const bool is_shipped = std::ranges::count(shipped, name) > 0;
  if (std::error_code ignored;
      !is_shipped && model.name == name && !fs::exists(name + ".toml", ignored))
    throw Unknown("there is no model \"{}\"; name a .toml file, or one of {}", name,
                  fmt::join(shipped, ", "));
  const std::string stem = is_shipped ? (shipped_folder() / name).string() : model.name;
  for (const char* ending : endings)
    model.files[known_name(ending)] = store::rule_file(store::read_rule(stem + ending).content);
  return model;
}

std::string model_report(pipeline::Pipeline& pipeline, const Model& model,
                         const std::string& report, std::span<const store::Run> runs,
                         const std::string& options) try {
  return pipeline.report(competence_scorer, report, runs, options, model.files);
} catch (const Error& error) {
  std::string message = error.what();
  if (const std::string_view lead = "the competence plugin failed: "; message.starts_with(lead))
    message.erase(0, lead.size());
  for (const char* ending : endings) {
    const std::string known = known_name(ending);
    if (const std::size_t at = message.find(known); at != std::string::npos)
      message.replace(at, known.size(), model.name + ending);
  }
  throw Error("{}", message);
}

Model with_network(Model model, const std::string& xdsl) {
  model.files[known_name(".xdsl")] = store::rule_file(xdsl);
  return model;
}

fs::path save_model(const Model& model, fs::path path, bool may_replace) {
  const std::string stem = stem_of(std::move(path));
  for (const char* ending : endings) {
    if (std::error_code ignored; !may_replace && fs::exists(stem + ending, ignored))
      throw Error("{}{}: is there already. Choose another name, or give --replace", stem, ending);
  }
  for (const char* ending : endings)
    system::write_file(stem + ending, model.files.at(known_name(ending)).content);
  return stem + ".toml";
}

pipeline::Decisions adopt_model(pipeline::Pipeline& pipeline, const pipeline::Ruling& ruling,
                                const Model& model) {
  model_report(pipeline, model, "model");
  return pipeline::decide(pipeline, ruling, [&](store::Write& write) -> pipeline::Decisions {
    return {{0, "", "adopt", "", store::save_rules(write, model.files)}};
  });
}

}  // namespace davit::records
