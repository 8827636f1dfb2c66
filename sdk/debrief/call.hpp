#pragma once

#include <functional>
#include <optional>
#include <string>

#include "access.hpp"
#include "davit/debrief/views.hpp"

namespace davit::debrief {

/// Each may do all that those before it may. `staff` is an operator.
enum class Rank { anyone, trainee, staff, instructor };

/// Refuses a visitor of a lower rank.
void require_rank(const store::Account& visitor, Rank needed);

http::Response json_response(const Json& view, unsigned status = 200);

/// One request of the API, from a visitor who may make it. Its arguments come from the query
/// string and from the members of a JSON body.
class Call {
 public:
  Call(const http::Request& given, store::Account who, Access& gate,
       std::function<pipeline::Pipeline&()> open_pipeline);

  pipeline::Pipeline& pipeline() const { return open_pipeline_(); }
  store::Store& store() const { return pipeline().store(); }

  std::optional<std::string> maybe(const std::string& name) const;
  /// Empty if it is absent.
  std::string text(const std::string& name) const { return maybe(name).value_or(""); }
  bool flag(const std::string& name) const { return text(name) == "true"; }
  std::int64_t count(const std::string& name, std::int64_t otherwise) const;
  store::Page page() const { return {count("offset", 0), count("limit", -1)}; }

  /// The arguments of these names. A trainee is refused any that is not their own, whether or not
  /// it exists.
  std::string exercise() const;
  std::string trainee() const;

  /// Someone who has signed in decides under their own name.
  std::string by() const { return visitor.name.empty() ? text("by") : visitor.name; }
  pipeline::Ruling ruling() const { return {exercise(), by(), text("reason")}; }

  const http::Request& request;
  const store::Account visitor;
  Access& access;

 private:
  std::function<pipeline::Pipeline&()> open_pipeline_;
  std::map<std::string, std::string> arguments_;
};

}  // namespace davit::debrief
