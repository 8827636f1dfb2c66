#pragma once

#include <string>
#include <string_view>

/// Letters beyond ASCII, whatever the user's locale. Texts are UTF-8.
namespace davit::store {

/// The same for texts that differ only in letter case, or in how their letters are composed.
std::string folded(std::string_view text);

std::string in_capitals(std::string_view text);
std::string in_small_letters(std::string_view text);

/// With each accent in its letter (NFC), and after it (NFD).
std::string composed(std::string_view text);
std::string decomposed(std::string_view text);

/// Whether the character that holds the byte `at` could carry on a word. A curly quote or a dash
/// cannot; nor can a letter that has no case, since many such scripts put no space between words.
bool is_in_word(std::string_view text, std::size_t at);

}  // namespace davit::store
