/* The least that gets a verdict: a boat lying head to wind beside a life raft for 40 seconds. */
#include <davit/capture.h>
#include <stdio.h>

int main(int argc, char** argv) {
  davit_capture* c = NULL;
  if (davit_open(argc > 1 ? argv[1] : NULL, "bridge-1", NULL, &c) == DAVIT_OK) {
    davit_begin(c, "first-run", "T-001", "harbour", "lifeboat", NULL, DAVIT_NONE);
    davit_entity(c, "boat", DAVIT_OWN_SHIP, 9, 3, NULL, 0);
    davit_entity(c, "raft", DAVIT_LIFE_RAFT, 4, 4, NULL, 0);
    davit_environment(c, 0, 0, 8, DAVIT_NONE);
    davit_task(c, 0, "LR", "raft");
    for (int t = 0; t <= 40; ++t) {
      davit_state(c, t, "boat", 0, 0, 5, 0, 0);
      davit_state(c, t, "raft", 0, 15, 0, 0, 0);
    }
    davit_end(c, 40, 0);
    if (davit_close(c, 5000) == DAVIT_OK) return 0;
  }
  puts(davit_last_error());
  return 1;
}
