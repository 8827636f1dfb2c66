#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "davit/store/store.hpp"
#include "davit/wire/records.hpp"

/// Consent, posture, and the engagement that is derived from it. Whatever is written here for a
/// trainee who has not consented is dropped.
namespace davit::store {

/// The camera of a posture that names none.
constexpr const char* usual_camera = "main";

struct Consent {
  std::string trainee;
  bool is_given;
  std::string by;
  std::string reason;
  std::string made;
  /// What is held for the trainee now.
  std::int64_t frames = 0;
  std::int64_t models = 0;
};

/// A withdrawal deletes the trainee's posture, models and engagement, and owes a scrub.
void add_consent(Write& write, const Consent& consent);
bool has_consented(Store& store, std::string_view trainee);

/// Each trainee's latest; or only one trainee's.
std::vector<Consent> consents(Store& store, std::string_view trainee = {});

/// Whether a message is a posture, or of an unknown type that has a posture's fields.
bool is_posture(const fb::Message& message);

/// Whether input that could not be read shows any sign of holding a posture.
bool may_hold_posture(wire::Bytes input);

struct Parted {
  wire::Records postures;
  wire::Records others;
  /// How many messages were lost after the last of the others.
  std::uint64_t lost_after = 0;
};

/// Nothing if there is no posture among them.
std::optional<Parted> part_postures(wire::Words records);

/// Stores those that are valid. False if the exercise has no trainee who has consented.
bool add_postures(Write& write, std::string_view exercise, wire::Words postures);

void delete_postures(Write& write, std::string_view exercise, std::string_view camera);

std::vector<std::string> cameras_of(Store& store, std::string_view exercise);

/// As a further source would have sent them, starting with its join.
wire::Records load_postures(Store& store, std::string_view exercise, std::string_view camera);

/// Has the trainee's exercises scored again.
void save_engagement_model(Write& write, std::string_view trainee, std::string_view camera,
                           std::string_view content);

/// The model of an exercise's trainee; empty if there is none.
std::string engagement_model_for(Store& store, std::string_view exercise, std::string_view camera);

struct Engagement {
  struct Segment {
    double start_s;
    double end_s;
    std::int64_t state;
  };

  std::string camera;
  std::int64_t frames = 0;
  std::int64_t seen = 0;
  std::int64_t unfamiliar = 0;
  double end_s = 0;
  std::optional<double> accuracy;
  std::optional<double> majority_accuracy;
  std::string model_sha256;
  std::string library_sha256;
  std::string warning;
  std::vector<Segment> segments;
};

void save_engagement(Write& write, std::string_view exercise, const std::vector<Engagement>& found);
std::vector<Engagement> engagement_of(Store& store, std::string_view exercise);

}  // namespace davit::store
