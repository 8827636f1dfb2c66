// A simulator to be killed. It numbers its states, and prints how many it has published or, with
// "acknowledged", how many the hub has said are on disk.

#include <cstdio>
#include <thread>

#include "davit/capture.hpp"

int main(int count, char** words) {
  using namespace std::chrono_literals;
  if (count != 4) return 2;
  const bool counts_acknowledged = words[3] == std::string_view("acknowledged");
  davit::Capture capture(words[2], words[1]);
  capture.begin(words[2], words[2], "drill", "lifeboat");
  capture.entity("boat", DAVIT_OWN_SHIP, 9, 3);
  for (int sent = 0;;) {
    for (const int last = sent + 10; sent < last; ++sent) {
      if (capture.state(sent / 1000.0, "boat", sent, 0) != DAVIT_OK) return 1;
    }
    if (!counts_acknowledged || (sent % 200 == 0 && capture.flush(20ms) == DAVIT_OK)) {
      std::printf("%d\n", sent);
      std::fflush(stdout);
    }
    std::this_thread::sleep_for(1ms);
  }
}
