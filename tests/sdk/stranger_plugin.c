/* Adapts the kind "stranger" and scores its trainees. It misbehaves on request: the number of
 * custom messages in an exercise chooses how. */
#include <davit/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void adapt(const davit_input* in, const davit_output* out) {
  const size_t customs = in->message_count - 2;
  if (customs == 1) abort();
  if (customs == 2) pause();
  if (customs == 3) out->fail(out->host, "three is unlucky");
  if (customs == 9) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    abort(); /* A sanitizer needs more addresses than the cap allows, so there is none. */
#endif
    /* Never touched, so the machine lends only addresses. */
    static void* volatile hoard;
    for (int gib = 0; gib < 64; ++gib) {
      hoard = malloc((size_t)1 << 30);
      if (hoard == NULL) abort();
    }
  }
  if (customs == 4) out->metric(out->host, "customs", 0);
  puts("chatter");
  (void)fflush(stdout);
  out->metric(out->host, "customs", (double)customs);
  const uint8_t summary = (uint8_t)customs;
  out->summary(out->host, "tally", (davit_bytes){&summary, 1});
}

static void score(const davit_input* in, const davit_output* out) {
  double total = 0;
  for (size_t i = 0; i < in->run_count; ++i) {
    if (in->runs[i]->summary.size == 0) continue;
    total += in->runs[i]->summary.data[0];
    out->score(out->host, i, "total", total, NULL);
  }
}

const davit_plugin* davit_plugin_entry(void) {
  static const char* const topics[] = {"custom", NULL};
  static const davit_plugin table = {.size = sizeof table,
                                     .abi = DAVIT_PLUGIN_ABI,
                                     .name = "stranger",
                                     .kind = "stranger",
                                     .topics = topics,
                                     .adapt = adapt,
                                     .scope = DAVIT_TRAINEE_SCOPE,
                                     .summary = "tally",
                                     .score = score};
  return &table;
}
