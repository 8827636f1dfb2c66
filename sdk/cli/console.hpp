#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Results go to standard output, and all else to standard error.
namespace davit::cli {

/// Users' text must not be able to drive the terminal, so control characters become '?'.
std::string printable(std::string_view text);

void print(std::string_view text);
void tell(std::string_view line);
void tell_failure(const char* message) noexcept;

/// Throws if standard output could not take everything.
void finish_output();

/// Says nothing of work that is over in a moment. After that it redraws one line on a terminal,
/// and elsewhere adds a line every few seconds.
void show_progress(std::string_view doing, std::int64_t done, std::int64_t total);

/// Rows with their columns lined up, each starting with `indent`.
std::string columns(const std::vector<std::vector<std::string>>& rows,
                    std::string_view indent = "");

/// "1 exercise", "2 exercises".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace davit::cli
