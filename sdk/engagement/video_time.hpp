#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "davit/engagement/labels.hpp"

/// Times in a video, as keypoints, labels and timelines all have them.
namespace davit::engagement {

/// The latest that a table may give.
constexpr double max_video_s = 1e7;

/// {segments: [{start_s, end_s, state}], time_s}, with the seconds in each state.
nlohmann::json segments_json(const std::vector<Segment>& segments);

}  // namespace davit::engagement
