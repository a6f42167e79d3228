#include "policy/block_list.h"

#include <algorithm>
#include <vector>

#include "text/utf8.h"
#include "text/words.h"
#include "words/word_list.h"

namespace ec {
namespace {

constexpr size_t kLongestPhrase = 128;

ByteTrie all_entries(std::span<const std::string> more) {
  std::vector<std::string> entries = built_in_words("blocked");
  for (std::string& pronoun : built_in_words("pronouns")) entries.push_back(std::move(pronoun));
  for (const std::string& entry : more) {
    if (!trimmed(entry).empty()) entries.emplace_back(trimmed(entry));
  }
  return word_trie(entries);
}

// An apostrophe is a border here, so that "he" also matches "he's".
bool is_border(std::string_view text, size_t at) {
  return !are_of_one_word(character_before(text, at).code, character_at(text, at).code);
}

}  // namespace

BlockList::BlockList(std::span<const std::string> more) : entries_(all_entries(more)) {}

// The end of the longest entry below `node` that matches from `at`, or 0.
size_t BlockList::match_end(ByteTrie::Node node, std::string_view text, size_t at) const {
  size_t end = 0;
  while (at < text.size()) {
    const auto next = entries_.child(node, text[at++]);
    if (!next) break;
    node = *next;
    const auto wildcard = entries_.child(node, '*');
    if ((wildcard && entries_.is_entry(*wildcard)) ||
        (entries_.is_entry(node) && is_border(text, at))) {
      end = at;
    }
  }
  return end;
}

bool BlockList::matches(std::string_view text, size_t from, size_t to) const {
  const auto inside_words = entries_.child(ByteTrie::kRoot, '*');
  const size_t first = last_word_start(head_of(text, from - std::min(from, kLongestPhrase)));
  for (const Word& word : find_words(text, first)) {
    if (word.begin >= to) break;
    const size_t needed_end = word.end > from ? 0 : from;
    if (match_end(ByteTrie::kRoot, text, word.begin) > needed_end) return true;
    for (size_t at = word.begin; inside_words && word.end > from && at < word.end; ++at) {
      if (match_end(*inside_words, text, at) > 0) return true;
    }
  }
  return false;
}

}  // namespace ec
