#pragma once

#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "davit/records/records.hpp"
#include "davit/store/queries.hpp"

/// Records for other programs and other sites. docs/exports.md describes each form.
namespace davit::records {

using Exercises = std::vector<store::Exercise>;

/// What is empty matches all.
struct Selection {
  std::vector<std::string> exercises;
  std::string trainee;
  std::string scenario;
  std::string class_name;
};

/// Those that a selection names, or whose class it names; none if it is for everyone.
std::set<std::string> trainees_in(store::Store& store, const Selection& selection);

/// Oldest first and with their scores up to date; never one that is still recording. Throws for a
/// name that is not known.
Exercises select(pipeline::Pipeline& pipeline, const Selection& selection);

/// An array of statements. `base` is the IRI under which accounts and activities are named. It also
/// voids what was said of `trainees` in exercises that are no longer theirs.
void export_xapi(store::Store& store, const Exercises& exercises,
                 const std::set<std::string>& trainees, std::string base, std::ostream& out);

void export_outcomes(store::Store& store, const Exercises& exercises, std::ostream& out);
void export_scores(pipeline::Pipeline& pipeline, const Exercises& exercises, std::ostream& out);
/// Returns how many exercises lie beyond the slices of the competence model.
std::size_t export_evidence(pipeline::Pipeline& pipeline, const Exercises& exercises,
                            std::ostream& out);

/// Returns how many were left out because retention has dropped their motion.
std::size_t export_bundle(store::Store& store, Exercises exercises, bool pseudonymised,
                          std::ostream& out);

struct Pooling {
  /// Put before the id of each exercise and trainee. It is remembered for that site.
  std::optional<std::string> prefix;
  /// A trainee's id means the same person there as here.
  bool same_trainees = false;
};

/// Importing again brings what is new, and the decisions that have changed.
Imported import_bundle(pipeline::Pipeline& pipeline, const std::filesystem::path& file,
                       const Pooling& pooling, const Progress& progress);

/// One JSON object with every row and message that is held on a trainee. `debriefs` is JSON too.
void export_trainee(store::Store& store, const std::string& trainee, const std::string& debriefs,
                    std::ostream& out);

}  // namespace davit::records
