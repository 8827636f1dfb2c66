#include "davit/debrief/cohort.hpp"
#include "routes.hpp"

namespace davit::debrief {
namespace {

CohortOptions options_in(const Call& c) {
  CohortOptions options{c.text("scenario"),
                        c.text("from"),
                        c.text("to"),
                        c.text("group"),
                        c.flag("first"),
                        {},
                        c.maybe("linkage").value_or("average"),
                        c.count("clusters", 0),
                        c.count("matrix", 0),
                        c.flag("direction"),
                        c.flag("aspects")};
  if (c.maybe("compare") || c.maybe("with")) options.compare = {c.text("compare"), c.text("with")};
  return options;
}

}  // namespace

Routes cohort_routes() {
  return {get("/api/cohorts", Rank::staff, [](const Call& c) { return cohorts_view(c.store()); }),
          get("/api/cohort", Rank::staff,
              [](const Call& c) { return cohort_view(c.pipeline(), options_in(c)); }),
          get("/api/nearest", Rank::staff,
              [](const Call& c) { return nearest_view(c.pipeline(), c.exercise()); }),
          decision("/api/review", Rank::instructor, [](const Call& c) {
            return review_flag(c.pipeline(), c.ruling(), c.text("finding"));
          })};
}

}  // namespace davit::debrief
