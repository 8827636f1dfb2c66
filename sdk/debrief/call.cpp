#include "call.hpp"

#include <charconv>

namespace davit::debrief {
namespace {

using http::Refusal;

[[noreturn]] void refuse_trainee() {
  throw Refusal(403, "a trainee can see only their own results");
}

/// The members of a flat JSON object, as texts.
std::map<std::string, std::string> members_of(const std::string& body) {
  const auto flat = [](int depth, nlohmann::json::parse_event_t /*event*/,
                       nlohmann::json& /*parsed*/) {
    if (depth > 1) throw Error("the body's members must be texts, numbers, true or false");
    return true;
  };
  // Unordered JSON, since finding a key in the ordered kind takes time linear in their number.
  const auto object = nlohmann::json::parse(body, flat, false);
  if (!object.is_object()) throw Error("the body must be a JSON object");
  std::map<std::string, std::string> members;
  for (const auto& [name, value] : object.items()) {
    if (!value.is_null())
      members[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return members;
}

}  // namespace

void require_rank(const store::Account& visitor, Rank needed) {
  if (needed > Rank::trainee && visitor.role != "operator" && visitor.role != "instructor")
    refuse_trainee();
  if (needed == Rank::instructor && visitor.role != "instructor")
    throw Refusal(403, "that is for an instructor to decide");
}

http::Response json_response(const Json& view, unsigned status) {
  return {status, "application/json", dump(view) + '\n', {}};
}

Call::Call(const http::Request& given, store::Account who, Access& gate,
           std::function<pipeline::Pipeline&()> open_pipeline)
    : request(given),
      visitor(std::move(who)),
      access(gate),
      open_pipeline_(std::move(open_pipeline)) {
  if (request.method == "POST" &&
      http::value_in(request.headers, "content-type") != "application/octet-stream") {
    arguments_ = members_of(request.body);
  }
  arguments_.insert(request.query.begin(), request.query.end());
}

std::optional<std::string> Call::maybe(const std::string& name) const {
  const auto found = arguments_.find(name);
  return found != arguments_.end() ? std::optional(found->second) : std::nullopt;
}

std::int64_t Call::count(const std::string& name, std::int64_t otherwise) const {
  const std::string digits = text(name);
  if (digits.empty()) return otherwise;
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size())
    throw Error("{} must be a whole number", name);
  return number;
}

std::string Call::exercise() const {
  std::string id = text("exercise");
  if (visitor.role != "trainee") return id;
  const std::optional<store::Exercise> found = store::find_exercise(store(), id);
  if (!found || found->trainee != visitor.trainee) refuse_trainee();
  return id;
}

std::string Call::trainee() const {
  std::string id = text("trainee");
  if (visitor.role != "trainee") return id;
  if (!id.empty() && id != visitor.trainee) refuse_trainee();
  return visitor.trainee;
}

}  // namespace davit::debrief
