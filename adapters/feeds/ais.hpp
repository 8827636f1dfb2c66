#pragma once

#include <map>
#include <optional>
#include <string>

#include "sentence.hpp"

/// AIS messages in VDM and VDO sentences, as laid out in ITU-R M.1371.
namespace davit::feeds {

struct AisReport {
  long mmsi;
  Place place;
  std::optional<double> speed_kn;
  std::optional<double> course_deg;
  std::optional<double> heading_deg;
};

/// Joins the fragments of messages.
class AisAssembler {
 public:
  /// A message's six-bit characters, once its last fragment has come.
  std::optional<std::string> add(const Sentence& fragment);

 private:
  struct Partial {
    double last_fragment;
    std::string payload;
  };
  /// By sequence number and channel.
  std::map<std::pair<char, char>, Partial> partials_;
};

/// Nothing unless it is a whole position report (type 1, 2, 3, 18 or 19) that has a position.
std::optional<AisReport> position_report(std::string_view payload);

}  // namespace davit::feeds
