#include "consignment.hpp"
#include "davit/error.hpp"
#include "davit/store/names.hpp"
#include "davit/store/recordings.hpp"
#include "davit/store/retention.hpp"
#include "davit/telemetry/lines.hpp"

namespace davit::records {

Imported import_telemetry(pipeline::Pipeline& pipeline, const Paths& files,
                          const Progress& progress) {
  Consignment consignment(pipeline);
  for (std::size_t i = 0; i < files.size(); ++i) {
    telemetry::read_exercises(
        files[i], [&](const wire::Records& exercise) { consignment.add(files[i], exercise); });
    progress(i + 1, files.size());
  }
  return consignment.deliver();
}

Imported import_each(pipeline::Pipeline& pipeline, const Paths& files,
                     const std::function<wire::Records(const std::filesystem::path&)>& read,
                     const Progress& progress) {
  Consignment consignment(pipeline);
  for (std::size_t i = 0; i < files.size(); ++i) {
    consignment.add(files[i], read(files[i]));
    progress(i + 1, files.size());
  }
  return consignment.deliver();
}

wire::Records recorded(store::Store& store, const std::string& exercise) {
  const store::Snapshot snapshot(store);
  const auto recording = store::recording_of(store, exercise);
  if (!recording) throw Unknown("{}", store::not_found(store, store::Named::exercise, exercise));
  return store::read_recording(store, *recording);
}

void export_telemetry(store::Store& store, const std::string& exercise, std::ostream& out) {
  store::require_whole(store, exercise);
  telemetry::write_lines(recorded(store, exercise),
                         [&](const std::string& line) { out << line << '\n'; });
}

}  // namespace davit::records
