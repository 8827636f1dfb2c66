#include "steps.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "davit/error.hpp"
#include "davit/store/compaction.hpp"
#include "davit/store/queries.hpp"
#include "davit/store/scrub.hpp"
#include "davit/telemetry/mistakes.hpp"
#include "davit/telemetry/screen.hpp"

namespace davit::pipeline {
namespace {

using fb::worker::Call;
using fb::worker::Scope;

Save nothing() {
  return [](store::Write&) {};
}

Save all_of(std::vector<Save> saves) {
  return [saves = std::move(saves)](store::Write& write) {
    for (const Save& save : saves) save(write);
  };
}

store::Derivation derivation_of(store::Write& write, const Plugin& plugin,
                                const store::Rules& files, const Answer& answer) {
  return {plugin.manifest.name, plugin.sha256, store::save_rules(write, files), answer.failure()};
}

}  // namespace

const store::Rules& Steps::rules_in_force() {
  if (!in_force_) in_force_ = store::rules_in_force(store_);
  return *in_force_;
}

const store::Rules& Steps::rule_set(const std::string& id) {
  const auto [entry, is_new] = rule_sets_.try_emplace(id);
  if (is_new) entry->second = store::load_rules(store_, id);
  return entry->second;
}

Save Steps::run(const store::Job& job) {
  if (!std::exchange(has_scrubbed_, true)) scrub();
  switch (job.stage) {
    case store::Stage::adapt: {
      std::vector<Save> saves;
      saves.push_back(adapt(job.subject));
      saves.push_back(score_engagement(job.subject));
      return all_of(std::move(saves));
    }
    case store::Stage::score_trainee:
      return score_trainee(job.subject);
    case store::Stage::score_cohort: {
      const store::CohortId cohort = std::stoll(job.subject);
      return judge(cohort, store::new_members(store_, cohort));
    }
    case store::Stage::compact:
      return compact(std::stoll(job.subject));
  }
  return nothing();
}

Save Steps::adapt(const std::string& id) {
  const std::optional<store::ExerciseToAdapt> found = store::exercise_to_adapt(store_, id);
  if (!found) return nothing();
  const store::ExerciseToAdapt& exercise = *found;
  telemetry::Screening screening{catalogue_.problems, {}};
  // Earlier results stay, marked as failed, since the cause is not in what was recorded.
  const auto fail = [&](const std::string& why) -> Save {
    failures_.push_back(fmt::format("\"{}\" is stored but not scored: {}", id, why));
    return [=, has_results = !store::derivations(store_, id).empty()](store::Write& write) {
      const store::Derivation failure{exercise.kind, "", "", why};
      has_results ? store::save_derivation(write, exercise.id, failure)
                  : store::save_evidence(write, exercise, failure, nullptr, screening);
    };
  };

  const Plugin* adapter = catalogue_.adapter_for(exercise.kind);
  if (adapter == nullptr)
    return fail(fmt::format("no adapter serves the kind \"{}\"", exercise.kind));
  wire::Records records;
  try {
    records = store::read_recording(store_, exercise.recording);
    // A fuller copy has just replaced the recording, and its own job is waiting.
    if (records.empty()) return nothing();
    screening = telemetry::screen(records, adapter->manifest.topics,
                                  store::scenario_in(rule_set(exercise.scenario_set)).scene);
  } catch (const store::Outage&) {
    throw;
  } catch (const Error& error) {
    return fail(error.what());
  }
  std::ranges::copy(catalogue_.problems, std::back_inserter(screening.warnings));
  for (const auto& [mistake, entity, advice] : telemetry::likely_mistakes(records)) {
    screening.warnings.push_back(
        fmt::format("The simulator may be wired wrongly, and the scores with it. {}{}{}", entity,
                    entity.empty() ? "" : ": ", advice));
  }

  // Of two files with one name, the one added first counts.
  store::Rules files;
  const auto add = [&](const store::Rules& rules) { files.merge(adapter->files_from(rules)); };
  add(rule_set(exercise.decided_set));
  add(rule_set(exercise.scenario_set));
  const bool has_own_rubric = !files.empty();
  add(rule_set(exercise.rule_set));
  add(rules_in_force());

  Answer answer = worker_.call(adapter->path, {Call::adapt, files, records});
  bool repin = exercise.rule_set.empty() && !has_own_rubric;
  if (const store::Rules mended = adapter->files_from(rules_in_force());
      answer.declined() && mended != files && !has_own_rubric) {
    // Rules that cannot be read hold nobody: mending the file must be enough to get a score.
    files = mended;
    answer = worker_.call(adapter->path, {Call::adapt, files, records});
    repin = true;
  }
  if (answer.response() == nullptr) {
    failures_.push_back(fmt::format("\"{}\" is stored but not scored: the {} plugin failed: {}", id,
                                    adapter->manifest.name, answer.failure()));
  }
  return [=, answer = std::move(answer)](store::Write& write) {
    const store::Derivation derivation = derivation_of(write, *adapter, files, answer);
    if (repin && answer.response() != nullptr) store::pin_rules(write, id, derivation.rule_set);
    store::save_evidence(write, exercise, derivation, answer.response(), screening);
  };
}

void Steps::scrub() try { store::scrub_if_owed(store_); } catch (const store::Outage& error) {
  // It stays owed, and must not hold up the scores.
  failures_.emplace_back(error.what());
}

Save Steps::score(const Plugin& scorer, std::vector<store::Run> runs, const std::string& subject) {
  if (std::ranges::none_of(runs, &store::Run::judged)) return nothing();
  for (store::Run& run : runs) {
    if (run.judged) run.detail = store::load_summary(store_, run.exercise, scorer.manifest.detail);
  }
  const store::Rules files = scorer.files_from(rules_in_force());
  Answer answer = worker_.call(scorer.path, {Call::score, files, {}, runs});
  if (answer.response() == nullptr) {
    failures_.push_back(fmt::format("{} is not scored: the {} plugin failed: {}", subject,
                                    scorer.manifest.name, answer.failure()));
  }
  return [&scorer, files, runs = std::move(runs), answer = std::move(answer)](store::Write& write) {
    store::save_scores(write, runs, derivation_of(write, scorer, files, answer), answer.response());
    if (scorer.manifest.scope != Scope::cohort) return;
    for (const store::Run& run : runs) {
      if (run.judged) store::issue_scores(write, run.exercise, scorer.manifest.name);
    }
  };
}

Save Steps::score_trainee(const std::string& trainee) {
  std::vector<Save> saves;
  for (const Plugin* scorer : catalogue_.scorers(Scope::trainee)) {
    saves.push_back(score(*scorer, store::trainee_runs(store_, trainee, scorer->manifest.summary),
                          fmt::format("the trainee \"{}\"", trainee)));
  }
  return all_of(std::move(saves));
}

Save Steps::judge(store::CohortId cohort, std::vector<std::string> members) {
  if (members.empty()) return nothing();
  std::vector<Save> saves;
  for (const Plugin* scorer : catalogue_.scorers(Scope::cohort)) {
    std::vector<store::Run> runs = store::cohort_runs(store_, cohort, scorer->manifest.summary);
    for (store::Run& run : runs) run.judged = std::ranges::binary_search(members, run.exercise);
    saves.push_back(
        score(*scorer, std::move(runs), fmt::format("the cohort of \"{}\"", members.front())));
  }
  saves.emplace_back(
      [members = std::move(members)](store::Write& write) { store::mark_judged(write, members); });
  return all_of(std::move(saves));
}

Save Steps::compact(store::RecordingId recording) {
  try {
    return [plan = store::plan_compaction(store_, recording)](store::Write& write) {
      store::compact(write, plan);
    };
  } catch (const store::Outage&) {
    throw;
  } catch (const Error& error) {
    failures_.push_back(fmt::format("recording {} is not compacted: {}", recording, error.what()));
    return nothing();
  }
}

std::string Steps::report(const Plugin& plugin, const std::string& name,
                          std::span<const store::Run> runs, store::Rules files,
                          wire::Words messages, const std::string& options) {
  files.merge(plugin.files_from(rules_in_force()));
  const Answer answer =
      worker_.call(plugin.path, {Call::report, std::move(files), messages, runs, name, options});
  if (answer.response() == nullptr) {
    throw Error("the {} plugin failed: {}", plugin.manifest.name, answer.failure());
  }
  return std::string(wire::text(answer.response()->report()));
}

}  // namespace davit::pipeline
