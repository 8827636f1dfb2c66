// The commands that show the data folder, and those that decide.

#include "commands.hpp"

#include <algorithm>
#include <utility>

#include "console.hpp"
#include "davit/records/stations.hpp"
#include "davit/store/copies.hpp"
#include "folder.hpp"
#include "text.hpp"

namespace davit::cli {
namespace {

/// Text is for reading, so a list that nobody has bounded stops at this many rows.
constexpr std::int64_t readable_rows = 500;

bool is_for_reading(const Common& common, store::Page page) {
  return !common.json && page.limit < 0 && page.offset == 0;
}

/// The latest rows of a list, in the order asked for.
template <class Filter, class View>
void show_latest(const Common& common, Filter filter, View view_of,
                 std::string (*text)(const Json&)) {
  if (!is_for_reading(common, filter.page)) return show(common.json, view_of(filter), text);
  const bool is_reversed = !std::exchange(filter.newest_first, true);
  filter.page.limit = readable_rows + 1;
  Json rows = view_of(filter);
  const bool has_more = std::ssize(rows) > readable_rows;
  if (has_more) rows.erase(readable_rows);
  if (is_reversed) std::ranges::reverse(rows.get_ref<Json::array_t&>());
  show(false, rows, text);
  if (has_more)
    tell(fmt::format("These are only the latest {}. Give --all for the rest.", readable_rows));
}

}  // namespace

void rescore(const Common& common) {
  Folder folder(common);
  const std::int64_t count = folder.pipeline.rescore();
  require_no_failures(folder.pipeline);
  show(common.json, {{"rescored", count}}, [](const Json& view) {
    return fmt::format("Rescored {}.\n", counted(view["rescored"], "exercise"));
  });
}

void decide(const Common& common,
            const std::function<pipeline::Decisions(pipeline::Pipeline&)>& decision) {
  Folder folder(common);
  const pipeline::Decisions made = decision(folder.pipeline);
  show(common.json, debrief::decisions_view(folder.store, made), decided_text);
  for (const std::string& failure : folder.pipeline.take_failures()) tell("Warning: " + failure);
}

void at_station(const Common& common, const std::string& station,
                const std::function<void(pipeline::Pipeline&)>& act) {
  Folder folder(common);
  act(folder.pipeline);
  show(common.json, debrief::station_view(folder.store, station), station_text);
  if (!store::hub_is_running(folder.store))
    tell("No hub is running, so nothing is being recorded. Run `davit serve`.");
}

void remove_station(const Common& common, const std::string& station) {
  Folder folder(common);
  records::remove_station(folder.store, station);
  show(common.json, {{"removed", station}}, removed_text);
}

void show_check(const Common& common, const std::string& subject) {
  Folder folder(common);
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(subject, ignored) && !std::filesystem::is_directory(subject, ignored);
  show(common.json,
       is_file ? debrief::check_file_view(folder.pipeline, subject)
               : debrief::check_view(folder.pipeline, subject),
       check_text);
}

void show_status(const Common& common) {
  Folder folder(common);
  show(common.json, debrief::status_view(folder.store), status_text);
}

void show_scenarios(const Common& common) {
  Folder folder(common);
  show(common.json, debrief::scenarios_view(folder.store), scenarios_text);
}

void show_class(const Common& common, const debrief::ClassFilter& filter) {
  Folder folder(common);
  folder.pipeline.catch_up_soon();
  const bool is_cut = is_for_reading(common, filter.page);
  const Json view = debrief::class_view(
      folder.store,
      {filter.class_name, filter.search, is_cut ? store::Page{0, readable_rows} : filter.page});
  show(common.json, view, class_text);
  if (is_cut && view["total"] > readable_rows)
    tell(fmt::format("These are only the first {} of {}. Give --all for the rest.", readable_rows,
                     words(view["total"])));
}

void show_audit(const Common& common, const store::DecisionFilter& filter) {
  Folder folder(common);
  show_latest(
      common, filter, [&](const auto& f) { return debrief::audit_view(folder.store, f); },
      audit_text);
}

void save_debrief(const Common& common, const std::string& exercise,
                  const std::filesystem::path& file) {
  Folder folder(common);
  system::write_file(file, debrief::saved_page(folder.pipeline, exercise));
  store::note_copy_of(folder.store, exercise, "debrief", std::filesystem::absolute(file));
  common.json
      ? show(true, debrief::exercise_view(folder.pipeline, exercise), nullptr)
      : tell(fmt::format("Saved {}. It opens in a browser, with no server.", file.string()));
}

void show_exercises(const Common& common, const store::ExerciseFilter& filter) {
  Folder folder(common);
  folder.pipeline.catch_up_soon();
  show_latest(
      common, filter, [&](const auto& f) { return debrief::exercises_view(folder.store, f); },
      exercises_text);
  if (const std::int64_t count = store::messages_set_aside(folder.store); count > 0) {
    tell(
        fmt::format("Also kept, but part of no exercise: {} that came without a begin, or under "
                    "an id that was taken.",
                    counted(count, "message")));
  }
}

void show_debrief(const Common& common, const std::string& exercise) {
  Folder folder(common);
  show(common.json, debrief::exercise_view(folder.pipeline, exercise), debrief_text);
}

void show_trainee(const Common& common, const std::string& trainee) {
  Folder folder(common);
  show(common.json, debrief::trainee_view(folder.pipeline, trainee), trainee_text);
}

}  // namespace davit::cli
