#include "davit/engagement/training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <random>

#include "davit/error.hpp"
#include "search.hpp"

namespace davit::engagement {
namespace {

using Json = nlohmann::json;

constexpr int quarters = 4;
constexpr int folds_count = 3;
/// By how much a model must beat always naming the commonest state.
constexpr double least_lead = 0.1 - 1e-9;

void require_enough(const Keypoints& keypoints, const std::vector<Rating>& ratings,
                    const Examples& examples, std::size_t least_frames) {
  constexpr std::size_t max_frames = 200'000;
  const std::size_t labelled = examples.labelled.size();
  const std::vector<State> states = examples.states_of(examples.labelled);
  if (labelled > 0 && std::ranges::count(states, states.front()) == std::ssize(states)) {
    const bool was_promoted =
        states.front() == 1 && std::ranges::any_of(ratings, &Rating::promoted);
    throw Error("the labelled frames have one state only, state {}{}. A model needs two or more",
                states.front(),
                was_promoted ? ", as which state 0 counts when it lasts under three minutes" : "");
  }
  if (labelled * (quarters - 1) / quarters < least_frames) {
    throw Error(
        "too few frames: {} are labelled and show the operator ({} frames in all, {} with the "
        "operator). Training needs {}, and so {} with the quarter that is held out. Label more "
        "video",
        labelled, keypoints.size(), examples.rows.size(), least_frames,
        (least_frames * quarters + quarters - 2) / (quarters - 1));
  }
  if (labelled > max_frames)
    throw Error("{} frames are labelled, which is over the limit of {}", labelled, max_frames);
}

Choice tune(const Examples& examples, const Chosen& chosen, const Training& training) {
  std::vector<Split> folds(folds_count);
  for (int i = 0; i < folds_count; ++i) folds[i] = hold_out(examples, chosen, i, folds_count);
  return search(examples, examples.scaled(examples.scaler_for(chosen)), folds, training);
}

Json evaluate(const Examples& examples, const Split& split, const Choice& choice) {
  const std::vector<Features> rows = examples.scaled(examples.scaler_for(split.training));
  const Svm svm = Svm::fit(rows, examples.states, split.training, choice.setting);
  return report_on(examples.states_of(split.held_out),
                   Verdicts(examples, rows, svm).of(split.held_out, choice.smoothing));
}

/// Neighbouring frames fall on both sides of a random split, and the test frames choose C and
/// gamma too.
Json as_the_paper_did(const Examples& examples, Training training) {
  Chosen shuffled = examples.labelled;
  std::ranges::shuffle(shuffled, std::mt19937(1));
  const auto cut = shuffled.end() - std::ssize(shuffled) / quarters;
  Split split{{shuffled.begin(), cut}, {cut, shuffled.end()}};
  std::ranges::sort(split.training);
  std::ranges::sort(split.held_out);
  training.try_smoothing = false;
  const Choice choice =
      search(examples, examples.scaled(examples.scaler_for(split.training)), {split}, training);
  Json report = evaluate(examples, split, choice);
  report.update({{"c", choice.setting.c}, {"gamma", choice.setting.gamma}, {"optimistic", true}});
  return report;
}

/// Its reach is how far a posture of another time lies from the samples, for all but a few.
Familiar familiar_of(const Examples& examples, const std::vector<Features>& rows,
                     const Split& split) {
  constexpr std::size_t count = 500;
  const auto samples_of = [&](const Chosen& chosen) {
    Familiar familiar;
    for (const std::size_t i : thinned(examples, chosen, count))
      std::copy_n(rows[i].begin(), Posture().size(), familiar.samples.emplace_back().begin());
    return familiar;
  };
  const Familiar earlier = samples_of(split.training);
  std::vector<double> distances;
  for (const std::size_t i : thinned(examples, split.held_out, count))
    distances.push_back(earlier.distance(rows[i]));
  std::ranges::sort(distances);
  Familiar familiar = samples_of(examples.labelled);
  familiar.reach = std::max(0.25, 1.25 * distances[distances.size() * 95 / 100]);
  return familiar;
}

Json stretches_of(const Examples& examples, const Chosen& chosen, double step_s) {
  Json stretches = Json::array();
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const double t = examples.times[chosen[i]];
    if (i == 0 || examples.stretches[chosen[i]] != examples.stretches[chosen[i - 1]])
      stretches.push_back({{"start_s", t}, {"state", examples.states[chosen[i]]}});
    const std::size_t next = chosen[i] + 1;
    stretches.back()["end_s"] =
        std::min(t + step_s, next < examples.times.size() ? examples.times[next] : HUGE_VAL);
  }
  return stretches;
}

/// The end of a stretch that was cut is easy to get right from its start. So the lead must hold
/// among the states that were held out whole; and if that is only one, half of it must be right.
bool leads_on_whole_stretches(const Json& evaluation, const Split& split) {
  double frames = 0;
  double right = 0;
  double most = 0;
  for (const Json& row : evaluation["report"]["states"]) {
    if (std::ranges::count(split.cut, row["state"].get<State>()) > 0) continue;
    const double support = row["support"];
    frames += support;
    right += support * row["recall"].get<double>();
    most = std::max(most, support);
  }
  return most == frames ? 2 * right >= frames : right >= most + least_lead * frames;
}

/// Says whether the model is usable, and what to bear in mind.
void judge(Json& evaluation, const Examples& examples, const Split& split, const Choice& choice) {
  const std::vector<State> trained = examples.states_of(split.training);
  const double tuning_majority = report_on(trained, trained)["majority_accuracy"];
  evaluation["tuning"] = {{"accuracy", choice.accuracy}, {"majority_accuracy", tuning_majority}};
  const bool leads = evaluation["accuracy"].get<double>() >=
                     evaluation["majority_accuracy"].get<double>() + least_lead;
  // A few held-out stretches can come right by luck, so the training part must agree.
  const bool is_borne_out = choice.accuracy >= tuning_majority + least_lead &&
                            leads_on_whole_stretches(evaluation, split);
  evaluation["usable"] = leads && is_borne_out;

  Json& warnings = evaluation["warnings"] = Json::array();
  if (leads && !is_borne_out) {
    warnings.push_back(
        "Its lead on the held-out time may be luck: it did not hold within the training part, or "
        "on whole stretches");
  }
  if (!split.cut.empty()) {
    warnings.push_back(fmt::format(
        "There are too few stretches of state {} to hold out whole ones, so one was cut, and the "
        "accuracy may be optimistic. Label more stretches",
        fmt::join(split.cut, ", ")));
  }
  if (examples.labelled.size() * (quarters - 1) / quarters < papers_minimum) {
    warnings.push_back(
        fmt::format("It has fewer than the paper's minimum of {} training frames", papers_minimum));
  }
}

}  // namespace

Model train(const Keypoints& keypoints, const std::vector<Rating>& ratings,
            const Training& training) {
  const Examples still(keypoints, ratings, false);
  require_enough(keypoints, ratings, still, training.least_frames);
  const Split split = hold_out(still, still.labelled, quarters - 1, quarters);
  Choice choice = tune(still, split.training, training);
  std::optional<Examples> moving;
  if (training.tries(training.try_movement)) {
    Examples with_movement(keypoints, ratings, true);
    const Choice other = tune(with_movement, split.training, training);
    if (other.score >= choice.score + least_gain) {
      choice = other;
      moving = std::move(with_movement);
    }
  }
  const Examples& examples = moving ? *moving : still;

  auto evaluating =
      std::async(std::launch::async, [&] { return evaluate(examples, split, choice); });
  const Scaler scaler = examples.scaler_for(examples.labelled);
  const std::vector<Features> rows = examples.scaled(scaler);
  Model model{choice.setting,
              moving.has_value(),
              choice.smoothing,
              scaler,
              Svm::fit(rows, examples.states, examples.labelled, choice.setting),
              familiar_of(examples, rows, split),
              evaluating.get()};
  Json& evaluation = model.evaluation;
  judge(evaluation, examples, split, choice);
  const double step_s = usual_step_s(keypoints);
  evaluation["training_stretches"] = stretches_of(examples, split.training, step_s);
  evaluation["held_out_stretches"] = stretches_of(examples, split.held_out, step_s);
  evaluation["frames"] = {{"all", keypoints.size()},
                          {"seen", examples.rows.size()},
                          {"labelled", examples.labelled.size()},
                          {"training", split.training.size()},
                          {"held_out", split.held_out.size()}};
  evaluation["paper"] = training.papers_protocol ? as_the_paper_did(still, training) : Json();
  return model;
}

}  // namespace davit::engagement
