// From each frame's state to stretches of time.

#include <algorithm>

#include "davit/engagement/model.hpp"
#include "davit/error.hpp"
#include "video_time.hpp"

namespace davit::engagement {

double Timeline::unfamiliar_share() const {
  return seen > 0 ? static_cast<double>(unfamiliar) / static_cast<double>(seen) : 0;
}

std::string Timeline::warning() const {
  constexpr double max_share = 0.2;
  if (unfamiliar_share() <= max_share) return {};
  return fmt::format(
      "{:.0f}% of the postures lie far from those that the model was trained on. Has the camera "
      "been moved, or is this someone else? If so, train a new model",
      100 * unfamiliar_share());
}

Timeline timeline_of(const Keypoints& keypoints, const Predictions& predictions, double end_s) {
  constexpr double overdue_steps = 2.5;
  const double step_s = usual_step_s(keypoints);
  Timeline timeline{.frames = keypoints.size()};
  std::vector<Segment>& segments = timeline.segments;
  for (std::size_t i = 0; i < keypoints.size(); ++i) {
    if (!predictions[i]) continue;
    ++timeline.seen;
    timeline.unfamiliar += predictions[i]->is_unfamiliar ? 1 : 0;
    const double t = keypoints[i].t;
    const bool goes_on =
        i + 1 < keypoints.size() && keypoints[i + 1].t - t < overdue_steps * step_s;
    const Segment next{t, std::min(end_s, goes_on ? keypoints[i + 1].t : t + step_s),
                       predictions[i]->state};
    if (!segments.empty() && segments.back().end_s == t && segments.back().state == next.state) {
      segments.back().end_s = next.end_s;
    } else if (next.end_s > t) {
      segments.push_back(next);
    }
  }
  return timeline;
}

nlohmann::json segments_json(const std::vector<Segment>& segments) {
  nlohmann::json list = nlohmann::json::array();
  std::array<double, state_count> time_s{};
  for (const auto& [start_s, end_s, state] : segments) {
    list.push_back({{"start_s", start_s}, {"end_s", end_s}, {"state", state}});
    time_s[state] += end_s - start_s;
  }
  return {{"segments", list}, {"time_s", time_s}};
}

nlohmann::json timeline_json(const Timeline& timeline) {
  nlohmann::json view = segments_json(timeline.segments);
  view.update(
      {{"frames", timeline.frames}, {"seen", timeline.seen}, {"unfamiliar", timeline.unfamiliar}});
  return view;
}

}  // namespace davit::engagement
