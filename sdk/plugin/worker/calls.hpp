#pragma once

#include "davit/schemas/worker_generated.h"
#include "davit/wire/records.hpp"

namespace davit::worker {

/// Loads the plugin that a request names, makes the call, and gathers what it puts out. Any
/// failure is in the response's `error`.
fb::worker::ResponseT answer(const fb::worker::Request& request, wire::Words messages);

}  // namespace davit::worker
