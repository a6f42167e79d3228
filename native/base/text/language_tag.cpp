#include "base/text/language_tag.h"

#include <algorithm>

#include "base/error.h"

namespace ec {

LanguageTag parse_language_tag(std::string_view tag) {
  constexpr size_t kLongestTag = 255, kLongestSubtag = 8;
  std::string folded(tag.substr(0, std::min(tag.find_first_of(".@"), kLongestTag + 1)));
  for (char& byte : folded) {
    byte = byte == '_'                  ? '-'
           : byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a')
                                        : byte;
  }
  if (tag.empty() || folded == "c" || folded == "posix") return {};
  LanguageTag parsed;
  bool is_sound = !folded.empty() && folded.size() <= kLongestTag, is_extended = false;
  for (size_t begin = 0; is_sound && begin <= folded.size();) {
    const std::string part = folded.substr(begin, folded.find('-', begin) - begin);
    const auto is_small = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    const auto is_allowed = [&](char byte) {
      return is_small(byte) || (byte >= '0' && byte <= '9');
    };
    is_sound =
        !part.empty() && part.size() <= kLongestSubtag && std::ranges::all_of(part, is_allowed);
    is_extended = is_extended || part.size() == 1;
    if (begin == 0) {
      // BCP 47 allows longer ones, but has none. "english" would be taken for another language.
      is_sound = is_sound && part.size() <= 3 && std::ranges::all_of(part, is_small);
      parsed.language = part == "und" ? "" : part;
    } else if (part.size() == 2 && !is_extended) {
      parsed.region = part;
    }
    begin += part.size() + 1;
  }
  if (!is_sound) refuse("language", "is no BCP 47 tag. Give one such as \"en\" or \"pt-BR\".");
  return parsed;
}

}  // namespace ec
