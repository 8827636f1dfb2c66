#include "davit/telemetry/geometry.hpp"

#include <algorithm>
#include <limits>

namespace davit::telemetry {
namespace {

double dot(Point a, Point b) { return a.real() * b.real() + a.imag() * b.imag(); }
double cross(Point a, Point b) { return a.real() * b.imag() - a.imag() * b.real(); }

template <class Visit>
void each_edge(const Outline& outline, Visit visit) {
  Point from = outline.back();
  for (const Point to : outline) {
    visit(from, to);
    from = to;
  }
}

double squared_distance_to_edges(Point p, const Outline& outline) {
  double least = std::numeric_limits<double>::infinity();
  each_edge(outline, [&](Point from, Point to) {
    const Point edge = to - from;
    const double span = dot(edge, edge);
    const double share = span > 0 ? std::clamp(dot(p - from, edge) / span, 0.0, 1.0) : 0;
    const Point away = p - from - share * edge;
    least = std::min(least, dot(away, away));
  });
  return least;
}

bool contains(const Outline& outline, Point p) {
  bool inside = false;
  each_edge(outline, [&](Point from, Point to) {
    const bool straddles = (from.imag() > p.imag()) != (to.imag() > p.imag());
    if (straddles && (cross(to - from, p - from) > 0) == (to.imag() > from.imag())) {
      inside = !inside;
    }
  });
  return inside;
}

bool edges_cross(const Outline& a, const Outline& b) {
  // The margin keeps rounding from making edges that lie on one line appear to cross.
  const auto separates = [](Point from, Point to, Point p, Point q) {
    return cross(to - from, p - from) * cross(to - from, q - from) < -1e-12;
  };
  bool found = false;
  each_edge(a, [&](Point a0, Point a1) {
    each_edge(b, [&](Point b0, Point b1) {
      found = found || (separates(a0, a1, b0, b1) && separates(b0, b1, a0, a1));
    });
  });
  return found;
}

}  // namespace

Outline rectangle(double length_m, double beam_m) {
  const double f = length_m / 2;
  const double s = beam_m / 2;
  return {{f, -s}, {f, s}, {-f, s}, {-f, -s}};
}

Outline hull(double length_m, double beam_m) {
  const double f = length_m / 2;
  const double s = beam_m / 2;
  return {{f, 0}, {f / 2, s}, {-f, s}, {-f, -s}, {f / 2, -s}};
}

void place(const Outline& shape, Point position, double heading_deg, Outline& placed) {
  const Point turn = along(heading_deg);
  placed.resize(shape.size());
  std::ranges::transform(shape, placed.begin(), [&](Point p) { return position + turn * p; });
}

double outer_radius(const Outline& shape) { return length(std::ranges::max(shape, {}, length)); }

double inner_radius(const Outline& shape) {
  return std::sqrt(squared_distance_to_edges({}, shape));
}

double gap(const Outline& a, const Outline& b) {
  if (contains(a, b.front()) || contains(b, a.front()) || edges_cross(a, b)) return 0;
  double least = std::numeric_limits<double>::infinity();
  for (const Point p : a) least = std::min(least, squared_distance_to_edges(p, b));
  for (const Point p : b) least = std::min(least, squared_distance_to_edges(p, a));
  return std::sqrt(least);
}

LocalFrame::LocalFrame(double lat_deg, double lon_deg) : lat_deg_(lat_deg), lon_deg_(lon_deg) {
  // The radii of curvature of the WGS 84 ellipsoid, along and across the meridian.
  constexpr double equator_m = 6378137;
  constexpr double eccentricity_squared = 6.69437999014e-3;
  const Point latitude = along(lat_deg);
  const double w = 1 - eccentricity_squared * latitude.imag() * latitude.imag();
  const double across_m_per_deg = equator_m / std::sqrt(w) * std::numbers::pi / 180;
  north_m_per_deg_ = across_m_per_deg * (1 - eccentricity_squared) / w;
  east_m_per_deg_ = across_m_per_deg * latitude.real();
}

Point LocalFrame::operator()(double lat_deg, double lon_deg) const {
  return {(lat_deg - lat_deg_) * north_m_per_deg_, turn_deg(lon_deg_, lon_deg) * east_m_per_deg_};
}

}  // namespace davit::telemetry
