#pragma once

#include <string>
#include <string_view>

/// The web page, as it was bundled at build time.
namespace davit::debrief {

std::string served_page();
std::string_view page_script();
std::string_view page_style();

}  // namespace davit::debrief
