#include <fmt/format.h>

#include <algorithm>

#include "davit/telemetry/geometry.hpp"
#include "text.hpp"

namespace davit::cli {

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
