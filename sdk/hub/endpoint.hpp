#pragma once

#include <string>

namespace davit::hub {

/// The endpoint in the form that ZeroMQ binds. Throws unless only this machine can reach it.
std::string local_endpoint(const std::string& endpoint);

}  // namespace davit::hub
