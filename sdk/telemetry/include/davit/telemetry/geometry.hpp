#pragma once

#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

namespace davit::telemetry {

/// Metres north (real) and east (imaginary); on a hull, forward and to starboard. A bearing is
/// then the argument, and turning is a product.
using Point = std::complex<double>;

/// A polygon, which may be concave. With one corner it is a point.
using Outline = std::vector<Point>;

constexpr double knot_mps = 1852.0 / 3600;

inline double length(Point p) { return std::sqrt(p.real() * p.real() + p.imag() * p.imag()); }

/// The unit vector along a bearing.
inline Point along(double bearing_deg) {
  return std::polar(1.0, bearing_deg * std::numbers::pi / 180);
}

/// The shortest turn from one bearing to another, from -180 to 180.
inline double turn_deg(double from_deg, double to_deg) {
  return std::remainder(to_deg - from_deg, 360.0);
}

Outline rectangle(double length_m, double beam_m);

/// A rectangle whose forward quarter tapers to a point.
Outline hull(double length_m, double beam_m);

/// Writes `shape`, turned and moved, to `placed`, whose storage is reused.
void place(const Outline& shape, Point position, double heading_deg, Outline& placed);

/// The distance from a shape's origin to its farthest corner.
double outer_radius(const Outline& shape);

/// The distance from a shape's origin to its nearest edge.
double inner_radius(const Outline& shape);

/// The least distance between two outlines; 0 if they touch or overlap.
double gap(const Outline& a, const Outline& b);

/// Metres from an origin, for places within some tens of kilometres of it. Each axis is linear
/// in its angle, so rounding in the source stays recognisable.
class LocalFrame {
 public:
  LocalFrame(double lat_deg, double lon_deg);
  Point operator()(double lat_deg, double lon_deg) const;

 private:
  double lat_deg_;
  double lon_deg_;
  double north_m_per_deg_;
  double east_m_per_deg_;
};

}  // namespace davit::telemetry
