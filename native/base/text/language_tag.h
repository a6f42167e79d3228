#pragma once

#include <string>
#include <string_view>

namespace ec {

// What matters here of a BCP 47 tag, in lower case.
struct LanguageTag {
  std::string language;  // empty if it is not known
  std::string region;
  bool operator==(const LanguageTag&) const = default;
};

// It also reads a system's locale, such as "en_GB.UTF-8". Refuses what is neither.
LanguageTag parse_language_tag(std::string_view tag);

}  // namespace ec
