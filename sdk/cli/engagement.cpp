#include "engagement.hpp"

#include <unistd.h>

#include <algorithm>

#include "console.hpp"
#include "davit/debrief/engagement.hpp"
#include "davit/engagement/postures.hpp"
#include "davit/store/copies.hpp"
#include "davit/store/names.hpp"
#include "davit/wire/check.hpp"
#include "engagement_text.hpp"
#include "outlet.hpp"

namespace davit::cli {
namespace {

namespace fs = std::filesystem;
using engagement::Frame;
using engagement::Keypoints;

constexpr std::size_t max_model_mib = 128;

void tell_warnings(const Json& view) {
  for (const Json& warning : view["warnings"]) tell("Warning: " + words(warning));
}

/// Says so before long work, not after it.
void require_writable(const fs::path& output, const records::Paths& inputs) {
  if (output.empty()) return;
  for (const fs::path& input : inputs) {
    if (std::error_code error; fs::equivalent(input, output, error))
      throw Error("{}: is an input, and would be overwritten; name another output",
                  output.string());
  }
  if (fs::is_directory(output)) throw Error("{}: is a folder; name a file", output.string());
  const fs::path place = fs::exists(output) ? output : fs::absolute(output).parent_path();
  if (::access(place.c_str(), W_OK) != 0)
    throw Error("{}: cannot be written: {}", output.string(), system::last_cause());
}

Json frames_view(const engagement::ImportedFrames& frames, std::vector<std::string> warnings = {}) {
  const auto seen =
      std::ranges::count_if(frames.keypoints, [](const Frame& f) { return f.posture.has_value(); });
  const auto all = std::ssize(frames.keypoints);
  if (frames.with_others > all / 5) {
    warnings.emplace_back(
        "Someone else is often in the picture. Pick out the operator with --region");
  } else if (seen == 0) {
    warnings.emplace_back(
        "The operator was never seen. Is the picture upright, and the region right?");
  }
  return {{"frames", all},
          {"operator", seen},
          {"away", all - seen - frames.with_others - frames.without_frame},
          {"others", frames.with_others},
          {"no_frame", frames.without_frame},
          {"warnings", warnings}};
}

void finish_frames(const Common& common, const Study& study, const Keypoints& keypoints,
                   const Json& view) {
  if (!study.output.empty()) system::write_file(study.output, engagement::keypoints_csv(keypoints));
  tell_warnings(view);
  show(common.json, view, frames_text);
}

std::vector<engagement::Rating> ratings_of(const Study& study) {
  std::vector<system::File> files;
  for (const fs::path& path : study.labels) files.push_back(table::load(path));
  return engagement::read_ratings(std::move(files), study.table);
}

bool is_table(const fs::path& path) {
  const std::string ending = table::simplified(path.extension().string());
  return ending == "csv" || ending == "tsv" || ending == "txt";
}

/// From a table, or else from pictures.
Keypoints keypoints_of(const Study& study, const std::function<bool(const Frame&)>& each = {}) {
  if (is_table(study.filming.source))
    return engagement::read_keypoints(table::load(study.filming.source), study.table);
  Filmed filmed = film(study.filming, each);
  tell_warnings(frames_view(filmed, filmed.warnings));
  return std::move(filmed.keypoints);
}

system::File model_file(const fs::path& path) {
  return {path.string(), system::read_file(path, max_model_mib)};
}

void adopt(const Common& common, const Study& study, const system::File& model) {
  store::Store store(common.data_folder());
  pipeline::Pipeline pipeline(store);
  records::adopt_model(pipeline, model, study.trainee, study.attachment.camera);
}

std::string states_csv(const Keypoints& keypoints, const engagement::Predictions& predictions) {
  std::string text = "t,state,unfamiliar\n";
  for (std::size_t i = 0; i < keypoints.size(); ++i) {
    const auto& p = predictions[i];
    text += p ? fmt::format("{},{},{:d}\n", keypoints[i].t, p->state, p->is_unfamiliar)
              : fmt::format("{},,\n", keypoints[i].t);
  }
  return text;
}

}  // namespace

void install_weights(const Common& common, const Study& study) {
  std::vector<std::string> arguments{"weights"};
  if (!study.weights_from.empty()) arguments.push_back("--from=" + study.weights_from);
  if (!study.output.empty()) arguments.push_back("--to=" + study.output.string());
  run_vision(arguments, [&](const nlohmann::json& line) {
    show(common.json, line, [](const Json& view) {
      return fmt::format("The pose weights are in {}, and their sums are right.\n",
                         words(view["folder"]));
    });
    return true;
  });
}

void find_poses(const Common& common, const Study& study) {
  const Filming& filming = study.filming;
  for (const fs::path& output : {study.output, fs::path(filming.preview)})
    require_writable(output, {filming.source});
  // A file's preview is its first frame with the operator, so the rest need not be read.
  const bool wants_all = !study.output.empty() || filming.is_live();
  const Filmed filmed = film(filming, [&](const Frame& f) { return wants_all || !f.posture; });
  Json view = frames_view(filmed, filmed.warnings);
  view.update({{"width", filmed.width}, {"height", filmed.height}});
  finish_frames(common, study, filmed.keypoints, view);
}

void import_openpose(const Common& common, const Study& study) {
  require_writable(study.output, study.openpose.paths);
  const engagement::ImportedFrames frames = engagement::read_openpose(study.openpose);
  finish_frames(common, study, frames.keypoints, frames_view(frames));
}

void show_labels(const Common& common, const Study& study) {
  show(common.json, engagement::ratings_json(ratings_of(study)), labels_text);
}

void train_model(const Common& common, const Study& study) {
  records::Paths inputs = study.labels;
  inputs.push_back(study.keypoints);
  for (const fs::path& output : {study.output, study.plot}) require_writable(output, inputs);
  if (!study.trainee.empty()) {
    store::Store store(common.data_folder());
    records::require_consent(store, study.trainee);
  }
  const Keypoints keypoints = engagement::read_keypoints(table::load(study.keypoints), study.table);
  const std::vector<engagement::Rating> ratings = ratings_of(study);
  engagement::Training training = study.training;
  training.on_progress = [](std::int64_t done, std::int64_t total) {
    show_progress("Searching the grid", done, total);
  };
  const engagement::Model model = engagement::train(keypoints, ratings, training);
  const std::string text = engagement::model_text(model);
  if (!study.output.empty()) system::write_file(study.output, text);
  if (!study.plot.empty())
    system::write_file(study.plot, engagement::plot(model, keypoints, ratings));
  if (!study.trainee.empty()) adopt(common, study, {"the model", text});

  Json view = model.evaluation;
  view.update({{"c", model.setting.c},
               {"gamma", model.setting.gamma},
               {"weight_0", model.setting.weight_0},
               {"movement", model.has_movement},
               {"smoothing", model.smoothing},
               {"agreement", engagement::ratings_json(ratings)["agreement"]}});
  tell_warnings(view);
  show(common.json, view, training_text);
}

void predict_states(const Common& common, const Study& study) {
  require_writable(study.output, {study.model, study.filming.source});
  const engagement::Model model = engagement::read_model(model_file(study.model));
  if (!model.is_usable() && !study.anyway) {
    throw Error(
        "{}: the model is not usable: on held-out time it did not clearly beat always naming the "
        "commonest state. Train it on more video, or give --anyway",
        study.model.string());
  }
  engagement::Predictor live(model, 1);
  std::string said;
  const auto say = [&](const Frame& frame) {
    const std::string now = prediction_words(live(frame));
    if (std::exchange(said, now) == now) return true;
    const std::string line = fmt::format("{}  {}", clock(frame.t), now);
    common.json ? tell(line) : print(line + '\n');
    return true;
  };
  const Keypoints keypoints =
      study.filming.is_live() ? keypoints_of(study, say) : keypoints_of(study);
  const engagement::Predictions predictions = engagement::predict(model, keypoints);
  if (!study.output.empty()) system::write_file(study.output, states_csv(keypoints, predictions));
  const engagement::Timeline timeline = engagement::timeline_of(keypoints, predictions);
  Json view = engagement::timeline_json(timeline);
  view["warnings"] = Json::array();
  if (!timeline.warning().empty()) view["warnings"].push_back(timeline.warning());
  tell_warnings(view);
  show(common.json, view, timeline_text);
}

void adopt_model(const Common& common, const Study& study) {
  adopt(common, study, model_file(study.model));
  show(common.json, {{"trainee", study.trainee}, {"camera", study.attachment.camera}},
       [](const Json& view) {
         return fmt::format("It is now the model of {} for the camera {}.\n",
                            words(view["trainee"]), words(view["camera"]));
       });
}

void attach_posture(const Common& common, const Study& study) {
  store::Store store(common.data_folder());
  pipeline::Pipeline pipeline(store);
  const auto [frames, warnings] =
      records::attach_posture(pipeline, study.attachment, [&] { return keypoints_of(study); });
  const Json view{{"frames", frames},
                  {"warnings", warnings},
                  {"engagement", debrief::engagement_view(store, study.attachment.exercise)}};
  tell_warnings(view);
  show(common.json, view, [](const Json& attached) {
    return fmt::format("Attached {}.\n{}", counted(attached["frames"], "frame"),
                       engagement_text(attached["engagement"]));
  });
}

void export_posture(const Common& common, const Study& study) {
  store::Store store(common.data_folder());
  const Keypoints keypoints =
      records::stored_posture(store, study.attachment.exercise, study.attachment.camera);
  finish_frames(common, study, keypoints, frames_view({keypoints}));
  store::note_copy_of(store, study.attachment.exercise, "posture", fs::absolute(study.output));
}

void feed_camera(const Common& common, const Study& study) {
  store::require_name("the camera's name", study.attachment.camera);
  require_writable(study.filming.preview, {study.filming.source});
  if (study.sending.station.empty() && study.sending.key.empty() && !std::getenv("DAVIT_KEY"))
    throw Error("give --station, with the name under which the simulator records");
  std::optional<Outlet> outlet;
  const auto publish = [&](const Frame& frame) {
    wire::Transcript messages;
    if (!outlet) {
      outlet.emplace(study.sending, Outlet::Input::camera);
      messages.add(fb::CreateJoin(messages.builder()));
    }
    engagement::add_posture(messages, {wire::now_s, frame.posture}, study.attachment.camera);
    outlet->send(messages.records());
    outlet->tell_trouble();
    return true;
  };
  const Filmed filmed = film(study.filming, publish, true);
  if (outlet) outlet->close();
  finish_frames(common, study, {}, frames_view(filmed, filmed.warnings));
}

void record_consent(const Common& common, const Study& study) {
  store::Store store(common.data_folder());
  pipeline::Pipeline pipeline(store);
  records::record_consent(pipeline, study.consent, study.is_new);
  show(common.json, debrief::consents_view(store, study.consent.trainee), consents_text);
}

void show_consents(const Common& common) {
  store::Store store(common.data_folder());
  show(common.json, debrief::consents_view(store), consents_text);
}

}  // namespace davit::cli
