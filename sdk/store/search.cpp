#include "search.hpp"

#include <codecvt>
#include <locale>

#include "davit/error.hpp"

namespace davit::store {

std::string containing(const std::string& words) {
  constexpr std::size_t max_bytes = 512;
  if (words.size() > max_bytes) throw Error("a search may be {} bytes long at most", max_bytes);
  if (words.empty()) return "*";
  static const std::locale unicode("C.UTF-8");
  std::wstring_convert<std::codecvt_utf8<wchar_t>> utf8("?", L"?");
  std::wstring pattern = L"*";
  for (const wchar_t letter : utf8.from_bytes(words)) {
    const wchar_t lower = std::tolower(letter, unicode);
    const wchar_t upper = std::toupper(letter, unicode);
    if (lower != upper) {
      pattern += {L'[', lower, upper, L']'};
    } else if (letter == L'*' || letter == L'?' || letter == L'[') {
      pattern += {L'[', letter, L']'};
    } else {
      pattern += letter;
    }
  }
  return utf8.to_bytes(pattern + L'*');
}

}  // namespace davit::store
