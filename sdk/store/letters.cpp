#include "davit/store/letters.hpp"

#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include <cstdlib>
#include <memory>

#include "davit/wire/records.hpp"

namespace davit::store {
namespace {

/// `make` gives a text that it has allocated, and its size.
template <class Make>
std::string taken_from(Make make) {
  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t, decltype(&std::free)> result(make(&size), std::free);
  if (!result) throw std::bad_alloc();
  return {result.get(), result.get() + size};
}

std::string mapped(decltype(&u8_casefold) map, uninorm_t form, std::string_view text) {
  return taken_from([&](std::size_t* size) {
    return map(wire::bytes_of(text).data(), text.size(), nullptr, form, nullptr, size);
  });
}

std::string normalised(uninorm_t form, std::string_view text) {
  return taken_from([&](std::size_t* size) {
    return u8_normalize(form, wire::bytes_of(text).data(), text.size(), nullptr, size);
  });
}

}  // namespace

std::string folded(std::string_view text) { return mapped(u8_casefold, UNINORM_NFKC, text); }
std::string in_capitals(std::string_view text) { return mapped(u8_toupper, nullptr, text); }
std::string in_small_letters(std::string_view text) { return mapped(u8_tolower, nullptr, text); }

std::string composed(std::string_view text) { return normalised(UNINORM_NFC, text); }
std::string decomposed(std::string_view text) { return normalised(UNINORM_NFD, text); }

bool is_in_word(std::string_view text, std::size_t at) {
  while (at > 0 && (text[at] & 0xC0) == 0x80) --at;
  ucs4_t c = 0;
  u8_mbtouc(&c, &wire::bytes_of(text)[at], text.size() - at);
  return uc_is_digit(c) || uc_is_property_cased(c) || uc_is_property_combining(c);
}

}  // namespace davit::store
