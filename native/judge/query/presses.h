// How the end of the typed text came to be written. Only a session whose host calls `press` knows.
#pragma once

#include <cstddef>

#include "sources/lexicon/keyboard.h"

namespace ec {

struct Presses {
  // One for each of the last characters of the typed text, back to the last space or line break
  // at most. There are fewer where some of those were pasted or taken from a suggestion.
  Strokes last;
  // The keys of the word before those, and the one space after it, as they were pressed: a
  // correction that was made since does not show here. Empty unless it may still be mended, and
  // `last` reaches back to it.
  Strokes earlier;
  size_t earlier_size = 0;  // the bytes that stand for them in the typed text now
  // Of the last few words that were pressed key by key, and those of them that stand corrected.
  size_t words = 0, mended = 0;
};

}  // namespace ec
