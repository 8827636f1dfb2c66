#include "consignment.hpp"
#include "davit/error.hpp"
#include "davit/store/recordings.hpp"
#include "davit/telemetry/json.hpp"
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

void export_telemetry(store::Store& store, const std::string& exercise, std::ostream& out) {
  wire::Records records;
  {
    const store::Snapshot snapshot(store);
    const auto recording = store::recording_of(store, exercise);
    if (!recording)
      throw Error("there is no exercise \"{}\"; `davit exercises` lists them", exercise);
    records = store::unpack(store::load_recording(store, *recording));
  }
  std::uint64_t seq = 0;
  for (const wire::Record record : wire::Each{records}) {
    std::string line = telemetry::to_json(record.message());
    seq += record.lost_before();
    // A jump in seq is how a file shows a gap.
    if (record.lost_before() > 0) line.insert(line.size() - 1, fmt::format(",\"seq\":{}", seq));
    out << line << '\n';
    ++seq;
  }
}

}  // namespace davit::records
