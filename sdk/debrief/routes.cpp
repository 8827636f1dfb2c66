#include "routes.hpp"

#include "davit/debrief/accounts.hpp"
#include "davit/records/records.hpp"
#include "davit/records/stations.hpp"
#include "davit/store/copies.hpp"
#include "page.hpp"

namespace davit::debrief {
namespace {

using http::Response;

Route file(std::string_view path, const std::string& type, std::string_view content) {
  return {"GET", path, Rank::anyone,
          [response = Response{200, type + "; charset=utf-8", std::string(content), {}}](
              const Call&) { return response; }};
}

Route at_station(std::string_view path, void (*act)(const Call&, const std::string& station)) {
  return {"POST", path, Rank::staff, [act](const Call& c) {
            act(c, c.text("station"));
            return json_response(station_view(c.store(), c.text("station")));
          }};
}

Response with_header(Response response, const char* name, std::string value) {
  response.headers.emplace_back(name, std::move(value));
  return response;
}

Response sign_in(const Call& c) {
  const auto [account, cookie] =
      c.access.sign_in(c.store(), c.request, c.text("user"), c.text("password"));
  return with_header(json_response(account_view(account)), "Set-Cookie", cookie);
}

Response sign_out(const Call& c) {
  return with_header(json_response(Json::object()), "Set-Cookie",
                     c.access.sign_out(c.store(), c.request));
}

Response download(const Call& c) {
  std::string page = saved_page(c.pipeline(), c.exercise());
  store::note_copy_of(c.store(), c.exercise(), "debrief", "a download from the web page");
  return with_header({200, "text/html; charset=utf-8", std::move(page), {}}, "Content-Disposition",
                     "attachment");
}

Response rule(const Call& c) {
  const std::string content = store::rule_content(c.store(), c.text("sha256"));
  if (content.empty()) throw Unknown("no rule file has that hash");
  return {200, "text/plain; charset=utf-8", content, {}};
}

Json exercises(const Call& c) {
  return exercises_view(c.store(), {c.text("search"), c.trainee(), c.text("scenario"),
                                    only_named(c.text("only")), c.flag("newest"), c.page()});
}

Json import_class(const Call& c) {
  const table::Options options{c.maybe("encoding").value_or("UTF-8")};
  return enrolled_view(records::import_class(
      c.store(), {c.maybe("file").value_or("the file"), c.request.body}, options, c.text("class")));
}

Json add_scenario(const Call& c) {
  // A path in an upload must never be looked for on this machine.
  const auto uploaded = [&](const std::string& path) -> system::File {
    const char* part =
        c.maybe("model") && (path.ends_with(".xfmv") || !c.maybe("rubric")) ? "model" : "rubric";
    if (!c.maybe(part)) throw Error("it names the file \"{}\"; choose that file too", path);
    return {path, c.text(part)};
  };
  return {{"scenario",
           records::add_scenario(c.pipeline(), {c.text("file"), c.text("text")}, uploaded)}};
}

pipeline::Decisions undo(const Call& c) {
  const store::DecisionId id = c.count("decision", 0);
  for (const store::Decision& d : store::list_decisions(c.store(), {.id = id, .page = {0, 1}})) {
    if (d.action != "reassign" && d.action != "void" &&
        (d.action != "note" || d.by != c.visitor.name)) {
      require_rank(c.visitor, Rank::instructor);
    }
  }
  return pipeline::undo(c.pipeline(), c.ruling(), id);
}

records::Choice choice_in(const Call& c) {
  return {c.maybe("trainee"), c.maybe("scenario"), c.flag("new")};
}

Routes page_routes() {
  return {
      file("/", "text/html", served_page()),
      file("/app.js", "text/javascript", page_script()),
      file("/app.css", "text/css", page_style()),
      {"POST", "/api/sign-in", Rank::anyone, sign_in},
      {"POST", "/api/sign-out", Rank::anyone, sign_out},
      get("/api/session", Rank::trainee, [](const Call& c) { return account_view(c.visitor); })};
}

Routes view_routes() {
  return {
      get("/api/exercises", Rank::trainee, exercises),
      get("/api/debrief", Rank::trainee,
          [](const Call& c) { return exercise_view(c.pipeline(), c.exercise()); }),
      get("/api/chart", Rank::trainee,
          [](const Call& c) { return chart_view(c.pipeline(), c.exercise()); }),
      get("/api/trainee", Rank::trainee,
          [](const Call& c) { return trainee_view(c.pipeline(), c.trainee()); }),
      {"GET", "/api/debrief.html", Rank::trainee, download},
      {"GET", "/api/rule", Rank::trainee, rule},
      get("/api/status", Rank::staff, [](const Call& c) { return status_view(c.store()); }),
      get("/api/scenarios", Rank::staff, [](const Call& c) { return scenarios_view(c.store()); }),
      get("/api/class", Rank::staff,
          [](const Call& c) {
            return class_view(c.store(), {c.text("class"), c.text("search"), c.page()});
          }),
      get("/api/audit", Rank::staff, [](const Call& c) {
        return audit_view(c.store(),
                          {c.exercise(), 0, c.text("search"), c.flag("newest"), c.page()});
      })};
}

Routes operator_routes() {
  using Name = const std::string&;
  return {post("/api/class", Rank::staff, import_class),
          post("/api/scenarios", Rank::staff, add_scenario),
          at_station("/api/station/assign",
                     [](const Call& c, Name station) {
                       records::assign(c.store(), station, choice_in(c));
                     }),
          at_station("/api/station/start",
                     [](const Call& c, Name station) {
                       records::start_run(c.store(), station, choice_in(c));
                     }),
          at_station("/api/station/task",
                     [](const Call& c, Name station) {
                       records::set_task(c.store(), station, {c.text("task"), c.text("target")});
                     }),
          at_station("/api/station/bookmark",
                     [](const Call& c, Name station) {
                       records::add_bookmark(c.store(), station, c.text("text"));
                     }),
          at_station("/api/station/stop",
                     [](const Call& c, Name station) {
                       records::stop_run(c.pipeline(), station, c.flag("abort"));
                     }),
          post("/api/station/remove", Rank::staff, [](const Call& c) -> Json {
            records::remove_station(c.store(), c.text("station"));
            return {{"removed", c.text("station")}};
          })};
}

Routes decision_routes() {
  using namespace pipeline;
  return {
      decision("/api/override", Rank::instructor,
               [](const Call& c) {
                 return override_task(c.pipeline(), c.ruling(), c.text("task"), c.text("verdict"));
               }),
      decision("/api/rubric", Rank::instructor,
               [](const Call& c) {
                 const auto named =
                     c.maybe("scenario") ? std::vector<std::string>() : std::vector{c.exercise()};
                 return change_rubric(c.pipeline(), c.ruling(), {c.text("file"), c.text("text")},
                                      named, c.text("scenario"));
               }),
      decision("/api/sign", Rank::instructor,
               [](const Call& c) { return sign_off(c.pipeline(), c.ruling(), c.text("sha256")); }),
      decision("/api/reassign", Rank::staff,
               [](const Call& c) {
                 return reassign(c.pipeline(), c.ruling(), c.trainee(), c.flag("new"));
               }),
      decision("/api/void", Rank::staff,
               [](const Call& c) { return make_void(c.pipeline(), c.ruling()); }),
      decision("/api/unvoid", Rank::staff,
               [](const Call& c) { return unvoid(c.pipeline(), c.ruling()); }),
      decision("/api/note", Rank::staff,
               [](const Call& c) { return add_note(c.pipeline(), c.ruling(), c.text("text")); }),
      decision("/api/undo", Rank::staff, debrief::undo)};
}

}  // namespace

Route get(std::string_view path, Rank needs, Json (*view)(const Call&)) {
  return {"GET", path, needs, [view](const Call& c) { return json_response(view(c)); }};
}

Route post(std::string_view path, Rank needs, Json (*change)(const Call&)) {
  return {"POST", path, needs, [change](const Call& c) { return json_response(change(c)); }};
}

Route decision(std::string_view path, Rank needs, pipeline::Decisions (*decide)(const Call&)) {
  return {"POST", path, needs,
          [decide](const Call& c) { return json_response(decisions_view(c.store(), decide(c))); }};
}

const Route& find_route(const http::Request& request) {
  static const std::vector<Routes> groups{page_routes(),     view_routes(),       operator_routes(),
                                          decision_routes(), engagement_routes(), cohort_routes()};
  bool is_known = false;
  for (const Routes& routes : groups) {
    for (const Route& route : routes) {
      if (route.path != request.path) continue;
      if (route.method == (request.method == "HEAD" ? "GET" : request.method)) return route;
      is_known = true;
    }
  }
  if (is_known) throw http::Refusal(405, "that address does not take this method");
  throw http::Refusal(404, "there is nothing at that address");
}

}  // namespace davit::debrief
