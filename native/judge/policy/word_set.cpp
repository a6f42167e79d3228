#include "judge/policy/word_set.h"

#include <algorithm>
#include <vector>

#include "base/text/utf8.h"
#include "language/words/word_list.h"

namespace ec {
namespace {

constexpr size_t kLongestPhrase = 128;

ByteTrie trie_of(std::span<const std::string> entries) {
  std::vector<std::string> kept;
  for (const std::string& entry : entries) {
    if (!trimmed(entry).empty()) kept.emplace_back(trimmed(entry));
  }
  return word_trie(kept);
}

// An apostrophe is a border here, so that "he" also matches "he's".
bool is_border(std::string_view text, size_t at) {
  return !are_of_one_word(character_before(text, at).code, character_at(text, at).code);
}

}  // namespace

WordSet::WordSet(std::span<const std::string> entries) : entries_(trie_of(entries)) {}

// The end of the longest entry below `node` that matches from `at`, or 0.
size_t WordSet::walk(ByteTrie::Node node, std::string_view text, size_t at,
                     bool may_be_unfinished) const {
  size_t end = 0;
  bool has_space = false;
  while (at < text.size()) {
    has_space |= text[at] == ' ';
    const auto next = entries_.child(node, text[at++]);
    if (!next) return end;
    node = *next;
    const auto wildcard = entries_.child(node, '*');
    if ((wildcard && entries_.is_entry(*wildcard)) ||
        (entries_.is_entry(node) && is_border(text, at))) {
      end = at;
    }
  }
  return may_be_unfinished && has_space && entries_.child(node, ' ') ? at : end;
}

// The end of the longest entry that starts in the word, or 0.
size_t WordSet::match_end(std::string_view text, Word word, bool may_be_unfinished) const {
  size_t end = walk(ByteTrie::kRoot, text, word.begin, may_be_unfinished);
  if (const auto inside_words = entries_.child(ByteTrie::kRoot, '*')) {
    for (size_t at = word.begin; at < word.end; ++at) {
      end = std::max(end, walk(*inside_words, text, at, may_be_unfinished));
    }
  }
  return end;
}

Wiped<Word> WordSet::find(std::string_view text, size_t from, size_t to) const {
  const size_t first = last_word_start(head_of(text, from - std::min(from, kLongestPhrase)));
  Wiped<Word> found;
  for (const Word& word : find_words(text, first)) {
    if (word.begin >= to) break;
    const size_t end = match_end(text, word, false);
    if (end > (word.end > from ? 0 : from)) found.push_back({word.begin, std::max(end, word.end)});
  }
  return found;
}

Wiped<Word> WordSet::covered(std::string_view text) const {
  Wiped<Word> words = find_words(text);
  size_t end = 0;
  std::erase_if(words, [&](const Word& word) {
    end = std::max(end, match_end(text, word, true));
    return end <= word.begin;
  });
  return words;
}

}  // namespace ec
