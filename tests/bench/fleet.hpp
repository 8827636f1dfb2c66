#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "bench.hpp"
#include "davit/wire/records.hpp"

namespace davit::test {

/// Entities at 60 Hz that circle near one another, with a centimetre of noise in every number.
class Fleet {
 public:
  enum class Precision { doubles, floats, millimetres };

  struct State {
    double t;
    const std::string& id;
    double north_m, east_m, heading_deg, north_mps, east_mps;

    davit_status publish(Capture& capture) const {
      return capture.state(t, id, north_m, east_m, heading_deg, north_mps, east_mps);
    }
    /// Clears the builder first.
    wire::Bytes build(flatbuffers::FlatBufferBuilder& builder) const;
  };

  explicit Fleet(std::size_t entities = 6, Precision precision = Precision::doubles);

  /// The first entity is own ship. Then come a lifeboat's targets, or a launch zone and floes.
  void begin(Capture& capture, const std::string& exercise, const std::string& kind);

  State next();
  void sail(Capture& capture, int ticks);

  double t() const { return static_cast<double>(tick_) / 60; }
  const std::string& id(std::size_t entity) const { return ids_[entity]; }

 private:
  double measured(double value);

  Precision precision_;
  std::vector<std::string> ids_;
  std::int64_t tick_ = 0;
  std::size_t entity_ = 0;
  std::complex<double> turn_;
  std::complex<double> arm_;
  double heading_deg_ = 0;
  std::uint64_t random_ = 1;
};

}  // namespace davit::test
