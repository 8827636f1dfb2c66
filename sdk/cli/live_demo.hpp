#pragma once

#include "davit/debrief/server.hpp"
#include "davit/pipeline/pipeline.hpp"

namespace davit::cli {

/// Serves the demo's folder until Ctrl-C, with two simulators running in real time: one that marks
/// its own exercises, and one that sends only motion and leaves the rest to the operator. With
/// `json`, standard output is left alone.
void serve_live_demo(pipeline::Pipeline& pipeline, debrief::ServerOptions web, bool json);

}  // namespace davit::cli
