#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "davit/store/store.hpp"

/// Work that is owed. A job commits with the change that called for it, so a crash loses none.
namespace davit::store {

/// In order of urgency. The subject is an exercise, a trainee, a cohort's id or a recording's id.
enum class Stage { adapt, score_trainee, score_cohort, compact };

struct Job {
  std::int64_t id;
  Stage stage;
  std::string subject;
};

/// Jobs for one subject merge. The merged job is new, so it survives a run that is under way.
void owe(Write& write, Stage stage, std::string_view subject);

/// Owes the adapting of every exercise that is not still recording.
void owe_everything(Write& write);

/// The oldest jobs of the most urgent stage, up to and including `last`, that has any.
std::vector<Job> next_jobs(Store& store, Stage last, int limit);

std::int64_t count_jobs(Store& store, Stage last);

void finish(Write& write, const Job& job);

}  // namespace davit::store
