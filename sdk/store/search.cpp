#include "search.hpp"

#include <unicase.h>
#include <unistr.h>

#include <array>

#include "davit/error.hpp"
#include "davit/wire/records.hpp"

namespace davit::store {

std::string containing(const std::string& words) {
  constexpr std::size_t max_bytes = 512;
  if (words.size() > max_bytes) throw Error("a search may be {} bytes long at most", max_bytes);
  if (words.empty()) return "*";
  std::string pattern = "*";
  const auto add = [&](ucs4_t letter) {
    std::array<std::uint8_t, 4> bytes{};
    pattern.append(bytes.begin(), bytes.begin() + u8_uctomb(bytes.data(), letter, bytes.size()));
  };
  for (wire::Bytes rest = wire::bytes_of(words); !rest.empty();) {
    ucs4_t letter = 0;
    rest = rest.subspan(u8_mbtouc(&letter, rest.data(), rest.size()));
    const bool is_set =
        uc_tolower(letter) != uc_toupper(letter) || letter == '*' || letter == '?' || letter == '[';
    if (is_set) pattern += '[';
    add(uc_tolower(letter));
    if (!is_set) continue;
    add(uc_toupper(letter));
    pattern += ']';
  }
  return pattern + '*';
}

}  // namespace davit::store
