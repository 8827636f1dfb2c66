#include "page.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <array>

#include "davit/wire/instant.hpp"
#include "discretion.hpp"

namespace davit::debrief {
namespace {

constexpr std::string_view script =
#include "app.js.inc"
    ;
constexpr std::string_view style =
#include "app.css.inc"
    ;

std::string document(std::string_view head, std::string_view body) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Davit</title>{}</head>
<body><noscript>This page needs JavaScript. <code>davit debrief</code> prints the same as text.</noscript>
<div id="app"></div>{}</body></html>
)",
                     head, body);
}

/// How a content security policy names an inline script or style.
std::string policy_hash(std::string_view text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), wire::bytes_of(text).data(), text.size());
  std::array<char, 64> base64{};
  sodium_bin2base64(base64.data(), base64.size(), digest.data(), digest.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  return fmt::format("'sha256-{}'", base64.data());
}

/// With no "<" in it, JSON can neither close its element nor open a comment.
std::string inert(const Json& data) {
  std::string safe;
  for (const char c : dump(data)) {
    if (c == '<') {
      safe += "\\u003c";
    } else {
      safe += c;
    }
  }
  return safe;
}

void rename_exercise(Json& part, const std::string& id) {
  if (!part.is_structured()) return;
  if (part.contains("exercise")) part["exercise"] = id;
  for (Json& child : part) rename_exercise(child, id);
}

}  // namespace

std::string_view page_script() { return script; }
std::string_view page_style() { return style; }

std::string served_page() {
  return document(R"(<link rel="icon" href="data:,"><link rel="stylesheet" href="app.css">)",
                  R"(<script src="app.js"></script>)");
}

std::string saved_page(pipeline::Pipeline& pipeline, const std::string& exercise) {
  Json debrief = exercise_view(pipeline, exercise);
  rename_exercise(debrief, without_former_trainees(pipeline.store(), exercise));
  const Json data = {{"debrief", std::move(debrief)},
                     {"chart", chart_view(pipeline, exercise)},
                     {"saved", wire::format_instant(wire::now()).data()}};
  return document(
      fmt::format(R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
                  R"(script-src {}; style-src {}; base-uri 'none'"><style>{}</style>)",
                  policy_hash(script), policy_hash(style), style),
      fmt::format(R"(<script type="application/json" id="saved">{}</script><script>{}</script>)",
                  inert(data), script));
}

}  // namespace davit::debrief
