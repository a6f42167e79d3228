// The rows of tokens that write one of a host's options at the cursor.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "judge/search/scene.h"

namespace ec {

// No text starts with two paths of one option, so their probabilities add up.
struct OptionPath {
  // The option's first word, as the profile and the names know it.
  struct FirstWord {
    Text unit;
    size_t typed_size;  // of its bytes, those that stand before the cursor
    size_t begin, end;  // among the tokens
  };

  Tokens tokens;
  // What the token after them starts with. With none, that token ends the word.
  std::optional<ByteTrie::Node> rest = {};
  double weight = 1;  // the chance of the host's spelling, where these tokens have another case
  std::optional<FirstWord> first_word = {};
};

class OptionPaths {
 public:
  // The scene must outlive it.
  explicit OptionPaths(const Scene& scene);

  // The tokens of the typed text that no option changes. Every path follows them.
  const Tokens& trunk() const { return trunk_; }
  // The typed text, in the case in which the model reads it.
  std::string_view typed() const { return typed_; }
  // Normalised, and without the spaces at its ends that say nothing.
  Text plain(std::string_view option) const;
  // `option` is plain. Refuses one for which the model has no room.
  Wiped<OptionPath> of(std::string_view option) const;

 private:
  void add(std::string_view spelling, double weight, Wiped<OptionPath>& paths) const;
  std::optional<OptionPath::FirstWord> first_word(std::string_view text,
                                                  const Tokens& tokens) const;

  const Scene& scene_;
  std::string_view typed_, fragment_;
  Tokens trunk_;
  size_t room_ = 0;  // for the tokens of a path
};

}  // namespace ec
