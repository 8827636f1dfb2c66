#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// The framing of NMEA 0183, as it is in logs and on the wire.
namespace davit::feeds {

struct Place {
  double lat_deg;
  double lon_deg;
  /// The step of its last digit.
  double resolution_m;
};

/// Field 0 is the address, such as GPRMC. A field that is absent reads as empty.
class Sentence {
 public:
  enum class Checksum { right, wrong, absent };

  Sentence(std::string_view body, Checksum checksum);

  /// RMC, whatever the talker. Empty for a maker's own sentence.
  std::string_view type() const;
  Checksum checksum() const { return checksum_; }

  /// Whether this field is known to be whole: a checksum covers it, or another follows it.
  bool reaches(std::size_t field) const {
    return checksum_ == Checksum::right || field + 1 < fields_.size();
  }

  std::string_view text(std::size_t field) const {
    return field < fields_.size() ? fields_[field] : std::string_view();
  }
  std::optional<double> number(std::size_t field) const;
  /// With E or W in the next field.
  std::optional<double> easterly(std::size_t field) const;
  /// From four fields, starting at the latitude.
  std::optional<Place> place(std::size_t field) const;
  /// Seconds since midnight, from hhmmss.ss.
  std::optional<double> time_of_day(std::size_t field) const;

 private:
  std::vector<std::string_view> fields_;
  Checksum checksum_;
};

struct Line {
  /// From a timestamp or a tag block in front: Unix seconds, or seconds since midnight.
  std::optional<double> logged_s;
  std::vector<Sentence> sentences;
};

/// The result points into `line`.
Line split_line(std::string_view line);

/// The whole of a text as a finite number.
std::optional<double> number_in(std::string_view text);

}  // namespace davit::feeds
