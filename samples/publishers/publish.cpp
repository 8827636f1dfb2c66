#include <cstdio>
#include <davit/capture.hpp>

int main(int argc, char** argv) {
  davit::Capture c("bridge-1", argc > 1 ? argv[1] : nullptr);
  c.begin("first-run", "T-001", "harbour", "lifeboat");
  c.entity("boat", DAVIT_OWN_SHIP, 9, 3);
  c.entity("raft", DAVIT_LIFE_RAFT, 4, 4);
  c.environment(0, 0, 8);
  c.task(0, "LR", "raft");
  for (int t = 0; t <= 40; ++t) {
    c.state(t, "boat", 0, 0, 5, 0, 0);
    c.state(t, "raft", 0, 15, 0, 0, 0);
  }
  c.end(40);
  if (c.close(std::chrono::seconds(5)) == DAVIT_OK) return 0;
  std::puts(davit::Capture::last_error());
  return 1;
}
