#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "davit/pipeline/decisions.hpp"
#include "davit/records/records.hpp"

/// Each view as JSON, written once for the command line, the API and the saved page. Those that
/// take a pipeline first bring the scores up to date. An unknown id is an error that suggests near
/// matches.
namespace davit::debrief {

using Json = nlohmann::ordered_json;

/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& view);

/// "unassigned", "unsigned" or "flagged"; or nothing, for all.
store::ExerciseFilter::Only only_named(std::string_view name);

Json exercises_view(store::Store& store, const store::ExerciseFilter& filter = {});

/// It is shown to a room and handed to the trainee, so it names no other trainee.
Json exercise_view(pipeline::Pipeline& pipeline, const std::string& exercise);

/// What the debrief replays; null if the exercise has nothing to draw.
Json chart_view(pipeline::Pipeline& pipeline, const std::string& exercise);

/// What arrived, what looks like a slip in the wiring, and what each measure lacks. A file of JSON
/// Lines is not stored.
Json check_view(pipeline::Pipeline& pipeline, const std::string& exercise);
Json check_file_view(pipeline::Pipeline& pipeline, const std::filesystem::path& file);

Json trainee_view(pipeline::Pipeline& pipeline, const std::string& trainee);

struct ClassFilter {
  /// Empty for all.
  std::string class_name;
  /// Part of an id or a name.
  std::string search;
  store::Page page;
};

/// Those who need attention come first.
Json class_view(store::Store& store, const ClassFilter& filter = {});

Json enrolled_view(const records::Enrolled& enrolled);

/// An unknown scenario has no runs, and a warning.
Json cohort_view(pipeline::Pipeline& pipeline, const std::string& scenario);

Json status_view(store::Store& store);
/// One of the status's stations.
Json station_view(store::Store& store, const std::string& station);
Json scenarios_view(store::Store& store);

/// Decisions in full, for staff alone.
Json audit_view(store::Store& store, const store::DecisionFilter& filter = {});
Json decisions_view(store::Store& store, const pipeline::Decisions& decisions);

/// Signs an exercise's debrief as it is now. If `seen` is given, it must still be the debrief's
/// `sha256`, so that nobody signs numbers that they have not seen.
pipeline::Decisions sign_off(pipeline::Pipeline& pipeline, const pipeline::Ruling& ruling,
                             const std::string& seen);

/// A debrief as one HTML file that needs no server.
std::string saved_page(pipeline::Pipeline& pipeline, const std::string& exercise);

}  // namespace davit::debrief
