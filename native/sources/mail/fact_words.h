// The lists of native/language/words/facts.txt.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/trie/byte_trie.h"
#include "sources/mail/facts.h"

namespace ec {

struct FactWords {
  struct Form {
    FactKind kind;
    std::string offered;
    bool needs_capital;
  };

  FactWords();

  std::map<std::string, Form, std::less<>> forms;  // by the word in lower case
  ByteTrie measures, references, negations, exclusions, departures, decisions, cheer;
  std::vector<std::string> bad_news;
};

const FactWords& fact_words();

}  // namespace ec
