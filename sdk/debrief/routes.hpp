#pragma once

#include "call.hpp"

namespace davit::debrief {

struct Route {
  std::string_view method;
  std::string_view path;
  Rank needs;
  std::function<http::Response(const Call&)> answer;
};

using Routes = std::vector<Route>;

/// Routes that answer with JSON.
Route get(std::string_view path, Rank needs, Json (*view)(const Call&));
Route post(std::string_view path, Rank needs, Json (*change)(const Call&));
Route decision(std::string_view path, Rank needs, pipeline::Decisions (*decide)(const Call&));

Routes cohort_routes();
Routes engagement_routes();

/// Throws a refusal if there is none.
const Route& find_route(const http::Request& request);

}  // namespace davit::debrief
