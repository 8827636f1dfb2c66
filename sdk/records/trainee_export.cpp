#include "davit/records/exports.hpp"
#include "davit/store/exchange.hpp"
#include "davit/telemetry/lines.hpp"
#include "editing.hpp"

namespace davit::records {
namespace {

Json row_of(const store::Cells& cells) {
  Json row = Json::object();
  for (const auto& [name, cell] : cells)
    std::visit([&, &column = name](const auto& value) { row[column] = value; }, cell);
  row.erase("password_hash");
  return row;
}

}  // namespace

void export_trainee(store::Store& store, const std::string& trainee, const std::string& debriefs,
                    std::ostream& out) {
  const store::Snapshot snapshot(store);
  const store::Callings classmates = store::classmates_of(store, trainee);
  Json tables = Json::object();
  store::each_row_about(store, trainee, [&](const std::string& table, const store::Cells& cells) {
    // The debriefs hold these, in a form that tells nothing of anyone else.
    if (table == "decision" || table == "signed_debrief" || table == "bookmark") return;
    Json row = row_of(cells);
    if (row.contains("recorded_trainee") && row["recorded_trainee"] != trainee)
      row["recorded_trainee"] = store::another_trainee;
    if (row.contains("text")) redact(row["text"], classmates, store::another_trainee);
    tables[table].push_back(std::move(row));
  });
  out << R"({"trainee":)" << line_of(trainee) << ",\n\"debriefs\":" << debriefs
      << ",\n\"tables\":" << line_of(tables) << ",\n\"telemetry\":{";

  const char* between = "\n";
  for (const store::Exercise& e : store::list_exercises(store, {.trainee = trainee})) {
    const auto has_free_text = [](wire::Record record) {
      const fb::Body type = record.message().body_type();
      return type == fb::Body::Begin || type == fb::Body::Bookmark || type == fb::Body::Custom ||
             record.message().unknown() != nullptr;
    };
    const wire::Records records =
        edit_messages(recorded(store, e.id), has_free_text, [&](Json& message) {
          if (message.value("trainee", trainee) != trainee) message.erase("background");
          if (message["type"] == "begin") message["trainee"] = trainee;
          for (const auto& member : message.items()) {
            const std::string& key = member.key();
            if (key != "type" && key != "exercise" && key != "trainee" && key != "started")
              redact(member.value(), classmates, store::another_trainee);
          }
        });
    out << std::exchange(between, ",\n") << line_of(e.id) << ':';
    const char* lead = "[\n";
    telemetry::write_lines(
        records, [&](const std::string& line) { out << std::exchange(lead, ",\n") << line; });
    out << ']';
  }
  out << "}}\n";
}

}  // namespace davit::records
