// davit-worker: runs plugins for the pipeline, so that their faults stay out of the hub. It is
// given a socket as descriptor 3, and serves until that closes.

#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>

#include "calls.hpp"
#include "davit/system/channel.hpp"
#include "davit/system/process.hpp"

namespace {

void confine() {
  // Ctrl-C reaches the whole process group, and must not look like a plugin's crash.
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_IGN);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  constexpr rlim_t memory_cap = rlim_t{8} << 30;
  const rlimit memory{memory_cap, memory_cap};
  ::setrlimit(RLIMIT_AS, &memory);
#endif
}

}  // namespace

int main() try {
  using namespace davit;
  confine();
  system::keep_freed_memory();
  system::Channel channel{system::Descriptor(3)};
  flatbuffers::FlatBufferBuilder builder;
  while (const auto request = channel.receive()) {
    const auto messages = channel.receive();
    if (!messages) break;
    const fb::worker::ResponseT response =
        worker::answer(*flatbuffers::GetRoot<fb::worker::Request>(request->data()), *messages);
    builder.Clear();
    builder.Finish(fb::worker::Response::Pack(builder, &response));
    if (!channel.send({builder.GetBufferPointer(), builder.GetSize()})) break;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "davit-worker: %s\n", error.what());
  return 1;
}
