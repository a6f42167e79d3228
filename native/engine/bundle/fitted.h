// Numbers that were fitted to a model, besides its trigger. A bundle may bring its own. The values
// here are those of the default model, and are what a bundle without them gets.
#pragma once

#include <array>
#include <span>

namespace ec {

// Each source of a profile weighs exp() of a sum of these, where the model weighs 1. They are
// maximum-likelihood values; docs/internals/memory.md has the method.
struct MemoryWeights {
  std::array<double, 8> orders = {-3.7, -2.8, -2.3, -3.3, -1.8, -2.2, -2.6, -2.6};  // of n-grams
  double words = -4.1;
  double neighbours = -2.8;
  double per_log_count = 0.3;
  double per_log_share = 0.65;  // of the commonest next unit
  double per_agreement = 0.4;
  double per_log_uncertainty = 1.1;
  double per_log_size = 0.18;
  double per_similarity = 4.6;
  double at_line_start = 1.05;
  double at_mail_start = 1.0;
  double neighbour_falloff = 18;
  // What each repeat of a long run adds: a factor, and the powers of its length, of the share that
  // agrees, and of the model's uncertainty.
  std::array<double, 4> repeat = {0.175, 2.2, 2.8, 1.6};
};

// Of the logistic regression that corrects a confidence under a profile.
using MemoryCorrection = std::array<double, 10>;

// How sure the pieces of a phrase must be.
struct PhraseLimits {
  // In log odds. It takes the place of the trigger's `last_chance`, for a first word of up to
  // `min_chars` characters.
  double last_chance = 0.5;
  // The least chance of a piece of the tail, once all before it is right. A mark saves only one
  // key. A formula is a stock phrase or a habit.
  double word = 0.44;
  double mark = 0.8;
  double word_of_formula = 0.2;
  double mark_of_formula = 0.4;
  // The least chance of the whole phrase, unless it ends with a formula.
  double whole = 0.2;
};

// Each is the negative logarithm of a chance. docs/internals/corrections.md has the method.
struct SlipCosts {
  double neighbour = 6;  // a key beside the right one
  double alike = 7;      // a vowel for a vowel, or a consonant of a like sound
  double other = 10;
  double dropped = 6;
  double undoubled = 5;
  double doubled = 5.5;
  double added_near = 7;  // a vowel, or a key beside the letter before or after it
  double added = 9.5;
  double swapped = 5.5;
  double at_start = 1.5;  // more, in the first letter
  double unfinished = 3;  // more, for a word that goes on beyond the typed letters
  double capital = 3;
  double apostrophe = 2.5;  // or an accent
  double space = 6;
  // Of a word that nothing knows, and of each of its letters after the first token.
  double unknown = 1;
  double unknown_name = -1.5;
  double unknown_letter = 2.6;
  // A correction's confidence is its share, in log odds, times `slope` less `doubt`.
  double slope = 0.8;
  double doubt = 0.3;
  double threshold = 0.6;
};

struct Fitted {
  MemoryWeights memory;
  MemoryCorrection correction = {-0.23, -0.07, -0.37, 0.29, 0.28, -0.15, 0.26, -0.15, 0.29, -0.39};
  PhraseLimits phrase;
  SlipCosts slips;

  // Calls `visit` with each entry's name in the manifest, and its numbers.
  template <class Visit>
  void for_each(const Visit& visit) {
    const auto one = [&](const char* name, double& value) { visit(name, std::span(&value, 1)); };
    visit("memory.orders", memory.orders);
    one("memory.words", memory.words);
    one("memory.neighbours", memory.neighbours);
    one("memory.per_log_count", memory.per_log_count);
    one("memory.per_log_share", memory.per_log_share);
    one("memory.per_agreement", memory.per_agreement);
    one("memory.per_log_uncertainty", memory.per_log_uncertainty);
    one("memory.per_log_size", memory.per_log_size);
    one("memory.per_similarity", memory.per_similarity);
    one("memory.at_line_start", memory.at_line_start);
    one("memory.at_mail_start", memory.at_mail_start);
    one("memory.neighbour_falloff", memory.neighbour_falloff);
    visit("memory.repeat", memory.repeat);
    visit("memory.correction", correction);
    one("phrase.last_chance", phrase.last_chance);
    one("phrase.word", phrase.word);
    one("phrase.mark", phrase.mark);
    one("phrase.word_of_formula", phrase.word_of_formula);
    one("phrase.mark_of_formula", phrase.mark_of_formula);
    one("phrase.whole", phrase.whole);
    one("slips.neighbour", slips.neighbour);
    one("slips.alike", slips.alike);
    one("slips.other", slips.other);
    one("slips.dropped", slips.dropped);
    one("slips.undoubled", slips.undoubled);
    one("slips.doubled", slips.doubled);
    one("slips.added_near", slips.added_near);
    one("slips.added", slips.added);
    one("slips.swapped", slips.swapped);
    one("slips.at_start", slips.at_start);
    one("slips.unfinished", slips.unfinished);
    one("slips.capital", slips.capital);
    one("slips.apostrophe", slips.apostrophe);
    one("slips.space", slips.space);
    one("slips.unknown", slips.unknown);
    one("slips.unknown_name", slips.unknown_name);
    one("slips.unknown_letter", slips.unknown_letter);
    one("slips.slope", slips.slope);
    one("slips.doubt", slips.doubt);
    one("slips.threshold", slips.threshold);
  }
};

}  // namespace ec
