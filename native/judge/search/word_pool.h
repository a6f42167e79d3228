// The words that could stand at one place, each with its chance of being meant.
//
// The model gives the chance of a word's first token, and the lexicon shares that among the words
// that start with it. So one node serves a whole word, however it is typed, and a key inside a word
// needs no pass.
#pragma once

#include <string_view>

#include "judge/search/word_place.h"
#include "sources/lexicon/slips.h"

namespace ec {

// A small model is too sure that a word will not come. So a word has this share of its chance by
// its count alone. One of the mail has kRepeated more, unless its count is over kCommonCount.
constexpr double kAnyWord = 0.03, kRepeated = 0.001, kCommonCount = 300;

class WordPool {
 public:
  struct Word {
    Text unit;  // with its space
    double mass;
    double whole_mass;               // if the writer has typed it to its end
    double whole_cost = 0;           // of the slips, if so
    Source source = Source::kModel;  // the profile, an entry or the mail, where one has offered it
  };

  // The scene must outlive it.
  WordPool(Scene& scene, const WordPlace& place);

  // Those that start with the typed letters. With `corrects`, they may differ in capitals, accents
  // and apostrophes.
  void add_completions(bool corrects);
  // Those that the typed letters are a slip for, if they could have a mass of `least`.
  void add_mended(const Keying& keying, double least, bool is_for_bar);
  // Of those, only the lexicon's single words, whose slips cost at most `most`.
  void add_near(const Slips& slips, double most, bool may_go_on);

  // Likeliest first. The typed word is among them if it is known.
  Wiped<Word> ranked() const;
  // Of the typed letters being a word that nothing knows, or the start of one.
  double unknown_mass(bool is_whole) const;

 private:
  static constexpr size_t kLongestWord = 40;

  struct Form {
    Text form;
    double count;  // 0 if the lexicon lacks it
    bool is_in_context;
  };

  double chance_of_token(Token token) const;
  double chance_of(std::string_view lead, std::string_view word, const Form& source) const;
  Text cased(std::string_view form) const;
  void add(std::string_view lead, const Form& source, double slip_cost, bool is_whole);
  void add_entry(std::string_view lead, uint32_t index, double slip_cost, bool is_whole);
  Word& add_unit(Text unit, double mass, bool is_whole, double cost = 0);
  void add_likely_tokens();
  void add_offers();
  void add_mended_entries(const Slips& slips, double most, bool may_go_on);
  void add_mended_own_words(const Slips& slips, double most);
  void add_run_ons(const Keying& keying, double most);
  Wiped<Form> context_words(const Stroke* first = nullptr) const;

  Workspace& workspace_;
  Scene& scene_;
  const Lexicon& lexicon_;
  const SlipCosts& costs_;
  const WordPlace place_;
  const std::string_view lead_;   // of `begun`: its space
  const std::string_view typed_;  // and the rest
  const Text key_;
  const Offers offers_;
  const bool starts_sentence_;
  const bool is_in_capitals_;
  const std::string_view apostrophe_;
  bool corrects_ = false;
  Wiped<Form> context_words_;
  Wiped<uint32_t> completions_;  // the entries that were added with no slip
  Wiped<Word> words_;
};

// Leaves the likeliest of the words that differ only in case, with the mass of them all. They must
// be ranked, and are so afterwards.
void keep_one_case(Wiped<WordPool::Word>& words);

// Turns each mass into its share of them all and of `other`.
void share_out(Wiped<WordPool::Word>& words, double other);

// With its mass as its chance. With `replaces`, it takes the place of the typed word even where it
// starts with it.
Proposal proposal_of_word(const Scene& scene, const WordPool::Word& word, bool replaces);

}  // namespace ec
