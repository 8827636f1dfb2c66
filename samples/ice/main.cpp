// An ice-management simulator: keep a moored unit's lifeboat launch zone clear of drifting ice.
// It sends only motion. Davit works out the ice in the zone and the officer's activities.

#include <cstdio>

#include "officer.hpp"
#include "session.hpp"

namespace sample {
namespace {

void send_states(Session& session, World& world, const Levers& levers, double t) {
  davit::Capture& capture = session.capture();
  session.send(t, "ship", world.ship(), world.t());
  Session::require(capture.controls(t, levers.throttle, davit::Capture::none, levers.bow_thruster,
                                    levers.stern_thruster));
  for (Floe& floe : world.floes()) {
    if (!floe.announced) Session::require(capture.entity(floe.id, DAVIT_FLOE, floe.outline));
    floe.announced = true;
    session.send(t, floe.id, floe.body, world.t());
  }
}

void run(const Options& options) {
  const double duration_s = options.number("duration", 1, 86400);
  const Strategy strategy = strategy_named(options.text("strategy"));
  const double tenths = options.number("concentration", 0.5, 8);
  const double drift_mps = options.number("drift", 0, 2);

  Session session(options, "ice", duration_s);
  Random random(session.seed());
  World world(random, tenths, drift_mps);
  Officer officer(random, strategy, duration_s);

  davit::Capture& capture = session.capture();
  Session::require(capture.entity("ship", DAVIT_OWN_SHIP, ship_length_m, ship_beam_m));
  Session::require(capture.entity("unit", DAVIT_VESSEL, unit_length_m, unit_beam_m));
  Session::require(capture.entity("zone", DAVIT_LAUNCH_ZONE, zone_length_m, zone_beam_m));
  session.send(0, "unit", {unit_position, {}}, 0);
  session.send(0, "zone", {}, 0);

  for (; world.t() <= duration_s; world.move()) {
    const Levers levers = officer.handle(world.ship(), world.t());
    world.apply(levers);
    while (const auto t = session.next_due(std::min(world.t() + step_s, duration_s + 1e-6))) {
      send_states(session, world, levers, *t);
    }
  }
  session.end(duration_s);
}

}  // namespace
}  // namespace sample

int main(int count, char** words) try {
  using namespace sample;
  run({count, words,
       session_options(
           "ice", "1",
           {{"strategy", "leeway", "leeway, pushing or wash; or idle, gives-up or late"},
            {"duration", "1800", "The run's length in seconds"},
            {"concentration", "4", "The pack, in tenths"},
            {"drift", "0.3", "The ice's drift in m/s"}})});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", words[0], error.what());
  return 1;
}
