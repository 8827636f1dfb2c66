// Live feeds, on sockets and a terminal of the test's own.

#include <arpa/inet.h>
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "davit/capture.hpp"
#include "nmea.hpp"
#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

/// Bound to a free port on a loopback address.
struct Socket {
  explicit Socket(int type, const char* host = "127.0.0.1")
      : descriptor(::socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    ::inet_pton(AF_INET, host, &address.sin_addr);
    socklen_t size = sizeof address;
    EXPECT_EQ(::bind(descriptor.number(), reinterpret_cast<sockaddr*>(&address), size), 0);
    ::getsockname(descriptor.number(), reinterpret_cast<sockaddr*>(&address), &size);
  }

  void send(int port, const std::string& datagram) const {
    const sockaddr_in to{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    ::sendto(descriptor.number(), datagram.data(), datagram.size(), 0,
             reinterpret_cast<const sockaddr*>(&to), sizeof to);
  }

  system::Descriptor descriptor;
  sockaddr_in address{AF_INET, 0, {}, {}};
};

void put(const system::Descriptor& to, const std::string& text) {
  ASSERT_EQ(::write(to.number(), text.data(), text.size()), std::ssize(text));
}

/// One second as Bridge Command gives it. The boat lies still, with a raft 18.5 m to the east.
std::string second(int number) {
  const std::string time = fmt::format("12{:02}{:02}.00", number / 60, number % 60);
  return nmea("$GPRMC," + time + ",A,5000.000,N,00500.000,W,0.0,0.0,20270104,,,A,S") +
         nmea("$GPGLL,5000.000,N,00500.000,W," + time + ",A,A") + nmea("$HEHDT,5.0,T") +
         nmea("$IIRPM,S,1,40,100,A") +
         nmea("!AIVDM,1,1,,B," + ais_payload(1, 970'123'456, 50, -5 + 0.0155 / 60, 0, 0, 0) + ",0");
}

class Feeds : public testing::Test {
 protected:
  /// Returns the port, if it listens on one.
  int start(Strings words) {
    words.insert(words.begin(), {"davit", "feed"});
    words.insert(words.end(), {"--to", hub.endpoint()});
    feed.emplace(words);
    EXPECT_TRUE(eventually([&] { return feed->err().find("Reading") != std::string::npos; }))
        << feed->err();
    const std::size_t at = feed->err().find("udp://");
    return at == std::string::npos
               ? 0
               : std::stoi(feed->err().substr(feed->err().find(':', at + 6) + 1));
  }
  Outcome stop() {
    feed->signal(SIGINT);
    return feed->wait();
  }
  void await_clock(int seconds) const {
    ASSERT_TRUE(eventually([&] {
      return !centre.sql(fmt::format("SELECT 1 FROM source WHERE clock_s = {}", seconds)).empty();
    }));
  }
  int own_states() {
    return static_cast<int>(
        std::ranges::count_if(lines_of(centre.exported("run")), [](const std::string& line) {
          return line.find("state") != std::string::npos &&
                 line.find("\"own\"") != std::string::npos;
        }));
  }
  void command(const Strings& words) const { ASSERT_EQ(davit(centre.data, words).status, 0); }

  Centre centre;
  RunningHub hub{centre.data};
  std::optional<Program> feed;
};

TEST_F(Feeds, ASimulatorThatSpeaksOnlyNmeaGetsAnHonestDebrief) {
  command({"scenario", "add", source_tree() / "samples/feeds/bridge.toml"});
  const int port = start({"nmea", "--udp", "0", "--station", "bridge"});
  const Socket simulator(SOCK_DGRAM);
  const auto sail = [&](int from_s, int to_s) {
    for (int s = from_s; s <= to_s; ++s) simulator.send(port, second(s));
    await_clock(to_s);
  };
  sail(0, 9);
  command({"station", "start", "bridge", "--trainee", "T-1", "--scenario", "bridge"});
  command({"station", "task", "bridge"});
  sail(10, 50);
  command({"station", "task", "bridge"});
  sail(51, 90);
  command({"station", "stop", "bridge"});
  EXPECT_EQ(stop().status, 0);

  const std::string id = centre.exercises().at(0)["exercise"];
  const Json debrief = centre.debrief(id);
  // Steps of 1.85 m can show the raft's zone of 27 m, but not the rescue craft's of 0.5 m.
  EXPECT_EQ(debrief["tasks"][0]["verdict"], "pass");
  EXPECT_NEAR(debrief["tasks"][0]["measures"][0]["value"], 18.5 - 2 - 1.5, 0.3);
  EXPECT_EQ(debrief["tasks"][3]["verdict"], "not_measurable");
  EXPECT_THAT(debrief["tasks"][3]["reason"].get<std::string>(), HasSubstr("coarse"));
}

TEST_F(Feeds, UdpFromElsewhereNeedsItsSenderNamed) {
  EXPECT_THAT(run({"davit", "feed", "nmea", "--udp", "0.0.0.0:0", "--to", hub.endpoint()}).err,
              HasSubstr("--allow-from"));
  const int port = start({"nmea", "--udp", "0", "--allow-from", "127.0.0.2", "--exercise", "run",
                          "--kind", "lifeboat"});
  Socket(SOCK_DGRAM, "127.0.0.3").send(port, second(0));
  Socket(SOCK_DGRAM, "127.0.0.2").send(port, second(1) + second(2));
  await_clock(1);
  EXPECT_THAT(stop().err, HasSubstr("ignoring 127.0.0.3"));
  EXPECT_EQ(own_states(), 2);
}

TEST_F(Feeds, TcpIsReadAcrossSplitLinesAndABrokenConnection) {
  const Socket server(SOCK_STREAM);
  start({"nmea", "--tcp", fmt::format("127.0.0.1:{}", ntohs(server.address.sin_port)), "--exercise",
         "run", "--kind", "lifeboat"});
  ASSERT_TRUE(eventually([&] { return feed->err().find("still trying") != std::string::npos; }));
  ::listen(server.descriptor.number(), 1);
  for (const int first : {0, 2}) {
    const system::Descriptor link(
        ::accept4(server.descriptor.number(), nullptr, nullptr, SOCK_CLOEXEC));
    put(link, second(first) + second(first + 1).substr(0, 30));
    await_clock(first);
    put(link, second(first + 1).substr(30));
  }
  await_clock(3);
  EXPECT_THAT(stop().err, Not(HasSubstr("Passed over")));
  EXPECT_EQ(own_states(), 4);
}

TEST_F(Feeds, ASerialLineIsRead) {
  const system::Descriptor line(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_EQ(::unlockpt(line.number()), 0);
  start({"nmea", "--serial", ::ptsname(line.number()), "--baud", "38400", "--exercise", "run",
         "--kind", "lifeboat"});
  put(line, second(0) + second(1) + second(2));
  await_clock(2);
  EXPECT_EQ(stop().status, 0);
  EXPECT_EQ(own_states(), 3);
  EXPECT_THAT(warnings(centre.debrief("run")), IsEmpty());
}

TEST_F(Feeds, AnIceSimulatorsOwnJsonIsScoredAndItsRubbishCounted) {
  const int port = start({"json", "--udp", "0", "--map",
                          source_tree() / "samples/feeds/ice-simulator.toml", "--exercise", "run"});
  const Socket simulator(SOCK_DGRAM);
  simulator.send(port, "{\"SimTime\":");
  for (int t = 0; t <= 30; ++t) {
    // Due north at 4 kn. A degree of latitude at 60.5° is 111,421 m.
    simulator.send(
        port,
        fmt::format(
            R"({{"SimTime":{},"Lat":{},"Long":-146.3,"SOG":4,"COG":0,"Heading":0,"Aft":0,"Fore":0,"PortE":40,"StbdE":60,"PortR":0,"StbdR":0,"IceLoad":0}})",
            500 + t, 60.5 + t * 4 * 1852.0 / 3600 / 111'421));
  }
  await_clock(30);
  EXPECT_THAT(stop().err, HasSubstr("Passed over text that is not JSON"));
  const Json metrics = centre.debrief("run")["metrics"];
  EXPECT_EQ(metrics["over_speed_s"], 30);
  EXPECT_TRUE(metrics["lttc_s"].is_null());
  EXPECT_THAT(centre.exported("run"), HasSubstr(R"("throttle":0.5)"));
}

TEST_F(Feeds, AFeedMayAddItsWindToAnotherSendersExercise) {
  const int port = start({"nmea", "--udp", "0", "--station", "bridge", "--join"});
  Capture simulator("bridge", hub.endpoint());
  simulator.begin("run", "T-1", "drill", "lifeboat");
  simulator.bookmark(12, "");
  ASSERT_EQ(simulator.flush(ample), DAVIT_OK);
  Socket(SOCK_DGRAM).send(port, nmea("$WIMWD,270,T,,M,,N,8,M"));
  EXPECT_TRUE(eventually([&] {
    return centre.exported("run").ends_with(R"("t":12,"wind_from_deg":270,"wind_mps":8})"
                                            "\n");
  }));
}

}  // namespace
}  // namespace davit::test
