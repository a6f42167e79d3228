#include "pii/lexicon.h"

#include <algorithm>

#include "words/word_list.h"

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
  const auto* section = sections.end();
  for (const std::string& line : built_in_words(list)) {
    if (line.front() == '[' && line.back() == ']') {
      section = std::ranges::find(sections, std::string_view(line).substr(1, line.size() - 2));
    } else if (section != sections.end()) {
      std::string word(PlainText(line).view());
      std::ranges::transform(word, word.begin(), comparable);
      entries.emplace_back(std::move(word), static_cast<uint8_t>(section - sections.begin()));
    }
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
  static const Lexicon common("prose", {"common"});
  const auto match = common.word_at(text, at);
  return match && !digit(text[match.end]);
}

}  // namespace ec::pii
