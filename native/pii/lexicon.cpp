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
    : Lexicon(read(list, sections)) {}

Lexicon::Lexicon(const Entries& entries)
    : trie_(*new ByteTrie(words_of(entries))), sections_(*new std::vector<uint8_t>) {
  sections_.reserve(entries.size());
  for (const auto& entry : entries) sections_.push_back(entry.second);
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
  Match match;
  for (auto node = trie_.child(ByteTrie::kRoot, comparable(text[at])); node;
       node = trie_.child(*node, comparable(text[at]))) {
    ++at;
    if (whole && letter(text[at - 1]) && letter(text[at])) continue;
    if (trie_.is_entry(*node)) match = {at, sections_[trie_.entries(*node).begin]};
  }
  return match;
}

bool is_common_word(const PlainText& text, size_t at) {
  static const Lexicon common("prose", {"common"});
  const auto match = common.word_at(text, at);
  return match && !digit(text[match.end]);
}

}  // namespace ec::pii
