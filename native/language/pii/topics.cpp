#include "language/pii/topics.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/text/folding.h"
#include "base/text/normalise.h"
#include "language/words/word_list.h"

namespace ec::pii {
namespace {

// Entries are matched against unaccented words with one space around each. So an entry without its
// first or last space also matches inside a word.
std::string pattern_of(std::string_view entry) {
  const Text text = normalise(entry);
  Text pattern = " ";
  for (const Word& word : find_words(text)) {
    append_unaccented(pattern, word.in(text));
    pattern += ' ';
  }
  if (entry.ends_with('*')) pattern.pop_back();
  return std::string(std::string_view(pattern).substr(entry.starts_with('*') ? 1 : 0));
}

using Entries = std::map<std::string, unsigned>;

Entries read_entries() {
  Entries entries;
  const auto add = [&](std::string_view list, std::string_view section, unsigned roles) {
    for (const std::string& entry : built_in_section(list, section))
      entries[pattern_of(entry)] |= roles;
  };
  for (const auto* topic : {"credential", "address", "birth"})
    add("topics", topic, 1U << Term::kTopic);
  add("topics", "spoken of", 1U << Term::kTopic | 1U << Term::kSpokenOf);
  add("topics", "with a value", 1U << Term::kMaybeTopic);
  add("topics", "no topic", 0);
  add("topics", "states a value", 1U << Term::kStates);
  add("topics", "points back", 1U << Term::kPointsBack);
  add("topics", "everyday", 1U << Term::kEveryday);
  add("topics", "home", 1U << Term::kPlace);
  add("streets", "after the name, also a word", 1U << Term::kPlace);
  add("cues", "maybe address", 1U << Term::kGoesTo);
  add("domains", "sure", 1U << Term::kDomain);
  add("prose", "common", 1U << Term::kEveryday);
  add("prose", "said of a password", 1U << Term::kEveryday);
  return entries;
}

ByteTrie trie_of(const Entries& entries) {
  std::vector<std::string_view> patterns;
  for (const auto& [pattern, roles] : entries) patterns.emplace_back(pattern);
  return ByteTrie(patterns);
}

class Topics {
 public:
  struct Match {
    size_t end = 0;
    unsigned roles = 0;
  };

  explicit Topics(const Entries& entries) : trie_(trie_of(entries)) {
    for (const auto& [pattern, roles] : entries) roles_.push_back(roles);
  }

  Match longest_at(std::string_view folded, size_t at) const {
    Match match;
    for (ByteTrie::Node node = ByteTrie::kRoot; at < folded.size(); ++at) {
      const auto next = trie_.child(node, folded[at]);
      if (!next) break;
      node = *next;
      if (trie_.is_entry(node)) match = {at + 1, roles_[trie_.entries(node).begin]};
    }
    return match;
  }

 private:
  ByteTrie trie_;
  std::vector<unsigned> roles_;  // by entry
};

// No entry that matches inside a word is shorter.
constexpr size_t kShortestInfix = 5;

}  // namespace

Wiped<Term> read_terms(std::string_view text) {
  // Never destroyed: the worker may still run while the host exits.
  static const Topics& topics = *new Topics(read_entries());
  Wiped<Term> terms;
  Wiped<size_t> spaces;  // the one before each word, and the last
  Text folded;
  folded.reserve(text.size() + 2);
  for (const Word& word : find_words(text)) {
    terms.push_back({word});
    spaces.push_back(folded.size());
    append_unaccented(folded += ' ', word.in(text));
  }
  spaces.push_back(folded.size());
  folded += ' ';

  for (size_t index = 0; index < terms.size();) {
    Topics::Match match = topics.longest_at(folded, spaces[index]);
    for (size_t at = spaces[index] + 1; match.end == 0 && at + kShortestInfix <= spaces[index + 1];
         ++at) {
      match = topics.longest_at(folded, at);
    }
    do {
      terms[index++].roles = match.roles;
    } while (index < terms.size() && spaces[index] + 1 < match.end);
  }
  return terms;
}

}  // namespace ec::pii
