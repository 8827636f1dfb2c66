#pragma once

#include "call.hpp"

namespace davit::debrief {

struct Route {
  std::string_view method;
  std::string_view path;
  Rank needs;
  std::function<http::Response(const Call&)> answer;
};

/// Throws a refusal if there is none.
const Route& find_route(const http::Request& request);

}  // namespace davit::debrief
