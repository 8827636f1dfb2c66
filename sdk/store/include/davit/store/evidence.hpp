#pragma once

#include <optional>
#include <string>
#include <vector>

#include "davit/schemas/worker_generated.h"
#include "davit/store/recordings.hpp"
#include "davit/telemetry/screen.hpp"

/// What adapting an exercise reads and writes.
namespace davit::store {

struct ExerciseToAdapt {
  std::string id;
  std::string scenario;
  std::string kind;
  RecordingId recording;
  /// The rules that it is held to. Empty if it is held to none yet.
  std::string rule_set;
  /// Files that count instead of those: its scenario's, and above all a rubric decided on.
  std::string scenario_set;
  std::string decided_set;
};

/// Which plugin was called with which rules and, if it gave no result, why.
struct Derivation {
  std::string plugin;
  std::string library_sha256;
  std::string rule_set;
  std::string failure;
};

std::optional<ExerciseToAdapt> exercise_to_adapt(Store& store, std::string_view id);

/// Holds an exercise to other rules, or to none.
void pin_rules(Write& write, std::string_view exercise, std::string_view rule_set);

/// Replaces all that was derived from an exercise, and owes the scoring that follows. `evidence`
/// is null after a failure.
void save_evidence(Write& write, const ExerciseToAdapt& exercise, const Derivation& derivation,
                   const fb::worker::Response* evidence, const telemetry::Screening& screening);

/// Brings an exercise's trainee, verdicts and evidence in line with the decisions that stand, and
/// owes the scoring that follows.
void apply_decisions(Write& write, std::string_view exercise);

void save_derivation(Write& write, std::string_view exercise, const Derivation& derivation);

}  // namespace davit::store
