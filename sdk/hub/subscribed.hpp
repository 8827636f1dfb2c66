#pragma once

#include <span>
#include <string>

#include "intake.hpp"

/// Messages from plain PUB sockets, which can neither be acknowledged nor asked for again.
namespace davit::hub {

constexpr std::string_view pub_source_prefix = "pub:";

/// Records one station's payloads, each JSON or a FlatBuffer, in the order given.
void take_published(Intake& intake, const std::string& station,
                    std::span<const std::string> payloads);

/// Keeps messages that cannot be taken, since nobody will send them again.
void set_aside(Intake& intake, const std::string& station, std::span<const std::string> payloads,
               const std::string& reason);

}  // namespace davit::hub
