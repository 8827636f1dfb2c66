#include "ais.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace davit::feeds {
namespace {

bool is_armour(char c) { return (c >= '0' && c <= 'W') || (c >= '`' && c <= 'w'); }

class Bits {
 public:
  explicit Bits(std::string_view payload) : payload_(payload) {}

  long take(int count) {
    long value = 0;
    for (; count > 0; --count, ++at_) {
      const char c = payload_[at_ / 6];
      value = value << 1 | ((c - (c >= '`' ? 56 : 48)) >> (5 - at_ % 6) & 1);
    }
    return value;
  }
  long take_signed(int count) {
    const long value = take(count);
    return value >> (count - 1) != 0 ? value - (1L << count) : value;
  }
  void skip(std::size_t count) { at_ += count; }

 private:
  std::string_view payload_;
  std::size_t at_ = 0;
};

/// A value from `unavailable` up says that the ship does not know.
std::optional<double> known(long value, long unavailable, double per_unit) {
  return value < unavailable ? std::optional(static_cast<double>(value) / per_unit) : std::nullopt;
}

}  // namespace

std::optional<std::string> AisAssembler::add(const Sentence& fragment) {
  const double count = fragment.number(1).value_or(0);
  const double number = fragment.number(2).value_or(0);
  const std::string_view payload = fragment.text(5);
  constexpr std::size_t max_fragment = 256;
  if (number < 1 || number > count || count > 9 || !fragment.reaches(5) ||
      payload.size() > max_fragment || !std::ranges::all_of(payload, is_armour)) {
    return std::nullopt;
  }
  if (count == 1) return std::string(payload);

  const auto initial = [&](std::size_t field) {
    return fragment.text(field).empty() ? ' ' : fragment.text(field)[0];
  };
  Partial& partial = partials_[{initial(3), initial(4)}];
  if (number == 1) partial = {};
  if (number != partial.last_fragment + 1) {
    partial = {};
    return std::nullopt;
  }
  partial = {number, partial.payload.append(payload)};
  return number == count ? std::optional(std::exchange(partial, {}).payload) : std::nullopt;
}

std::optional<AisReport> position_report(std::string_view payload) {
  constexpr std::size_t bits_needed = 137;
  if (payload.size() * 6 < bits_needed) return std::nullopt;
  Bits bits(payload);
  const long type = bits.take(6);
  const bool is_class_a = type >= 1 && type <= 3;
  if (!is_class_a && type != 18 && type != 19) return std::nullopt;

  AisReport report{};
  bits.skip(2);
  report.mmsi = bits.take(30);
  bits.skip(is_class_a ? 12 : 8);
  report.speed_kn = known(bits.take(10), 1023, 10);
  bits.skip(1);
  constexpr double steps_per_degree = 600'000;
  report.place.lon_deg = static_cast<double>(bits.take_signed(28)) / steps_per_degree;
  report.place.lat_deg = static_cast<double>(bits.take_signed(27)) / steps_per_degree;
  report.place.resolution_m = 0.1852;
  report.course_deg = known(bits.take(12), 3600, 10);
  report.heading_deg = known(bits.take(9), 360, 1);
  const bool has_position =
      std::abs(report.place.lon_deg) <= 180 && std::abs(report.place.lat_deg) <= 90;
  return has_position ? std::optional(report) : std::nullopt;
}

}  // namespace davit::feeds
