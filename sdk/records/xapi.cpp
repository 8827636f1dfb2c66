// xAPI 1.0.3. A statement can never change, so what has gone out is remembered, and whatever has
// changed since is voided and said again.

#include <fmt/format.h>

#include <cmath>

#include "davit/records/exports.hpp"
#include "davit/store/exchange.hpp"
#include "davit/store/rules.hpp"
#include "editing.hpp"

namespace davit::records {
namespace {

using store::Statement;
/// By task; the exercise as a whole has an empty one.
using Facts = std::map<std::string, Json>;

/// In the form of a name-based UUID, which is what learning record stores accept.
std::string uuid_of(std::string_view words) {
  const std::string hash = store::sha256(words);
  const std::string_view h = hash;
  return fmt::format("{}-{}-5{}-8{}-{}", h.substr(0, 8), h.substr(8, 4), h.substr(12, 3),
                     h.substr(15, 3), h.substr(18, 12));
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const unsigned char c : text)
    safe += std::isalnum(c) != 0 || c == '-' || c == '_' ? std::string(1, static_cast<char>(c))
                                                         : fmt::format("%{:02X}", c);
  return safe;
}

/// What is to be said of an exercise now; and what the machine said of tasks that were overruled.
std::pair<Facts, Facts> facts_of(store::Store& store, const store::Exercise& e) {
  if (e.state == "void" || e.trainee.empty()) return {};
  const auto rounded = [](double value, double units) { return std::round(value * units) / units; };
  Json shared{{"exercise", e.id}, {"trainee", e.trainee}, {"scenario", e.scenario}};
  if (!e.started.empty()) shared["started"] = e.started;
  Facts now;
  Facts overruled;
  store::Number end_s = store::metric(store, e.id, "duration_s");
  for (const store::TaskOutcome& task : store::task_outcomes(store, e.id)) {
    end_s = std::max(end_s, task.end_s);
    Json facts = shared;
    if (task.start_s && task.end_s) facts["seconds"] = rounded(*task.end_s - *task.start_s, 100);
    const auto say = [&](Facts& all, const std::string& verdict) {
      if (verdict == "pass" || verdict == "fail")
        (all[task.task] = facts)["passed"] = verdict == "pass";
    };
    say(now, task.verdict);
    if (task.verdict != task.machine_verdict) say(overruled, task.machine_verdict);
  }
  Json& whole = now[""] = shared;
  if (e.aborted) whole["aborted"] = true;
  if (end_s) whole["seconds"] = rounded(*end_s, 100);
  for (const store::Score& score : store::scores(store, e.id)) {
    if (score.scorer == "competence" && score.name == "after" && score.value)
      whole["competence"] = rounded(*score.value, 1e4);
  }
  return {std::move(now), std::move(overruled)};
}

class Exporter {
 public:
  Exporter(std::string base, std::ostream& out) : base_(std::move(base)), out_(out) {}

  /// Brings what has been said of an exercise up to date.
  std::vector<Statement> revise(store::Write& write, const store::Exercise& e) const {
    std::vector<Statement> said = store::statements(write.store(), e.id, base_);
    if (e.state != "scored" && e.state != "void") return said;
    std::map<std::string, Statement> last;
    for (const Statement& statement : said) last[statement.task] = statement;
    const auto say = [&](const std::string& task, const std::string& facts) {
      Statement& latest = last[task];
      if (facts.empty() ? latest.id.empty() : latest.facts == facts) return;
      latest = {task, latest.revision + 1, "", facts.empty() ? "" : e.trainee, facts};
      if (!facts.empty())
        latest.id = uuid_of(fmt::format("{}\n{}\n{}\n{}", base_, task, latest.revision, facts));
      store::add_statement(write, e.id, base_, said.emplace_back(latest));
    };
    const auto [now, overruled] = facts_of(write.store(), e);
    // So that the ids do not depend on whether anything was exported before the override.
    for (const auto& [task, facts] : overruled) {
      if (!last.contains(task)) say(task, line_of(facts));
    }
    for (const auto& [task, facts] : now) say(task, line_of(facts));
    for (const auto& entry : last) {
      if (!now.contains(entry.first)) say(entry.first, "");
    }
    std::ranges::stable_sort(said, {}, &Statement::task);
    return said;
  }

  void print(const std::vector<Statement>& said, const std::string& trainee) {
    for (auto one = said.begin(); one != said.end(); ++one) {
      if (one->id.empty()) continue;
      // What was once said of someone else is only voided, not told again.
      if (!one->facts.empty() && (!is_voided(said, one) || one->trainee == trainee))
        print(statement(*one));
      if (is_voided(said, one)) print_void(*one);
    }
  }

  /// For an exercise that is not exported itself, since it is now someone else's.
  void print_voids(const std::vector<Statement>& said, const std::set<std::string>& trainees) {
    for (auto one = said.begin(); one != said.end(); ++one) {
      if (!one->id.empty() && trainees.contains(one->trainee) && is_voided(said, one))
        print_void(*one);
    }
  }

  void finish() { out_ << (is_first_ ? "[]\n" : "\n]\n"); }

 private:
  static bool is_voided(const std::vector<Statement>& said,
                        std::vector<Statement>::const_iterator one) {
    return one + 1 != said.end() && one[1].task == one->task;
  }

  void print_void(const Statement& said) {
    print({{"id", uuid_of("void " + said.id)},
           {"actor", account("Davit", "/davit")},
           {"verb", verb("voided")},
           {"object", {{"objectType", "StatementRef"}, {"id", said.id}}}});
  }

  void print(const Json& statement) {
    out_ << (std::exchange(is_first_, false) ? "[\n" : ",\n") << line_of(statement);
  }

  Json account(const Json& name, const char* path = "") const {
    return {{"objectType", "Agent"}, {"account", {{"homePage", base_ + path}, {"name", name}}}};
  }

  static Json verb(const std::string& word) {
    return {{"id", "http://adlnet.gov/expapi/verbs/" + word}, {"display", {{"en", word}}}};
  }

  static Json activity(const std::string& id, const std::string& name, const char* type) {
    return {{"objectType", "Activity"},
            {"id", id},
            {"definition",
             {{"name", {{"en", name}}},
              {"type", std::string("http://adlnet.gov/expapi/activities/") + type}}}};
  }

  Json statement(const Statement& said) const {
    const Json facts = Json::parse(said.facts);
    const std::string scenario = facts["scenario"];
    const std::string path = base_ + "/scenarios/" + escaped(scenario);
    const bool is_task = !said.task.empty();
    const bool is_complete = !facts.contains("aborted");
    const char* ending = is_complete ? "completed" : "terminated";
    Json json{
        {"id", said.id},
        {"actor", account(facts["trainee"])},
        {"verb", verb(!is_task                  ? ending
                      : facts["passed"] == true ? "passed"
                                                : "failed")},
        {"object", is_task ? activity(path + "/tasks/" + escaped(said.task), said.task, "objective")
                           : activity(path, scenario, "simulation")}};
    Json& result = json["result"];
    if (is_task) result["success"] = facts["passed"];
    if (!is_task) result["completion"] = is_complete;
    if (facts.contains("competence")) result["score"]["scaled"] = facts["competence"];
    if (facts.contains("seconds"))
      result["duration"] = fmt::format("PT{:.2f}S", facts["seconds"].get<double>());
    Json& context = json["context"];
    context["registration"] = uuid_of(base_ + '\n' + facts["exercise"].get<std::string>());
    context["extensions"][base_ + "/extensions/exercise"] = facts["exercise"];
    if (is_task) context["contextActivities"]["parent"].push_back({{"id", path}});
    if (facts.contains("started")) json["timestamp"] = facts["started"];
    return json;
  }

  std::string base_;
  std::ostream& out_;
  bool is_first_ = true;
};

}  // namespace

void export_xapi(store::Store& store, const Exercises& exercises,
                 const std::set<std::string>& trainees, std::string base, std::ostream& out) {
  constexpr std::size_t exercises_a_commit = 500;
  while (base.ends_with('/')) base.pop_back();
  if ((!base.starts_with("https://") && !base.starts_with("http://")) ||
      base.find_first_of(" \t\n\"<>?#\\") != std::string::npos)
    throw Error("the base \"{}\" must be an address such as https://centre.example", base);
  Exporter exporter(std::move(base), out);
  for (std::span rest(exercises); !rest.empty();) {
    const std::span batch = rest.first(std::min(rest.size(), exercises_a_commit));
    rest = rest.subspan(batch.size());
    std::vector<std::vector<Statement>> said;
    store::Write write(store);
    for (const store::Exercise& e : batch) {
      // It may have been decided on, or erased, since it was chosen.
      const auto now = store::find_exercise(store, e.id);
      said.push_back(now ? exporter.revise(write, *now) : std::vector<Statement>());
    }
    write.commit();
    for (std::size_t i = 0; i < batch.size(); ++i) exporter.print(said[i], batch[i].trainee);
  }
  for (const std::string& id :
       trainees.empty() ? std::vector<std::string>() : store::stated_as_others(store)) {
    store::Write write(store);
    const auto now = store::find_exercise(store, id);
    if (!now || trainees.contains(now->trainee)) continue;
    const std::vector<Statement> said = exporter.revise(write, *now);
    write.commit();
    exporter.print_voids(said, trainees);
  }
  exporter.finish();
}

}  // namespace davit::records
