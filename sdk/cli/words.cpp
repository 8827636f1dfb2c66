// Values as words, for all the texts.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "console.hpp"
#include "davit/telemetry/geometry.hpp"
#include "text.hpp"

namespace davit::cli {

void show(bool as_json, const Json& view, std::string (*text)(const Json&)) {
  print(as_json ? debrief::dump(view) + '\n' : printable(text(view)));
}

std::string words(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_number_float()) return fmt::format("{:g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string decimals(const Json& number, int places) {
  return number.is_null() ? "-" : fmt::format("{:.{}f}", number.get<double>(), places);
}

std::string clock(const Json& seconds) {
  if (seconds.is_null()) return "-";
  const long whole = std::lround(seconds.get<double>());
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::string percent(const Json& probability) {
  if (probability.is_null()) return "-";
  const long whole = std::lround(100 * probability.get<double>());
  return whole < 1 ? "<1%" : whole > 99 ? ">99%" : fmt::format("{}%", whole);
}

std::string start_time(const Json& started) {
  if (started.is_null()) return "-";
  const std::string text = started;
  return fmt::format("{} {}", text.substr(0, 10), text.substr(11, 5));
}

std::string verdict_words(const Json& verdict) {
  std::string text = words(verdict);
  std::ranges::replace(text, '_', ' ');
  return text == "fail" ? "FAIL" : text == "flag" ? "FLAG" : text;
}

std::string warnings_text(const Json& view) {
  std::string text = view["warnings"].empty() ? "" : "\nWarnings\n";
  for (const Json& warning : view["warnings"]) text += fmt::format("  {}\n", words(warning));
  return text;
}

std::string state_words(const Json& exercise) {
  return words(exercise["state"]) + (exercise["aborted"] == true ? ", aborted" : "");
}

std::string trainee_words(const Json& view) {
  if (view["trainee"].is_null()) return "unassigned";
  return words(view["trainee"]) +
         (view["name"].is_null() ? "" : fmt::format(" ({})", words(view["name"])));
}

Quantity::Quantity(const std::string& name) : label(name) {
  for (const std::string_view known : {"m", "mps", "s", "deg", "tenths"}) {
    if (!name.ends_with(fmt::format("_{}", known))) continue;
    unit = known;
    label.resize(name.size() - known.size() - 1);
  }
  std::ranges::replace(label, '_', ' ');
}

std::string Quantity::operator()(const Json& number) const {
  if (number.is_null()) return "not measured";
  const double value = number;
  if (unit == "mps") return fmt::format("{:.3g} kn", value / telemetry::knot_mps);
  if (unit == "deg") return fmt::format("{:g}°", value);
  if (unit == "tenths") return fmt::format("{:.1f} tenths", value);
  return fmt::format("{:g}{}{}", value, unit.empty() ? "" : " ", unit);
}

}  // namespace davit::cli
