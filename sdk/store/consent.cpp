#include "davit/store/posture.hpp"
#include "sqlite.hpp"

namespace davit::store {

void add_consent(Write& write, const Consent& consent) {
  write.sql().run("INSERT INTO consent (trainee, given, author, reason) VALUES (?, ?, ?, ?)",
                  consent.trainee, consent.is_given, consent.by, or_null(consent.reason));
}

bool has_consented(Store& store, std::string_view trainee) {
  return store.sql().integer("SELECT 1 FROM consenting WHERE trainee = ?", trainee) != 0;
}

std::vector<Consent> consents(Store& store, std::string_view trainee) {
  const auto read = [](Query& row) {
    return Consent{row.text(), row.integer() != 0, row.text(),   row.text(),
                   row.text(), row.integer(),      row.integer()};
  };
  return store.sql().all(read, R"(
      SELECT trainee, given, author, reason, made,
             (SELECT count(*) FROM exercise e JOIN posture ON exercise = e.id
              WHERE e.trainee = c.trainee),
             (SELECT count(*) FROM engagement_model WHERE trainee = c.trainee)
      FROM consent c
      WHERE id IN (SELECT max(id) FROM consent WHERE ?1 IN ('', trainee) GROUP BY trainee)
      ORDER BY trainee)",
                         trainee);
}

}  // namespace davit::store
