#include <set>

#include "bundle.hpp"
#include "consignment.hpp"
#include "davit/records/exports.hpp"
#include "davit/store/decisions.hpp"
#include "davit/store/exchange.hpp"
#include "davit/telemetry/lines.hpp"
#include "davit/wire/check.hpp"
#include "editing.hpp"

namespace davit::records {
namespace {

using store::Store;

/// Marks the decisions that a later bundle may take back.
constexpr std::string_view elsewhere = " (at another site)";

/// An exercise of the bundle, checked and under this site's ids.
struct Arrival {
  store::Pooled pooled;
  store::Trainee trainee;
  std::string rules;
  std::string scenario_rules;
  std::vector<store::Decision> decisions;
  /// Absent if only its decisions are new.
  std::optional<store::Packed> telemetry;
};

Json next_line(std::istream& file) {
  constexpr std::size_t max_bytes = std::size_t{256} << 20;
  std::string line;
  for (int c = 0; line.size() < max_bytes && (c = file.rdbuf()->sbumpc()) != EOF && c != '\n';)
    line += static_cast<char>(c);
  return Json::parse(line);
}

class Unbundler {
 public:
  Unbundler(Store& store, std::string name, const Json& head, Pooling pooling)
      : store_(store),
        name_(std::move(name)),
        site_(head.at("site")),
        made_(head.at("made")),
        pooling_(std::move(pooling)) {
    if (head.at("bundle") != bundle_version)
      throw Error("{}: was made by a newer version of Davit. Upgrade to import it", name_);
    for (const auto& set : head.at("rule_sets").items()) {
      for (const auto& file : set.value().items()) {
        rule_sets_[set.key()][file.key()] =
            store::rule_file(head.at("files").at(file.value().get<std::string>()));
      }
    }
    for (store::Pooled& pooled : store::origins(store)) {
      if (pooled.site == site_ && !pooling_.prefix) pooling_.prefix = pooled.prefix;
      known_[pooled.origin] = std::move(pooled);
    }
  }

  void check(const Json& entry, const wire::Records& records) {
    Arrival arrival = arrival_of(entry);
    const std::string id = arrival.pooled.exercise;
    if (entry.at("exercise") !=
            wire::Record(records.data()).message().body_as_Begin()->exercise()->str() ||
        !ids_.insert(id).second)
      throw Error("{}: its telemetry is not that of the exercises which it lists", name_);
    if (const auto known = known_.find(arrival.pooled.origin); known != known_.end()) {
      const store::Pooled& held = known->second;
      result.repeated.push_back(arrival.pooled.exercise = held.exercise);
      if (held.site != site_ || held.made > made_ ||
          held.decisions_sha256 == arrival.pooled.decisions_sha256)
        return;
      if (held.prefix != arrival.pooled.prefix)
        throw Error("{}: that site's exercises have the prefix \"{}\" here. Leave out --prefix",
                    name_, held.prefix);
      result.revised.push_back(held.exercise);
    } else {
      const wire::Records renamed = under_our_ids(records, arrival);
      if (store::recording_of(store_, id)) {
        const telemetry::Comparison comparison = telemetry::compare(recorded(store_, id), renamed);
        if (comparison.likeness == telemetry::Likeness::repeat)
          return result.repeated.push_back(id);
        throw Error(
            "{}: its exercise \"{}\" is not the one of that name here. Give --prefix TEXT to keep "
            "that site's ids apart",
            name_, id);
      }
      arrival.telemetry = store::pack(renamed);
      result.stored.push_back(id);
      known_[arrival.pooled.origin] = arrival.pooled;
    }
    const std::string& trainee = arrival.trainee.id;
    if (!pooling_.same_trainees && trainees_.insert(trainee).second &&
        store::is_known_apart_from(store_, trainee, site_)) {
      throw Error(
          "{}: there is a trainee \"{}\" here too. Give --same-trainees if an id means one person "
          "at both sites, and otherwise --prefix TEXT",
          name_, trainee);
    }
    arrivals_.push_back(std::move(arrival));
  }

  void deliver() {
    std::map<std::string, std::string> saved{{"", ""}};
    write_each(store_, arrivals_, [&](store::Write& write, const Arrival& arrival) {
      for (const auto& [id, rules] : rule_sets_) {
        if (!saved.contains(id)) saved[id] = store::save_rules(write, rules);
      }
      save(write, arrival, saved);
    });
  }

  Imported result;

 private:
  std::string checked(std::string text) const {
    if (const char* problem = text.empty() ? nullptr : wire::name_problem(text))
      throw Error("{}: a name in it {}", name_, problem);
    return text;
  }
  std::string rule_set(std::string id) const {
    if (!id.empty() && !rule_sets_.contains(id))
      throw Error("{}: lacks some of the rules that it names", name_);
    return id;
  }

  Arrival arrival_of(const Json& entry) const {
    const std::string prefix = pooling_.prefix.value_or("");
    const std::string trainee = entry.at("trainee");
    Arrival arrival{
        {checked(prefix + entry.at("exercise").get<std::string>()), entry.at("origin"), site_,
         prefix, made_, store::sha256(trainee + line_of(entry.at("decisions")))},
        {trainee.empty() ? "" : checked(prefix + trainee), checked(entry.value("name", "")),
         checked(entry.value("class", "")), checked(entry.value("background", ""))},
        rule_set(entry.at("rules")),
        rule_set(entry.at("scenario_rules")),
        {},
        {}};
    static const std::set<std::string> verdicts{"pass", "fail", "not_measurable"};
    for (const Json& d : entry.at("decisions")) {
      const store::Decision& decision = arrival.decisions.emplace_back(
          0, "", d.at("action"), checked(d.at("task")), checked(d.at("value")),
          checked(d.at("previous")), std::nullopt, checked(d.at("by")), d.at("reason"));
      if (decision.action == "rubric") rule_set(decision.value);
      if (!travels(decision.action) ||
          (decision.action == "override" &&
           (!verdicts.contains(decision.value) || decision.task.empty())))
        throw Error("{}: holds a decision that is not known", name_);
    }
    return arrival;
  }

  static wire::Records under_our_ids(const wire::Records& records, const Arrival& arrival) {
    const auto wanted = [](wire::Record record) {
      const fb::Body type = record.message().body_type();
      return type == fb::Body::Begin || type == fb::Body::Join || type == fb::Body::Posture;
    };
    return edit_messages(records, wanted, [&](Json& message) {
      message["exercise"] = arrival.pooled.exercise;
      if (message["type"] == "begin" && !arrival.trainee.id.empty())
        message["trainee"] = arrival.trainee.id;
      // Consent does not travel.
      if (message["type"] == "posture") message = nullptr;
    });
  }

  void save(store::Write& write, const Arrival& arrival,
            const std::map<std::string, std::string>& saved) const {
    const std::string& id = arrival.pooled.exercise;
    if (!arrival.trainee.id.empty()) store::introduce_trainee(write, arrival.trainee);
    if (arrival.telemetry) store::add_exercise(write, *arrival.telemetry, "");
    store::save_pooled(write, arrival.pooled, saved.at(arrival.rules),
                       saved.at(arrival.scenario_rules));
    const auto add = [&](store::Decision decision) {
      decision.id = store::next_decision(write);
      decision.exercise = id;
      if (!decision.by.ends_with(elsewhere)) decision.by += elsewhere;
      if (decision.action == "rubric") decision.value = saved.at(decision.value);
      store::add_decision(write, decision);
    };
    constexpr const char* reason = "as in a later bundle";
    if (!arrival.telemetry) {
      for (const store::Decision& d : store::list_decisions(store_, {id})) {
        if (d.stands() && d.by.ends_with(elsewhere))
          add({0, "", "undo", d.task, "", d.action, d.id, "Someone", reason});
      }
      const std::string held = store::get_exercise(store_, id).trainee;
      if (held != arrival.trainee.id)
        add({0, "", "reassign", "", arrival.trainee.id, held, {}, "Someone", reason});
    }
    std::ranges::for_each(arrival.decisions, add);
  }

  Store& store_;
  std::string name_;
  std::string site_;
  std::string made_;
  Pooling pooling_;
  std::map<std::string, store::Rules> rule_sets_;
  /// By origin.
  std::map<std::string, store::Pooled> known_;
  std::set<std::string> ids_;
  std::set<std::string> trainees_;
  std::vector<Arrival> arrivals_;
};

}  // namespace

Imported import_bundle(pipeline::Pipeline& pipeline, const std::filesystem::path& file,
                       const Pooling& pooling, const Progress& progress) try {
  std::ifstream in = system::open_file(file);
  Imported imported;
  pipeline.catch_up_after([&] {
    const Json head = next_line(in);
    Unbundler unbundler(pipeline.store(), file, head, pooling);
    std::vector<Json> entries;
    while (entries.size() < head.at("exercises").get<std::size_t>())
      entries.push_back(next_line(in));
    std::size_t read = 0;
    telemetry::read_exercises(in, file, entries.size() + 2, [&](const wire::Records& records) {
      if (read < entries.size()) unbundler.check(entries[read], records);
      progress(std::min(++read, entries.size()), entries.size());
    });
    if (read != entries.size() + 1) throw Error("{}: is cut short. Copy it again", file.string());
    unbundler.deliver();
    imported = std::move(unbundler.result);
  });
  return imported;
} catch (const nlohmann::json::exception&) {
  throw Error("{}: is not a whole bundle from `davit export bundle`", file.string());
}

}  // namespace davit::records
