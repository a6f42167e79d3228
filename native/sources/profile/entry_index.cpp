#include "sources/profile/entry_index.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/words.h"
#include "language/people/placeholders.h"

namespace ec {
namespace {

bool leads_with(EntryIndex::Keys keys, std::string_view folded) {
  return !keys.empty() && keys.front().folded == folded;
}

}  // namespace

EntryIndex::EntryIndex(const OwnEntries& entries) {
  const auto add_words = [](Wiped<Key>& keys, std::string_view text) {
    for (const Word& word : find_words(text))
      keys.push_back({fold_case(word.in(text)), Text(word.in(text))});
  };
  for (const OwnEntry& entry : entries) {
    const Text text = normalise(entry.text), shortcut = normalise(entry.shortcut);
    if (text.empty()) continue;
    (has_placeholder(text) ? with_names_ : plain_).push_back({fold_case(text), text});
    // The parts of a link or an address are no words.
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = std::min(text.find_first_of(" \n", begin), text.size());
      const std::string_view token = std::string_view(text).substr(begin, end - begin);
      if (token.find_first_of("/@{") == token.npos) add_words(words_, token);
    }
    if (shortcut.empty()) continue;
    shortcuts_.push_back({shortcut, text});
    add_words(shortcut_words_, shortcut);
    longest_shortcut_ = std::max(longest_shortcut_, shortcut.size());
  }
  for (Wiped<Key>* keys : {&plain_, &with_names_, &words_, &shortcut_words_, &shortcuts_})
    std::ranges::stable_sort(*keys, {}, &Key::folded);
  const auto is_same = [](const Key& one, const Key& other) { return one.folded == other.folded; };
  words_.erase(std::unique(words_.begin(), words_.end(), is_same), words_.end());
}

EntryIndex::Keys EntryIndex::keys_starting(const Wiped<Key>& keys, std::string_view start) {
  const auto head = [&](const Key& key) {
    return std::string_view(key.folded).substr(0, start.size());
  };
  const auto first = std::ranges::lower_bound(keys, start, {}, head);
  return {first, std::ranges::upper_bound(first, keys.end(), start, {}, head)};
}

bool EntryIndex::has_word(std::string_view word) const {
  return leads_with(words_starting(word), word);
}

bool EntryIndex::is_kept_as_typed(std::string_view word) const {
  return leads_with(starting(word), word) || leads_with(keys_starting(shortcut_words_, word), word);
}

std::string_view EntryIndex::expansion_of(std::string_view shortcut) const {
  const auto found = std::ranges::lower_bound(
      shortcuts_, shortcut, {}, [](const Key& key) { return std::string_view(key.folded); });
  if (found == shortcuts_.end() || found->folded != shortcut) return {};
  return found->text;
}

}  // namespace ec
