#include "davit/engagement/labels.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "davit/error.hpp"
#include "video_time.hpp"

namespace davit::engagement {
namespace {

constexpr std::size_t max_raters = 50;

struct Marked {
  Segment segment;
  /// The file and the line.
  std::string origin;
};

State state_in(const table::Table& table, const table::Row& row, table::Column column) {
  // A rater may write "State 3", and a spreadsheet 3.0 or 3,0.
  std::string cell = row.cells[column];
  if (constexpr std::string_view word = "state";
      table::simplified(cell.substr(0, word.size())) == word)
    cell.erase(0, cell.find_first_not_of(" _:", word.size()));
  std::ranges::replace(cell, ',', '.');
  char* end = nullptr;
  const double number = std::strtod(cell.c_str(), &end);
  if (!cell.empty() && *end == '\0' && number >= 0 && number < state_count &&
      number == std::floor(number))
    return static_cast<State>(number);
  table.refuse(row, column, "must be 0, 1, 2, 3 or 4");
}

/// "Anna" and "anna." are one rater.
std::string spelling_of(const std::string& rater,
                        const std::map<std::string, std::vector<Marked>>& known) {
  for (const auto& [name, marks] : known) {
    if (table::simplified(name) == table::simplified(rater)) return name;
  }
  return rater;
}

void read_file(system::File file, const table::Options& options,
               std::map<std::string, std::vector<Marked>>& by_rater) {
  const table::Names start{"start", "start_s", "start_time", "from"};
  const table::Names end{"end", "end_s", "end_time", "to"};
  const table::Names state{"state", "engagement", "engagement_state", "label"};
  const table::Table table(std::move(file), {start, end, state}, options);
  if (table.rows().empty()) throw Error("{}: has headings but no segments", table.name());
  const auto starts = table.numbers(table.column(start));
  const auto ends = table.numbers(table.column(end));
  const auto rater = table.find({"rater"});
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const table::Row& row = table.rows()[i];
    for (const auto& [t, names] : {std::pair(starts[i], &start), {ends[i], &end}}) {
      if (!(t >= 0 && t <= max_video_s))
        table.refuse(row, table.column(*names),
                     "must be seconds or h:mm:ss from the video's start");
    }
    if (!(ends[i] > starts[i])) table.refuse(row, table.column(end), "must be after the start");
    by_rater[rater ? spelling_of(table.id(row, *rater), by_rater) : table.name()].push_back(
        {{*starts[i], *ends[i], state_in(table, row, table.column(state))},
         fmt::format("{}:{}", table.name(), row.line)});
    if (by_rater.size() > max_raters)
      throw Error("{}: has more than the limit of {} raters", table.name(), max_raters);
  }
}

std::vector<Segment> joined(const std::vector<Segment>& segments) {
  std::vector<Segment> whole;
  for (const Segment& next : segments) {
    if (!whole.empty() && whole.back().state == next.state && whole.back().end_s == next.start_s) {
      whole.back().end_s = next.end_s;
    } else {
      whole.push_back(next);
    }
  }
  return whole;
}

Rating rating_of(const std::string& rater, std::vector<Marked> marks) {
  // The paper's Appendix B.
  constexpr double least_avoidance_s = 180;
  constexpr double rounding_s = 1e-6;
  std::ranges::stable_sort(marks, {}, [](const Marked& mark) { return mark.segment.start_s; });
  std::vector<Segment> segments;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const Segment& segment = marks[i].segment;
    if (i > 0 && segment == marks[i - 1].segment) continue;
    if (i > 0 && segment.start_s < marks[i - 1].segment.end_s) {
      throw Error(
          "{}: the segment from {:g} s overlaps the one at {}, which ends at {:g} s. Mend one; or, "
          "if they are two raters', add a rater column",
          marks[i].origin, segment.start_s, marks[i - 1].origin, marks[i - 1].segment.end_s);
    }
    segments.push_back(segment);
  }
  Rating rating{rater, joined(segments)};
  for (Segment& segment : rating.segments) {
    if (segment.state != 0 || segment.end_s - segment.start_s >= least_avoidance_s - rounding_s)
      continue;
    segment.state = 1;
    ++rating.promoted;
  }
  rating.segments = joined(rating.segments);
  return rating;
}

}  // namespace

std::optional<State> Rating::state_at(double t) const {
  const auto found = std::ranges::upper_bound(segments, t, {}, &Segment::end_s);
  return found != segments.end() && found->start_s <= t ? std::optional(found->state)
                                                        : std::nullopt;
}

std::vector<Rating> read_ratings(std::vector<system::File> files, const table::Options& options) {
  std::map<std::string, std::vector<Marked>> by_rater;
  for (system::File& file : files) read_file(std::move(file), options, by_rater);
  std::vector<Rating> ratings;
  ratings.reserve(by_rater.size());
  for (auto& [rater, marks] : by_rater) ratings.push_back(rating_of(rater, std::move(marks)));
  return ratings;
}

std::optional<State> agreed_state(const std::vector<Rating>& ratings, double t) {
  std::optional<State> agreed;
  for (const Rating& rating : ratings) {
    const std::optional<State> state = rating.state_at(t);
    if (state && agreed && state != agreed) return std::nullopt;
    if (state) agreed = state;
  }
  return agreed;
}

Agreement agreement(const Rating& one, const Rating& other) {
  std::array<double, state_count> by_one{};
  std::array<double, state_count> by_other{};
  Agreement found;
  double same_s = 0;
  auto a = one.segments.begin();
  auto b = other.segments.begin();
  for (; a != one.segments.end() && b != other.segments.end(); ++(a->end_s < b->end_s ? a : b)) {
    const double shared_s =
        std::max(0.0, std::min(a->end_s, b->end_s) - std::max(a->start_s, b->start_s));
    by_one[a->state] += shared_s;
    by_other[b->state] += shared_s;
    found.overlap_s += shared_s;
    if (a->state == b->state) same_s += shared_s;
  }
  if (found.overlap_s == 0) return found;
  found.observed = same_s / found.overlap_s;
  const double chance = std::inner_product(by_one.begin(), by_one.end(), by_other.begin(), 0.0) /
                        (found.overlap_s * found.overlap_s);
  if (chance < 1) found.kappa = (found.observed - chance) / (1 - chance);
  return found;
}

nlohmann::json ratings_json(const std::vector<Rating>& ratings) {
  using Json = nlohmann::json;
  Json view{{"raters", Json::array()}, {"agreement", Json::array()}};
  for (auto one = ratings.begin(); one != ratings.end(); ++one) {
    view["raters"]
        .emplace_back(segments_json(one->segments))
        .update({{"rater", one->rater}, {"promoted", one->promoted}});
    for (auto other = one + 1; other != ratings.end(); ++other) {
      const auto [overlap_s, observed, kappa] = agreement(*one, *other);
      if (overlap_s == 0) continue;
      view["agreement"].push_back({{"raters", Json::array({one->rater, other->rater})},
                                   {"overlap_s", overlap_s},
                                   {"observed", observed},
                                   {"kappa", kappa ? Json(*kappa) : Json()}});
    }
  }
  return view;
}

}  // namespace davit::engagement
