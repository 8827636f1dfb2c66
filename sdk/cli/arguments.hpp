#pragma once

#include <CLI/CLI.hpp>
#include <array>

#include "commands.hpp"

/// Groups of commands, and the options that they share. Whatever is passed by reference must
/// outlive `app`.
namespace davit::cli {

void add_wiring_commands(CLI::App& app, const Common& common, Feed& feed);
/// After the wiring's, since it adds to `feed`.
void add_engagement_commands(CLI::App& app, const Common& common);
void add_fram_commands(CLI::App& app, const Common& common);
void add_ice_commands(CLI::App& app, const Common& common);
void add_export_commands(CLI::App& app, const Common& common);
void add_upkeep_commands(CLI::App& app, const Common& common);
void add_manual_commands(CLI::App& app);
void add_model_commands(CLI::App& app, const Common& common);
void add_network_commands(CLI::App& app, const Common& common);

/// Unlike CLI::Range, it refuses NaN.
CLI::Validator within(double least, double most);

void add_encoding(CLI::App& command, table::Options& options);
void add_table_options(CLI::App& command, table::Options& options);

/// --by and --reason.
std::array<CLI::Option*, 2> add_ruling(CLI::App& command, pipeline::Ruling& ruling);

void add_hub(CLI::App& command, Sending& sending);
void add_mapping(CLI::App& command, Feed& feed);
void add_particulars(CLI::App& command, feeds::Particulars& particulars,
                     const char* about_exercise);

}  // namespace davit::cli
