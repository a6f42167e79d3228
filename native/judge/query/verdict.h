#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ec {

// What became of a proposal. docs/suggestions.md explains each.
enum class Verdict : uint8_t {
  kShown,
  kOutranked,
  kUnsure,
  kTooShort,
  kMisfit,
  kUnknownWord,
  kWrongName,
  kContradicted,
  kRepeat,
  kRejected,
  // From here on, the text is withheld too.
  kPrivate,
  kConfidential,
  kPronoun,
  kBlocked,
};

constexpr std::array kVerdictNames = {"shown",   "outranked",    "unsure",     "too short",
                                      "misfit",  "unknown word", "wrong name", "contradicted",
                                      "repeat",  "rejected",     "private",    "confidential",
                                      "pronoun", "blocked"};

inline const char* name_of(Verdict verdict) {
  return kVerdictNames.at(static_cast<size_t>(verdict));
}

inline bool withholds_text(Verdict verdict) { return verdict >= Verdict::kPrivate; }

}  // namespace ec
