#include "base/text/normalise.h"
#include "base/text/words.h"
#include "fuzzing.h"

void ec::fuzz(std::string_view input) {
  const Text text = normalise(input);
  require(normalise(text) == text);
  require(text.find('\r') == Text::npos);
  for (const size_t size : {3, 40}) {
    require(text.starts_with(normalise_head(input, size)));
    require(text.ends_with(normalise_tail(input, size)));
  }
  const Text folded = fold_case(text);
  for (const Word& word : find_words(folded))
    require(word.begin < word.end && word.end <= folded.size());
  require(last_word_start(text) <= text.size());
}
