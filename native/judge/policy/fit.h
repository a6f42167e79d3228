#pragma once

#include <cstddef>
#include <string_view>

#include "base/wiped.h"
#include "engine/bundle/manifest.h"

namespace ec {

// Whether text makes whole, well-spaced words between `typed` and `after`, which are normalised.
// All arguments must outlive it.
class Fit {
 public:
  Fit(const ContextTemplate& layout, std::string_view typed, std::string_view after);

  // False inside a word, and after a character that no word follows, such as '@'.
  bool has_room() const;

  // Whether some suggestion could start with these bytes. Only letters, single spaces, and
  // punctuation that belongs to a word pass: never a digit, a line break or markup.
  bool can_start_with(std::string_view bytes) const;

  // For text that passes can_start_with().
  bool can_end_after(std::string_view text) const;

  // Both of those. A text may also be one mark, or start on a new line, as a signature does. With
  // `follows_word`, it is a piece of a tail, which ends with its sentence.
  bool fits(std::string_view text, bool follows_word) const;
  // False if it would double a space.
  bool can_space(std::string_view text) const {
    return !typed_.ends_with(' ') || !text.starts_with(' ');
  }

  // Where the line goes on, its punctuation is the writer's.
  bool can_punctuate() const { return rest_of_line_.empty(); }

  // Whether it loops, or repeats `after` or a label of the context template.
  bool repeats(std::string_view text) const;
  // Whether its last word is the first of `after`.
  bool repeats_after(std::string_view text) const;

 private:
  const ContextTemplate& layout_;
  std::string_view typed_;
  std::string_view after_;
  std::string_view rest_of_line_;  // of `after`, trimmed
};

}  // namespace ec
