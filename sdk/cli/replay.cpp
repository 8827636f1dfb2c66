// The commands that send what is already in Davit's own form.

#include "console.hpp"
#include "davit/telemetry/compare.hpp"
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
  try {
    for (const wire::Words exercise : exercises) {
      // If the hub refuses the exercise, what joined it must not go to the one that has its id.
      const wire::Words joined = telemetry::joined_part(exercise);
      for (const wire::Words part : {exercise.first(exercise.size() - joined.size()), joined}) {
        outlet.send(part);
        outlet.flush();
      }
    }
    outlet.close();
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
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
