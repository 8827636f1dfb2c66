// A lifeboat simulator: a life raft, two persons in the water, and a rescue craft, in that order.
// It never says how a task went. Davit works that out from the motion.

#include <cstdio>

#include "coxswain.hpp"
#include "session.hpp"

namespace sample {
namespace {

/// The crew can reach a person this near, and need this long to lift them.
constexpr double reach_m = 2.5;
constexpr double lifting_s = 14;
/// How long the coxswain stays beside a raft or a craft, and the instructor's limit on a task.
constexpr double visit_s = 22;
constexpr double time_limit_s = 300;

class Exercise {
 public:
  Exercise(const Options& options, double skill, double wind_mps, double wave_height_m)
      : session_(options, "lifeboat"),
        random_(session_.seed()),
        world_(random_, wind_mps, wave_height_m),
        skill_(skill) {
    davit::Capture& capture = session_.capture();
    Session::require(capture.entity("boat", DAVIT_OWN_SHIP, boat_length_m, boat_beam_m));
    for (const Target& target : world_.targets()) {
      Session::require(capture.entity(target.id, target.role, target.length_m, target.beam_m));
    }
    Session::require(capture.environment(0, world_.wind_from() / degree, wind_mps, wave_height_m));
  }

  void run() {
    for (Target& target : world_.targets()) do_task(target);
    session_.end(world_.t());
  }

 private:
  void do_task(Target& target) {
    const double start_s = world_.t();
    session_.set_task(start_s, target.task, target.id);
    Coxswain coxswain(random_, skill_, target, world_.wind_from());
    const bool is_person = target.role == DAVIT_PERSON;
    double lifted_s = 0;
    while (world_.t() - start_s < time_limit_s && !coxswain.has_given_up() &&
           (is_person ? lifted_s < lifting_s : coxswain.alongside_s() < visit_s)) {
      step(coxswain.steer(world_.boat(), target.body));
      const bool can_lift =
          target.gap_m < reach_m && size(world_.boat().velocity - target.body.velocity) < 0.6;
      lifted_s = can_lift ? lifted_s + step_s : std::max(0.0, lifted_s - 4 * step_s);
    }
    if (is_person && lifted_s >= lifting_s) {
      target.afloat = false;
      Session::require(session_.capture().recovered(world_.t(), target.id));
    }
  }

  void step(const Helm& helm) {
    world_.apply(helm);
    const double now_s = world_.t();
    for (const Target& target : world_.targets()) {
      if (!target.struck_mps) continue;
      Session::require(session_.capture().contact(now_s, target.id, *target.struck_mps));
    }
    while (const auto t = session_.next_due(now_s + step_s)) {
      session_.send(*t, "boat", world_.boat(), now_s);
      for (const Target& target : world_.targets()) {
        if (target.afloat) session_.send(*t, target.id, target.body, now_s);
      }
      Session::require(session_.capture().controls(*t, helm.throttle, helm.nozzle / degree));
    }
    world_.move();
  }

  Session session_;
  Random random_;
  World world_;
  double skill_;
};

}  // namespace
}  // namespace sample

int main(int count, char** words) try {
  using namespace sample;
  const Options options(
      count, words,
      session_options("lifeboat", "5",
                      {{"skill", "0.5", "Skill before any practice, from 0 to 1"},
                       {"learning", "0.5", "The share of what is lacking that an exercise teaches"},
                       {"practice", "0", "How many exercises came before this one"},
                       {"wind", "8", "Wind speed in m/s"},
                       {"waves", "1.5", "Significant wave height in metres"}}));
  const double lacking =
      (1 - options.number("skill", 0, 1)) *
      std::pow(1 - options.number("learning", 0, 1), options.number("practice", 0, 1e4));
  Exercise(options, 1 - lacking, options.number("wind", 0, 25), options.number("waves", 0, 6))
      .run();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", words[0], error.what());
  return 1;
}
