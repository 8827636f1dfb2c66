#include "parts.hpp"

namespace davit::debrief {

Json decisions_view(Store& store, const pipeline::Decisions& decisions) {
  Json list = Json::array();
  for (const store::Decision& decision : decisions) list.push_back(json_of(store, decision));
  return list;
}

Json audit_view(Store& store, const store::DecisionFilter& filter) {
  const store::Snapshot snapshot(store);
  if (filter.exercise.empty()) return decisions_view(store, store::list_decisions(store, filter));

  store::get_exercise(store, filter.exercise);
  Json list = decisions_view(store, store::list_decisions(store, filter));
  for (Json& row : list) {
    if (row["action"] == "sign")
      row["signed"] = Json::parse(store::signed_debrief(store, row["decision"]));
  }
  return list;
}

}  // namespace davit::debrief
