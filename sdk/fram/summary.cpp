// The stored form of profiles and timelines.

#include "davit/error.hpp"
#include "davit/fram/profile.hpp"
#include "davit/schemas/profile_generated.h"

namespace davit::fram {
namespace {

namespace stored = fb::profile;

template <class Table>
std::vector<std::uint8_t> finish(flatbuffers::FlatBufferBuilder& builder,
                                 flatbuffers::Offset<Table> root) {
  builder.Finish(root);
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

void require_sound(bool sound) {
  if (!sound) throw Error("a run's FRAM summary is damaged; `davit rescore` rebuilds it");
}

template <class Table>
const Table& verified(std::span<const std::uint8_t> bytes) {
  require_sound(flatbuffers::Verifier(bytes.data(), bytes.size()).VerifyBuffer<Table>());
  return *flatbuffers::GetRoot<Table>(bytes.data());
}

}  // namespace

std::vector<std::uint8_t> encode(const Profile& profile) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<stored::Usage>> couplings;
  couplings.reserve(profile.couplings.size());
  for (const auto& [coupling, label, count, silence_s, silence_from_s] : profile.couplings) {
    couplings.push_back(stored::CreateUsage(
        builder, builder.CreateSharedString(coupling.from), builder.CreateSharedString(coupling.to),
        coupling.aspect, builder.CreateSharedString(label), count, silence_s, silence_from_s));
  }
  std::vector<stored::Transition> transitions;
  transitions.reserve(profile.transitions.size());
  for (const auto& [previous, next, count] : profile.transitions) {
    transitions.emplace_back(previous, next, count);
  }
  return finish(builder, stored::CreateProfileDirect(builder, profile.length_s, &profile.embedding,
                                                     &couplings, &transitions));
}

std::vector<std::uint8_t> encode(const Timeline& timeline) {
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder, stored::CreateTimelineDirect(builder, &timeline.t, &timeline.coupling));
}

Profile decode_profile(std::span<const std::uint8_t> bytes) {
  const auto& from = verified<stored::Profile>(bytes);
  Profile profile{from.length_s(), {from.embedding()->begin(), from.embedding()->end()}, {}, {}};
  profile.couplings.reserve(from.couplings()->size());
  for (const stored::Usage* usage : *from.couplings()) {
    profile.couplings.push_back({{usage->from()->str(), usage->to()->str(), usage->aspect()},
                                 usage->label()->str(),
                                 usage->count(),
                                 usage->silence_s(),
                                 usage->silence_from_s()});
  }
  profile.transitions.reserve(from.transitions()->size());
  for (const stored::Transition* step : *from.transitions()) {
    require_sound(std::max(step->previous(), step->next()) < profile.couplings.size());
    profile.transitions.push_back({step->previous(), step->next(), step->count()});
  }
  return profile;
}

Timeline decode_timeline(std::span<const std::uint8_t> bytes) {
  const auto& from = verified<stored::Timeline>(bytes);
  require_sound(from.t()->size() == from.coupling()->size());
  return {{from.t()->begin(), from.t()->end()}, {from.coupling()->begin(), from.coupling()->end()}};
}

}  // namespace davit::fram
