#include "courier.hpp"

#include "link.hpp"

namespace davit::capture {

int deliver_spools(const Destination& destination, const std::function<bool()>& goes_on) {
  using namespace std::chrono_literals;
  int left = 0;
  for (const std::uint64_t run : Spool::runs_in(destination.spool_folder)) {
    Backlog backlog(destination, run, "");
    if (!backlog.inherit() || backlog.batches().empty()) continue;
    Link link(destination, backlog);
    link.finish();
    while (!link.closed() && !link.turned_away() && goes_on()) link.exchange(10ms);
    left += backlog.batches().empty() ? 0 : 1;
  }
  return left;
}

}  // namespace davit::capture
