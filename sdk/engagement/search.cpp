#include "search.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <map>
#include <thread>

namespace davit::engagement {
namespace {

constexpr std::array papers_cs{1e1, 1e2, 1e3, 1e4, 1e5};
constexpr std::array papers_gammas{1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3, 1e4};
constexpr std::array smoothings{1, 3, 5, 9, 15};

/// One round of the search: how many settings take part, on what share of the frames, and how far
/// behind the leader they may be.
struct Round {
  std::size_t settings;
  std::size_t thinning;
  double max_lag;
};
constexpr std::array<Round, 3> rounds{{{45, 9, 1}, {12, 3, 0.08}, {3, 1, 0.02}}};

/// What a machine got right, of how much.
struct Tally {
  double weighted = 0;
  double weight = 0;
  double right = 0;
  double frames = 0;

  void add(const std::vector<State>& truth, const std::vector<State>& given, double weight_0) {
    for (std::size_t i = 0; i < truth.size(); ++i) {
      const double worth = truth[i] == 0 ? weight_0 : 1;
      const double hit = truth[i] == given[i] ? 1 : 0;
      *this += {hit * worth, worth, hit, 1};
    }
  }
  void operator+=(const Tally& other) {
    *this = {weighted + other.weighted, weight + other.weight, right + other.right,
             frames + other.frames};
  }
};

/// For each of the smoothings.
using Tallies = std::array<Tally, smoothings.size()>;

/// A large C bends more to noise, and among many errors it can take minutes to fit. So each power
/// of ten must remove a growing share of the errors: from 0.5% at C = 100 to 8% at 100,000.
double merit_of(double score, double c) {
  return score - (1 - score) * 0.005 * std::pow(std::max(0.0, std::log10(c) - 1), 2);
}

struct Entrant {
  /// What the entrant's machine did on one fold.
  struct Trial {
    Tallies tallies;
    /// A larger C would give the same machine.
    bool is_settled = false;
  };

  Choice choice;
  std::vector<Trial> trials;
  /// Over the same gamma with the next smaller C.
  double gain = HUGE_VAL;

  double merit() const { return merit_of(choice.score, choice.setting.c); }
};

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

void mark(Entrant& entrant) {
  Choice& best = entrant.choice = {entrant.choice.setting};
  for (std::size_t i = 0; i < smoothings.size(); ++i) {
    Tally sum;
    for (const Entrant::Trial& trial : entrant.trials) sum += trial.tallies[i];
    // A longer vote makes states late.
    if (sum.frames > 0 && (i == 0 || sum.weighted / sum.weight >= best.score + least_gain))
      best = {best.setting, smoothings[i], sum.weighted / sum.weight, sum.right / sum.frames};
  }
}

std::vector<Entrant> grid_of(const Training& training) {
  const auto side = [](const std::optional<double>& fixed, std::span<const double> papers) {
    return fixed ? std::span(&*fixed, 1) : papers;
  };
  std::vector<Entrant> entrants;
  for (const double c : side(training.c, papers_cs)) {
    for (const double gamma : side(training.gamma, papers_gammas))
      entrants.push_back({{{c, gamma, training.weight_0}}});
  }
  return entrants;
}

/// Whether a setting would lead if it gained as much again as the one before it did.
bool is_promising(const Setting& setting, const Entrant& before, double to_beat) {
  // While C times gamma is small, a machine may not have begun to fit at all.
  if (setting.c * setting.gamma < 0.5) return true;
  return merit_of(std::min(1.0, before.choice.score + before.gain), setting.c) > to_beat;
}

/// One round's trials.
struct Contest {
  const Examples& examples;
  const std::vector<Features>& rows;
  std::vector<Split> folds;
  std::size_t smoothings_tried;

  Entrant::Trial trial(const Setting& setting, const Split& fold) const {
    if (fold.training.empty() || fold.held_out.empty()) return {};
    const Svm svm = Svm::fit(rows, examples.states, fold.training, setting);
    Entrant::Trial done{.is_settled = !svm.is_bounded_by(setting)};
    Verdicts verdicts(examples, rows, svm);
    for (std::size_t i = 0; i < smoothings_tried; ++i) {
      done.tallies[i].add(examples.states_of(fold.held_out),
                          verdicts.of(fold.held_out, smoothings[i]), setting.weight_0);
    }
    return done;
  }

  /// Tries entrants in order of rising C, and gives up on a gamma once that stops helping. Returns
  /// those that were tried.
  std::vector<Entrant> hold(std::vector<Entrant> entrants,
                            const std::function<void()>& step) const {
    std::map<double, std::vector<Entrant>> by_c;
    for (Entrant& entrant : entrants) by_c[entrant.choice.setting.c].push_back(std::move(entrant));
    std::map<double, Entrant> latest;
    std::vector<Entrant> tried;
    for (auto& [c, level] : by_c) {
      std::vector<Entrant>& wave = level;
      const auto before = [&](const Entrant& entrant) {
        const auto found = latest.find(entrant.choice.setting.gamma);
        return found != latest.end() ? &found->second : nullptr;
      };
      const double to_beat =
          tried.empty() ? 0 : std::ranges::max(tried, {}, &Entrant::merit).merit();
      std::erase_if(wave, [&](const Entrant& entrant) {
        return before(entrant) != nullptr &&
               !is_promising(entrant.choice.setting, *before(entrant), to_beat);
      });
      for (Entrant& entrant : wave) entrant.trials.resize(folds.size());
      in_parallel(wave.size() * folds.size(), [&](std::size_t job) {
        Entrant& entrant = wave[job / folds.size()];
        const std::size_t fold = job % folds.size();
        const Entrant* last = before(entrant);
        entrant.trials[fold] = last != nullptr && last->trials[fold].is_settled
                                   ? last->trials[fold]
                                   : trial(entrant.choice.setting, folds[fold]);
      });
      for (Entrant& entrant : wave) {
        mark(entrant);
        const Entrant* last = before(entrant);
        entrant.gain = last != nullptr ? entrant.choice.score - last->choice.score : HUGE_VAL;
        tried.push_back(latest[entrant.choice.setting.gamma] = entrant);
      }
      step();
    }
    return tried;
  }
};

}  // namespace

Choice search(const Examples& examples, const std::vector<Features>& rows,
              const std::vector<Split>& folds, const Training& training) {
  constexpr std::size_t least_training = 80;
  constexpr std::size_t least_held_out = 200;
  std::vector<Entrant> entrants = grid_of(training);
  for (std::size_t r = 0; r < rounds.size(); ++r) {
    const bool is_last = r + 1 == rounds.size();
    if (!is_last && entrants.size() <= rounds[r + 1].settings) continue;
    entrants.resize(std::min(entrants.size(), rounds[r].settings));
    const double bar = entrants.front().merit() - rounds[r].max_lag;
    std::erase_if(entrants, [&](const Entrant& entrant) { return entrant.merit() < bar; });
    Contest contest{examples,
                    rows,
                    {},
                    is_last && training.tries(training.try_smoothing) ? smoothings.size() : 1};
    for (const Split& fold : folds) {
      const auto part = [&](const Chosen& of, std::size_t least) {
        return thinned(examples, of, std::max(least, of.size() / rounds[r].thinning));
      };
      contest.folds.push_back(
          {part(fold.training, least_training), part(fold.held_out, least_held_out)});
    }
    auto done = static_cast<std::int64_t>(r * papers_cs.size());
    entrants = contest.hold(std::move(entrants), [&] {
      if (training.on_progress) training.on_progress(++done, rounds.size() * papers_cs.size());
    });
    // Of equals the smoothest boundary wins, as it does in scikit-learn.
    std::ranges::sort(entrants, {}, [](const Entrant& entrant) {
      return std::pair(-entrant.merit(), entrant.choice.setting.gamma);
    });
  }
  return entrants.front().choice;
}

}  // namespace davit::engagement
