// What each sentence means. The numbers are its fields, as IEC 61162-1 orders them.

#include "davit/feeds/nmea.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "ais.hpp"
#include "davit/error.hpp"
#include "davit/system/files.hpp"
#include "davit/telemetry/limits.hpp"
#include "davit/telemetry/scenario.hpp"
#include "davit/wire/check.hpp"
#include "fixes.hpp"

namespace davit::feeds {
namespace {

using telemetry::along;
using telemetry::knot_mps;
using Number = std::optional<double>;

constexpr double degree = std::numbers::pi / 180;

double bearing(double degrees) { return degrees - 360 * std::floor(degrees / 360); }

Number within(Number value, double least, double most) {
  return value && *value >= least && *value <= most ? value : std::nullopt;
}

Number angle(Number degrees) { return within(degrees, -360, 720); }

/// A receiver at rest leaves its course blank.
std::optional<Point> velocity_of(Number speed, double unit_mps, Number course_deg) {
  if (!within(speed, 0, 900) || (!angle(course_deg) && *speed > 0)) return std::nullopt;
  return *speed > 0 ? *speed * unit_mps * along(*course_deg) : Point();
}

/// Of a speed or, for an hour, of a distance.
Number unit_mps(std::string_view letter) {
  constexpr std::array<std::pair<std::string_view, double>, 4> units{
      {{"N", knot_mps}, {"K", 1 / 3.6}, {"M", 1}, {"S", 1609.344 / 3600}}};
  const auto* found = std::ranges::find(units, letter, &std::pair<std::string_view, double>::first);
  return found != units.end() ? Number(found->second) : std::nullopt;
}

Number day_of(Number year, Number month, Number day) {
  if (!within(year, 0, 9000) || !within(month, 1, 12) || !within(day, 1, 31)) return std::nullopt;
  const int century = *year >= 100 ? 0 : *year >= 80 ? 1900 : 2000;
  const auto date = std::chrono::year(century + static_cast<int>(*year)) /
                    static_cast<int>(*month) / static_cast<int>(*day);
  return date.ok() ? Number(std::chrono::sys_days(date).time_since_epoch().count()) : std::nullopt;
}

/// ddmmyy; or yyyymmdd, as Bridge Command writes it.
Number day_in(std::string_view date) {
  const auto part = [&](std::size_t at, std::size_t size) {
    return number_in(date.substr(at, size));
  };
  if (date.size() == 6) return day_of(part(4, 2), part(2, 2), part(0, 2));
  return date.size() == 8 ? day_of(part(0, 4), part(4, 2), part(6, 2)) : std::nullopt;
}

double last_digit(std::string_view number) {
  const std::size_t point = number.find('.');
  return point == std::string_view::npos
             ? 1
             : std::pow(10, -static_cast<double>(number.size() - point - 1));
}

/// Where several sentences give one thing, the best that is being sent counts.
class Preference {
 public:
  /// Rank 0 is the best.
  bool allows(int rank, double t) {
    constexpr double patience_s = 5;
    if (rank > rank_ && std::abs(t - heard_s_) <= patience_s) return false;
    rank_ = rank;
    heard_s_ = t;
    return true;
  }

 private:
  int rank_ = 100;
  double heard_s_ = 0;
};

}  // namespace

class NmeaDecoder::Bridge {
 public:
  explicit Bridge(Output& output) : fixes(output), output_(output), out_(output.messages) {}

  void take(std::string_view text, Number arrived_s) {
    while (!text.empty()) {
      const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
      const Line line = split_line(text.substr(0, end));
      text.remove_prefix(std::min(end + 1, text.size()));
      fixes.set_logged(line.logged_s ? line.logged_s : arrived_s);
      for (const Sentence& sentence : line.sentences) dispatch(sentence);
    }
  }

  Fixes fixes;
  std::size_t ais_messages = 0;
  /// Then times may be negative for now.
  bool is_whole_log = false;

 private:
  void dispatch(const Sentence& s) {
    struct Kind {
      std::string_view type;
      void (Bridge::*read)(const Sentence&);
      /// Without a checksum, it is taken to be cut off unless it goes on past this field.
      std::size_t whole_to;
    };
    static constexpr std::array<Kind, 19> kinds{{{"RMC", &Bridge::rmc, 8},
                                                 {"GGA", &Bridge::gga, 5},
                                                 {"GLL", &Bridge::gll, 3},
                                                 {"GNS", &Bridge::gns, 5},
                                                 {"ZDA", &Bridge::zda, 4},
                                                 {"VTG", &Bridge::vtg, 5},
                                                 {"HDT", &Bridge::hdt, 1},
                                                 {"THS", &Bridge::hdt, 1},
                                                 {"VHW", &Bridge::vhw, 1},
                                                 {"HDG", &Bridge::hdg, 4},
                                                 {"HDM", &Bridge::hdg, 1},
                                                 {"MWD", &Bridge::mwd, 5},
                                                 {"MWV", &Bridge::mwv, 3},
                                                 {"RSA", &Bridge::rsa, 1},
                                                 {"RPM", &Bridge::rpm, 3},
                                                 {"TTM", &Bridge::ttm, 9},
                                                 {"TLL", &Bridge::tll, 4},
                                                 {"VDM", &Bridge::ais, 5},
                                                 {"VDO", &Bridge::ais, 5}}};
    const auto* kind = std::ranges::find(kinds, s.type(), &Kind::type);
    if (kind == kinds.end()) return;
    if (s.checksum() == Sentence::Checksum::wrong)
      return output_.pass_over("a sentence with a wrong checksum");
    if (!s.reaches(kind->whole_to)) return output_.pass_over("a sentence that was cut off");
    (this->*kind->read)(s);
  }

  void position(const Sentence& s, bool is_void, std::size_t place_field, std::size_t time_field,
                Number day = {}, std::optional<Point> velocity = {}) {
    const std::optional<Place> place = s.place(place_field);
    const Number time = s.time_of_day(time_field);
    // Bridge Command 5.10.1 writes ".00" for a time that it lacks.
    const bool has_bad_time =
        !time && !s.text(time_field).empty() && !s.text(time_field).starts_with('.');
    if (is_void) return output_.pass_over("a fix that is marked void");
    if (!place || has_bad_time)
      return output_.pass_over("a fix whose position or time cannot be read");
    fixes.add_position(s.type(), *place, time, day, velocity);
  }

  void rmc(const Sentence& s) {
    const bool is_void = s.text(2) != "A" || s.text(12) == "N";
    if (!is_void && angle(s.easterly(10)) && !s.text(11).empty()) variation_deg_ = s.easterly(10);
    position(s, is_void, 3, 1, day_in(s.text(9)), velocity_of(s.number(7), knot_mps, s.number(8)));
  }
  void gga(const Sentence& s) { position(s, s.number(6).value_or(0) == 0, 2, 1); }
  void gll(const Sentence& s) { position(s, s.text(6) == "V" || s.text(7) == "N", 1, 5); }
  void gns(const Sentence& s) {
    position(s, s.text(6).find_first_not_of('N') == std::string_view::npos, 2, 1);
  }

  void zda(const Sentence& s) {
    const Number day = day_of(s.number(4), s.number(3), s.number(2));
    if (day && s.time_of_day(1)) fixes.add_date(*day, *s.time_of_day(1));
  }

  void vtg(const Sentence& s) {
    const auto velocity = s.number(5) ? velocity_of(s.number(5), knot_mps, s.number(1))
                                      : velocity_of(s.number(7), 1 / 3.6, s.number(1));
    if (velocity && s.text(9) != "N") fixes.add_velocity(*velocity);
  }

  void heading(int rank, Number degrees) {
    if (angle(degrees) && heading_source_.allows(rank, fixes.now_s()))
      fixes.add_heading(bearing(*degrees));
  }
  void hdt(const Sentence& s) {
    if (s.text(2) != "V") heading(0, s.number(1));
  }
  void vhw(const Sentence& s) { heading(2, s.number(1)); }
  void hdg(const Sentence& s) {
    if (angle(s.easterly(4))) variation_deg_ = s.easterly(4);
    if (!s.number(1)) return;
    if (!variation_deg_)
      return output_.pass_over("a magnetic heading, with no variation to correct it");
    // To the thousandth, so that 181.7 and 0.6 make 182.3.
    heading(1,
            std::round((*s.number(1) + s.easterly(2).value_or(0) + *variation_deg_) * 1000) / 1000);
  }

  void wind(int rank, Number from_deg, Number mps) {
    const double t = fixes.now_s();
    if (t < 0 || !within(mps, 0, 200) || !wind_source_.allows(rank, t)) return;
    out_.add(fb::CreateEnvironment(
        out_.builder(), t, angle(from_deg) ? Number(bearing(*from_deg)) : std::nullopt, mps));
  }
  void mwd(const Sentence& s) {
    const Number from_deg = s.number(1)                     ? s.number(1)
                            : s.number(3) && variation_deg_ ? Number(*s.number(3) + *variation_deg_)
                                                            : std::nullopt;
    if (from_deg) wind(0, from_deg, s.number(5) ? *s.number(5) * knot_mps : s.number(7));
  }
  /// Its angle is from the bow. T has the ship's own motion taken out, and R has not.
  void mwv(const Sentence& s) {
    const Number unit = unit_mps(s.text(4));
    if (s.text(5) == "V" || !unit || !angle(s.number(1)) || !within(s.number(3), 0, 900)) return;
    const Number heading_deg = fixes.heading_deg();
    const std::optional<Point> velocity = s.text(2) == "T" ? Point() : fixes.velocity();
    if (!heading_deg || !velocity)
      return output_.pass_over("a wind off the bow, with no heading or speed to make it true");
    const double from_deg = *heading_deg + *s.number(1);
    if (s.text(2) == "T") return wind(1, bearing(from_deg), *s.number(3) * *unit);
    const Point from = *s.number(3) * *unit * along(from_deg) - *velocity;
    wind(2, std::arg(from) / degree, telemetry::length(from));
  }

  void controls(Number rudder_deg, Number shaft_rpm) {
    if (const double t = fixes.now_s(); t >= 0)
      out_.add(fb::CreateControls(out_.builder(), t, {}, rudder_deg, {}, {}, shaft_rpm));
  }
  void rsa(const Sentence& s) {
    const Number starboard = s.text(2) != "V" ? angle(s.number(1)) : std::nullopt;
    const Number port = s.text(4) != "V" ? angle(s.number(3)) : std::nullopt;
    if (starboard || port)
      controls(starboard && port ? (*starboard + *port) / 2 : starboard ? starboard : port, {});
  }
  void rpm(const Sentence& s) {
    if (s.text(5) == "V" || !s.number(3) ||
        !shaft_source_.allows(s.text(1) == "S" ? 0 : 1, fixes.now_s()))
      return;
    auto& shafts = shafts_rpm_[s.text(1) == "S" ? 0 : 1];
    shafts[static_cast<int>(within(s.number(2), 0, 9).value_or(0))] = *s.number(3);
    const double sum =
        std::accumulate(shafts.begin(), shafts.end(), 0.0,
                        [](double so_far, const auto& shaft) { return so_far + shaft.second; });
    controls({}, sum / static_cast<double>(shafts.size()));
  }

  void other_ship(const std::string& id, const Place& place, Number heading_deg,
                  std::optional<Point> velocity) {
    const double t = fixes.now_s();
    if (t < 0 && !is_whole_log) return output_.pass_over("a report from before the first");
    if (!declared_.contains(id)) {
      if (declared_.size() + 1 >= telemetry::max_entities)
        return output_.pass_over("a ship beyond the limit on entities");
      out_.add(fb::CreateEntityDirect(out_.builder(), declared_.insert(id).first->c_str(),
                                      fb::Role::vessel));
    }
    add_state(out_, t, id, place, heading_deg, velocity);
  }

  /// Nothing for a relative one, if own ship's heading is not known.
  Number true_bearing(const Sentence& s, std::size_t field) const {
    const Number from = s.text(field + 1) == "R" ? fixes.heading_deg() : 0;
    return angle(s.number(field)) && from ? Number(*s.number(field) + *from) : std::nullopt;
  }

  void ttm(const Sentence& s) {
    const Number unit = unit_mps(s.text(10));
    if (s.text(12) == "L" || !unit || !within(s.number(1), 0, 9999) || !within(s.number(2), 0, 200))
      return;
    const std::optional<Place> own = fixes.place();
    const Number bearing_deg = true_bearing(s, 3);
    if (!own || !bearing_deg)
      return output_.pass_over("a radar target, with no fix or heading to place it from");
    const double range_m = *s.number(2) * *unit * 3600;
    const Point offset = range_m * along(*bearing_deg);
    const Point metres_per_degree =
        telemetry::LocalFrame(own->lat_deg, own->lon_deg)(own->lat_deg + 1, own->lon_deg + 1);
    const Place place{own->lat_deg + offset.real() / metres_per_degree.real(),
                      std::remainder(own->lon_deg + offset.imag() / metres_per_degree.imag(), 360),
                      std::max({own->resolution_m, last_digit(s.text(2)) * *unit * 3600,
                                last_digit(s.text(3)) * degree * range_m})};
    if (!within(place.lat_deg, -90, 90) || !std::isfinite(place.lon_deg)) return;
    // A relative course is the target's motion as own ship sees it.
    std::optional<Point> velocity =
        s.text(12) != "Q" ? velocity_of(s.number(5), *unit, s.number(6)) : std::nullopt;
    if (velocity && s.text(7) == "R")
      velocity = fixes.velocity() ? std::optional(*velocity + *fixes.velocity()) : std::nullopt;
    other_ship(telemetry::radar_id(std::lround(*s.number(1))), place, {}, velocity);
  }

  void tll(const Sentence& s) {
    if (s.text(8) == "L" || !within(s.number(1), 0, 9999) || !s.place(2)) return;
    other_ship(telemetry::radar_id(std::lround(*s.number(1))), *s.place(2), {}, {});
  }

  void ais(const Sentence& s) {
    const std::optional<std::string> payload = assembler_.add(s);
    if (!payload) return;
    ++ais_messages;
    const std::optional<AisReport> report = position_report(*payload);
    if (!report) return;
    if (s.type() == "VDO") own_mmsi_ = report->mmsi;
    if (report->mmsi == own_mmsi_) return;
    other_ship(telemetry::ais_id(report->mmsi), report->place, report->heading_deg,
               velocity_of(report->speed_kn, knot_mps, report->course_deg));
  }

  Output& output_;
  wire::Transcript& out_;
  Number variation_deg_;
  Preference heading_source_;
  Preference wind_source_;
  Preference shaft_source_;
  /// Shafts, and engines, by number.
  std::array<std::map<int, double>, 2> shafts_rpm_;
  AisAssembler assembler_;
  std::optional<long> own_mmsi_;
  std::set<std::string> declared_;
};

NmeaDecoder::NmeaDecoder() : bridge_(std::make_unique<Bridge>(output)) {}
NmeaDecoder::~NmeaDecoder() = default;

void NmeaDecoder::take(std::string_view text, double arrived_s) { bridge_->take(text, arrived_s); }

void NmeaDecoder::flush() { bridge_->fixes.flush(); }
std::size_t NmeaDecoder::ais_messages() const { return bridge_->ais_messages; }

void NmeaDecoder::take_file(const std::filesystem::path& path) {
  constexpr std::size_t limit_mib = 1024;
  bridge_->is_whole_log = true;
  bridge_->take(system::read_file(path, limit_mib), std::nullopt);
  flush();

  // Reports that came by satellite are out of order, so the first need not be the earliest.
  wire::Records messages = output.messages.take();
  double earliest_s = 0;
  for (const wire::Record record : wire::Each{messages})
    earliest_s = std::min(earliest_s, wire::time_of(record.message()).value_or(0));
  for (const wire::Record record : wire::Each{messages}) {
    if (const auto t = wire::time_of(record.message()))
      wire::set_time(wire::edit(messages, record), *t - earliest_s);
    output.messages.add(record);
  }
  if (output.started) *output.started += std::chrono::milliseconds(std::llround(earliest_s * 1000));
}

}  // namespace davit::feeds
