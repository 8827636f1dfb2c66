#pragma once

#include <cstdint>
#include <vector>

namespace davit::system {

/// `size` zeros, with room for `spare` more. A large one is asked for in huge pages, since faulting
/// in a whole exercise 4 KiB at a time takes longer than filling it.
std::vector<std::uint64_t> zeroed_words(std::size_t size, std::size_t spare = 0);

}  // namespace davit::system
