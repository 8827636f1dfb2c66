// A template: an adapter for exercises of the kind "docking", and a scorer of their trainees.

#include <davit/schemas/telemetry_generated.h>

#include <array>
#include <davit/plugin.hpp>

namespace {

using davit::plugin::Input;
using davit::plugin::none;
using davit::plugin::Output;

/// The one task is to touch the berth gently.
void adapt(const Input& in, const Output& out) {
  constexpr double limit_mps = 0.15;
  const davit::fb::Contact* hardest = nullptr;
  for (const davit::fb::Message* message : in.messages(davit::fb::GetMessage)) {
    const davit::fb::Contact* contact = message->body_as_Contact();
    if (contact == nullptr) continue;
    if (hardest == nullptr || contact->closing_mps() > hardest->closing_mps()) hardest = contact;
  }
  // What the data does not show is never a failure.
  const double mps = hardest != nullptr ? hardest->closing_mps().value_or(none) : none;
  const davit_verdict verdict = hardest == nullptr        ? DAVIT_NOT_ATTEMPTED
                                : !hardest->closing_mps() ? DAVIT_NOT_MEASURABLE
                                : mps <= limit_mps        ? DAVIT_PASS
                                                          : DAVIT_FAIL;
  out.task(
      {.task = "BERTH", .verdict = verdict, .judge = "rubric", .start_s = none, .end_s = none});
  if (hardest == nullptr) return;
  out.measure({.name = "contact_mps",
               .value = mps,
               .comparison = "<=",
               .limit = limit_mps,
               .source = "centre",
               .verdict = verdict,
               .t = *hardest->t()});
}

/// How many gentle dockings in a row the trainee has made, as of each.
void score(const Input& in, const Output& out) {
  double streak = 0;
  for (std::size_t i = 0; i < in.runs().size(); ++i) {
    for (const davit_finding& finding :
         std::span(in.runs()[i]->findings, in.runs()[i]->finding_count)) {
      if (finding.variable != std::string_view("BERTH")) continue;
      streak = finding.state == std::string_view("pass") ? streak + 1 : 0;
      out.score(i, "streak", streak);
    }
  }
}

}  // namespace

const davit_plugin* davit_plugin_entry() {
  static constexpr std::array<const char*, 2> topics{"contact", nullptr};
  static constexpr davit_plugin table{.size = sizeof table,
                                      .abi = DAVIT_PLUGIN_ABI,
                                      .name = "docking",
                                      .kind = "docking",
                                      .topics = topics.data(),
                                      .adapt = davit::plugin::guarded<adapt>,
                                      .scope = DAVIT_TRAINEE_SCOPE,
                                      .score = davit::plugin::guarded<score>};
  return &table;
}
