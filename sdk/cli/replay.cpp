// The commands that send what is already in Davit's own form.

#include "console.hpp"
#include "davit/telemetry/lines.hpp"
#include "outlet.hpp"
#include "text.hpp"

namespace davit::cli {

void replay(const Common& common, const std::filesystem::path& file, const Sending& sending) {
  // The whole file is read first, so that a bad one sends nothing.
  std::vector<wire::Records> exercises;
  telemetry::read_exercises(
      file, [&](wire::Records exercise) { exercises.push_back(std::move(exercise)); });

  Outlet outlet(sending, Outlet::Input::file);
  for (const wire::Records& exercise : exercises) {
    outlet.send(exercise);
    outlet.flush();
  }
  outlet.close();
  show(common.json, {{"exercises", exercises.size()}, {"messages", outlet.sent()}},
       [](const Json& view) {
         return fmt::format("The hub has {} of {} on disk.\n", counted(view["messages"], "message"),
                            counted(view["exercises"], "exercise"));
       });
}

void deliver(const Common& common, const Sending& sending) {
  const davit_options options{.size = sizeof options,
                              .key_file = sending.key.empty() ? nullptr : sending.key.c_str()};
  if (davit_deliver(sending.to.c_str(), &options,
                    static_cast<std::uint32_t>(sending.timeout_s * 1000)) != DAVIT_OK) {
    throw Error("{}. Check that it runs, or give a longer --timeout", davit_last_error());
  }
  show(common.json, {{"to", sending.to}}, [](const Json& view) {
    return fmt::format("Nothing more waits for {}.\n", words(view["to"]));
  });
}

}  // namespace davit::cli
