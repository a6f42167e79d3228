// Keeps the search from stepping round a withheld word.
//
// Once the word that the writer means is taken away, what is left is a stump, a misspelling or a
// wrong guess. Such a rival must be likely in its own right, or nothing is offered.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/text/dictionary.h"
#include "base/wiped.h"
#include "judge/query/verdict.h"

namespace ec {

class Rivals {
 public:
  // The writer chooses from a bar of candidates, so it keeps more than ghost text does.
  Rivals(bool is_bar, const Dictionary& dictionary) : is_bar_(is_bar), dictionary_(dictionary) {}

  void clear() { endings_.clear(); }
  // A text at which the search could stop, whether or not it passes the gate.
  void add(std::string_view text, double probability, Verdict verdict);

  bool may_show(std::string_view text, double probability) const;
  // A path less likely than this can neither be shown nor lift the silence.
  double floor() const;

 private:
  struct Ending {
    Text text;
    size_t stem;  // the size of all before its last piece
    double probability;
    Verdict verdict;
  };
  static bool has_rival_word(const Ending& ending, std::string_view text);
  bool is_likeliest(const Ending& ending) const;
  double least_for_rival(Verdict verdict) const;

  bool is_bar_;
  const Dictionary& dictionary_;
  Wiped<Ending> endings_;
};

}  // namespace ec
