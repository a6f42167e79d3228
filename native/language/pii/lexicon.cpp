#include "language/pii/lexicon.h"

#include <algorithm>

#include "language/words/word_list.h"

namespace ec::pii {
namespace {

template <class Entries>
std::vector<std::string_view> words_of(const Entries& entries) {
  std::vector<std::string_view> words;
  words.reserve(entries.size());
  for (const auto& entry : entries) words.emplace_back(entry.first);
  return words;
}

char comparable(char c) { return c == '\n' || c == '-' || c == '_' ? ' ' : lowered(c); }

}  // namespace

Lexicon::Lexicon(std::string_view list, std::initializer_list<std::string_view> sections)
    : tables_(*new Tables(read(list, sections))) {}

Lexicon::Tables::Tables(const Entries& entries) : trie(words_of(entries)) {
  sections.reserve(entries.size());
  for (const auto& entry : entries) sections.push_back(entry.second);
}

Lexicon::Entries Lexicon::read(std::string_view list,
                               std::initializer_list<std::string_view> sections) {
  Entries entries;
  uint8_t index = 0;
  for (const std::string_view section : sections) {
    for (const std::string& line : built_in_section(list, section)) {
      std::string word(PlainText(line).view());
      std::ranges::transform(word, word.begin(), comparable);
      entries.emplace_back(std::move(word), index);
    }
    ++index;
  }
  std::ranges::sort(entries);
  return entries;
}

Lexicon::Match Lexicon::longest(const PlainText& text, size_t at, bool whole) const {
  const auto& [trie, sections] = tables_;
  Match match;
  for (auto node = trie.child(ByteTrie::kRoot, comparable(text[at])); node;
       node = trie.child(*node, comparable(text[at]))) {
    ++at;
    if (whole && letter(text[at - 1]) && letter(text[at])) continue;
    if (trie.is_entry(*node)) match = {at, sections[trie.entries(*node).begin]};
  }
  return match;
}

bool is_common_word(const PlainText& text, size_t at) {
  static const Lexicon common("prose", {"common", "month"});
  const auto match = common.word_at(text, at);
  return match && !digit(text[match.end]);
}

}  // namespace ec::pii
