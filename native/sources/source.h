#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ec {

// Where a suggestion's first word came from.
enum class Source : uint8_t { kModel, kMail, kProfile, kPhrases, kEntry };

// As hosts see them.
constexpr std::array kSourceNames = {"model", "mail", "profile", "phrases", "entry"};

// The host's or the writer's own text, which is offered as it was given.
inline bool is_given(Source source) {
  return source == Source::kPhrases || source == Source::kEntry;
}

inline const char* name_of(Source source) { return kSourceNames.at(static_cast<size_t>(source)); }

}  // namespace ec
