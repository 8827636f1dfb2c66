#include <csignal>
#include <random>

#include "counting.hpp"
#include "programs.hpp"

namespace davit::test {
namespace {

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : otherwise;
}

/// DAVIT_KILLS and DAVIT_SEED make it longer, or other.
TEST(Faults, KillingHubsAndSimulatorsAtRandomKeepsEachAcknowledgedMessageOnce) {
  Centre centre;
  const std::string endpoint = socket_in(centre);
  std::optional<Server> hub(std::in_place, centre.data, Strings(), endpoint);
  std::array<std::optional<Program>, 3> simulators;
  std::array<std::string, 3> exercises;
  std::map<std::string, int> acknowledged;
  const auto kill = [&](std::size_t i) {
    simulators[i]->signal(SIGKILL);
    const Outcome outcome = simulators[i]->wait();
    EXPECT_EQ(outcome.status, 128 + SIGKILL);
    acknowledged[exercises[i]] = outcome.out.empty() ? 0 : std::stoi(lines_of(outcome.out).back());
  };
  int started = 0;
  const auto start = [&](std::size_t i) {
    exercises[i] = "run-" + std::to_string(++started);
    simulators[i].emplace(Strings{"davit-counter", endpoint, exercises[i], "acknowledged"});
  };
  for (std::size_t i = 0; i < simulators.size(); ++i) start(i);
  ASSERT_TRUE(eventually([&] { return !simulators[0]->out().empty(); }));

  std::mt19937 random(setting("DAVIT_SEED", 1));
  for (int kills = setting("DAVIT_KILLS", 20); kills > 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 300));
    const std::size_t victim = random() % 6;
    if (!hub && victim >= 2) {
      hub.emplace(centre.data, Strings(), endpoint);
      continue;
    }
    --kills;
    if (victim < simulators.size()) {
      kill(victim);
      start(victim);
    } else {
      hub->signal(SIGKILL);
      hub.reset();
    }
  }
  for (std::size_t i = 0; i < simulators.size(); ++i) kill(i);
  if (!hub) hub.emplace(centre.data, Strings(), endpoint);
  ASSERT_TRUE(eventually([&] {
    return davit_deliver(endpoint.c_str(), nullptr, 1000) == DAVIT_OK &&
           centre.sql("SELECT 1 FROM exercise_status WHERE state != 'scored'").empty();
  }));

  std::map<std::string, int> stored;
  for (const Json& exercise : centre.exercises()) {
    const std::string id = exercise["exercise"];
    stored[id] = states_in_order(centre.exported(id));
    EXPECT_EQ(exercise["lost"], 0) << id;
  }
  int total = 0;
  for (const auto& [id, count] : acknowledged) {
    EXPECT_GE(stored[id], count) << id;
    total += count;
  }
  EXPECT_THAT(centre.sql("SELECT * FROM recording WHERE begin_json ISNULL OR repeats NOTNULL"),
              IsEmpty());
  EXPECT_THAT(centre.sql("PRAGMA integrity_check"), ElementsAre("ok"));
  std::printf("%d acknowledged states of %d simulators\n", total, started);
}

}  // namespace
}  // namespace davit::test
