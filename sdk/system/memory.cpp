#include "davit/system/memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace davit::system {

std::vector<std::uint64_t> zeroed_words(std::size_t size, std::size_t spare) {
  constexpr std::size_t huge_page = 2 << 20;
  std::vector<std::uint64_t> words;
  words.reserve(size + spare);
  void* start = words.data();
  std::size_t bytes = size * 8;
  if (bytes >= 16 * huge_page && std::align(huge_page, huge_page, start, bytes) != nullptr) {
    ::madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
  words.resize(size);
  return words;
}

}  // namespace davit::system
