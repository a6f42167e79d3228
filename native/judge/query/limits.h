// The caps on a call's text, tokens and results. None depends on what is cached.
#pragma once

#include <cstddef>

namespace ec {

constexpr size_t kLargestInput = size_t{16} << 20U;  // bytes in any one string

constexpr size_t kAfterBytes = 128;

// Under 1,000, so that a host may pass only that many characters.
constexpr size_t kWindowBytes = 900;
constexpr size_t kWindowTokens = 256;
constexpr size_t kTypedBytes = 1000;
constexpr size_t kFragmentBytes = 48;

constexpr size_t kMostCuts = 6;    // ways to split the fragment into tokens
constexpr size_t kMostSteps = 20;  // tokens in a suggestion
constexpr size_t kMostCandidates = 12;
constexpr size_t kMostExplained = 6;
constexpr size_t kCautiousWords = 8, kPhraseWords = 12;  // unless the host asks otherwise

// The tokens that may follow the context on one path of the tree, with two to spare.
constexpr size_t kDraftPositions = kWindowTokens + kFragmentBytes + kMostSteps + 2;

}  // namespace ec
