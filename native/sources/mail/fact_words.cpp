#include "sources/mail/fact_words.h"

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "language/words/word_list.h"

namespace ec {
namespace {

void add_words(std::string_view line, std::vector<std::string>& words) {
  for (size_t at = 0; at < line.size(); at += words.back().size() + 1) {
    words.emplace_back(line.substr(at, line.find(' ', at) - at));
  }
}

ByteTrie section_trie(std::string_view section) {
  std::vector<std::string> words;
  for (const std::string& line : built_in_section("facts", section)) add_words(line, words);
  return word_trie(words);
}

}  // namespace

FactWords::FactWords()
    : measures(section_trie("measures")),
      references(section_trie("references")),
      negations(section_trie("negations")),
      exclusions(section_trie("exclusions")),
      departures(section_trie("departures")),
      decisions(section_trie("decisions")),
      cheer(section_trie("cheer")),
      bad_news(built_in_section("facts", "bad news")) {
  const auto add = [&](std::string_view section, FactKind kind, bool has_capital) {
    for (const std::string& line : built_in_section("facts", section)) {
      std::vector<std::string> words;
      add_words(line, words);
      const std::string offered(has_capital ? capitalised(words[0]) : Text(words[0]));
      for (const std::string& word : words)
        forms[std::string(fold_case(word))] = {kind, offered, starts_with_capital(word)};
    }
  };
  add("months", FactKind::kMonth, true);
  add("weekdays", FactKind::kDay, true);
  add("near days", FactKind::kDay, false);
  add("counts", FactKind::kCount, false);
}

// Never destroyed: the worker may still run while the host exits.
const FactWords& fact_words() {
  static const FactWords& words = *new FactWords;
  return words;
}

}  // namespace ec
