#include <sstream>

#include "counting.hpp"
#include "davit/store/sources.hpp"
#include "disk.hpp"
#include "programs.hpp"

namespace davit::test {
namespace {

using namespace std::chrono_literals;

class Outage : public testing::Test {
 protected:
  Disk disk;
  Centre centre;
  RunningHub hub{centre.data};
  Capture capture{"bridge", hub.endpoint(), patient};
};

TEST_F(Outage, APowerCutAtAnyMomentKeepsAllThatWasAcknowledged) {
  begin(capture, "run");
  ASSERT_EQ(capture.flush(ample), DAVIT_OK);
  std::atomic<int> acknowledged = 0;
  std::jthread simulator([&](const std::stop_token& stop) {
    // Small batches are stored raw and large ones compressed.
    for (int sent = 0, round = 0; !stop.stop_requested() && sent < 60'000; ++round) {
      const int size = round % 16 == 15 ? 2000 : 50;
      send_states(capture, sent, sent + size);
      sent += size;
      if (capture.flush(ample) == DAVIT_OK) acknowledged = sent;
    }
  });

  std::mt19937 random(1);
  const system::ScratchFolder copies;
  std::vector<int> promised;
  for (int cut = 0; cut < 40; ++cut) {
    ASSERT_TRUE(eventually([&] { return acknowledged >= 1000 * cut; }));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
    promised.push_back(acknowledged);
    Disk::cut_power(centre.data, copies.path() / std::to_string(cut), cut % 2 == 0 ? 0 : 0.7,
                    random);
  }
  simulator = {};
  for (std::size_t cut = 0; cut < promised.size(); ++cut) {
    store::Store after(copies.path() / std::to_string(cut));
    std::ostringstream lines;
    records::export_telemetry(after, "run", lines);
    const int stored = states_in_order(lines.str());
    EXPECT_GE(stored, promised[cut]) << "cut " << cut;
    // The hub will ask for exactly what it lacks.
    EXPECT_EQ(store::recording_source(after, "bridge").value().next_seq, 2 + stored)
        << "cut " << cut;
  }
}

TEST_F(Outage, AFullOrFailingDiskStopsAcknowledgementsSaysSoAndRecovers) {
  const auto trouble = [&] { return debrief::status_view(centre.store)["hub_trouble"]; };
  begin(capture, "run");
  int sent = 0;
  for (const auto& [fault, words] : {std::pair{Disk::Fault::full, "disk is full"},
                                     {Disk::Fault::write_error, "I/O error"},
                                     {Disk::Fault::sync_error, "I/O error"}}) {
    ASSERT_EQ(capture.flush(ample), DAVIT_OK);
    ASSERT_TRUE(eventually([&] { return trouble().is_null(); }));
    Disk::fail(fault);
    send_states(capture, sent, sent + 5000);
    sent += 5000;
    ASSERT_TRUE(eventually([&] { return !trouble().is_null(); }));
    EXPECT_EQ(capture.flush(300ms), DAVIT_TIMEOUT);
    EXPECT_THAT(davit(centre.data, {"status"}).out,
                AllOf(HasSubstr("CANNOT RECORD"), HasSubstr(words)));
    Disk::fail(Disk::Fault::none);
  }
  capture.end(150);
  ASSERT_EQ(capture.close(ample), DAVIT_OK);
  EXPECT_EQ(states_in_order(centre.exported("run")), sent);
  EXPECT_EQ(centre.debrief("run")["lost"], 0);
}

}  // namespace
}  // namespace davit::test
