// Numbers that were fitted to a model, besides its ranker. A bundle may bring its own. The values
// here are what a bundle without them gets.
#pragma once

#include <array>
#include <span>
#include <string>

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
  double per_repetition = 4;
  double per_similarity = 4.6;
  double at_line_start = 1.05;
  double at_mail_start = 1.0;
  double neighbour_falloff = 18;
  // What each repeat of a long run adds: a factor, and the powers of its length, of the share that
  // agrees, and of the model's uncertainty.
  std::array<double, 4> repeat = {0.175, 2.2, 2.8, 1.6};
};

// How sure a suggestion must be in one style. `export --calibrate` fits all of them.
struct GateLimits {
  double threshold;  // for a first word
  // These three move the threshold, in log odds: down for a word of up to `min_chars` characters,
  // up for each character by which `min_chars` exceeds 3, and up for a word whose space is not
  // typed yet.
  double last_chance;
  double longer = 0;
  double early = 0;
  double with_profile = 0;  // and this raises it for a writer whose profile has mail
  // The least chance of a later piece, once all before it is right. A mark saves only one key.
  double word;
  double mark;
  // These lower it, in log odds: by the logarithm of a word's length over 4, and where the text
  // would otherwise be too short to show.
  double per_length = 0;
  double rescue = 0;
  double whole = 0;  // the least chance of a whole phrase, unless it ends with a formula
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
  // That what looks like a misspelling, or like two words, is a word of its own.
  double known_misspelling = 13;
  double known_run_on = 8;
  // By how much less an unknown word costs for each one just before it, as in chat or another
  // language.
  double after_unknown = 3;
};

constexpr size_t kReadingFeatures = 34;

struct Fitted {
  MemoryWeights memory;
  GateLimits cautious = {
      .threshold = 0.82, .last_chance = 0.8, .word = 0.8, .mark = 0.95, .rescue = 2};
  GateLimits phrase = {
      .threshold = 0.82, .last_chance = 0.5, .word = 0.44, .mark = 0.8, .whole = 0.2};
  double correction_threshold = 0.65;
  SlipCosts slips;
  // The weights of a reading's features, as they were fitted to the default model.
  // docs/internals/corrections.md has the method.
  std::array<double, kReadingFeatures> readings = {
      0.702,  0.473, 0.476, 0.373, -0.886, -0.786, 0.22,   0.783,  -6.71, -0.132, 0.355, 1.205,
      0.244,  2.333, 2.09,  0.056, 0.631,  -1.351, -0.074, -0.971, -2.51, 0.049,  4.875, -0.872,
      -0.564, 0.056, 1.967, 0.883, 0.273,  0.662,  -0.391, 2.43,   3.544, 0.373};

  // Calls `visit` with each entry's name in the manifest, and its numbers.
  template <class Visit>
  void for_each(const Visit& visit) {
    const auto one = [&](const std::string& name, double& value) {
      visit(name.c_str(), std::span(&value, 1));
    };
    visit("memory.orders", memory.orders);
    one("memory.words", memory.words);
    one("memory.neighbours", memory.neighbours);
    one("memory.per_log_count", memory.per_log_count);
    one("memory.per_log_share", memory.per_log_share);
    one("memory.per_agreement", memory.per_agreement);
    one("memory.per_log_uncertainty", memory.per_log_uncertainty);
    one("memory.per_log_size", memory.per_log_size);
    one("memory.per_repetition", memory.per_repetition);
    one("memory.per_similarity", memory.per_similarity);
    one("memory.at_line_start", memory.at_line_start);
    one("memory.at_mail_start", memory.at_mail_start);
    one("memory.neighbour_falloff", memory.neighbour_falloff);
    visit("memory.repeat", memory.repeat);
    const auto gate = [&](const std::string& style, GateLimits& limits) {
      one(style + ".threshold", limits.threshold);
      one(style + ".last_chance", limits.last_chance);
      one(style + ".longer", limits.longer);
      one(style + ".early", limits.early);
      one(style + ".with_profile", limits.with_profile);
      one(style + ".word", limits.word);
      one(style + ".mark", limits.mark);
      one(style + ".per_length", limits.per_length);
      one(style + ".rescue", limits.rescue);
      one(style + ".whole", limits.whole);
    };
    gate("cautious", cautious);
    gate("phrase", phrase);
    one("correction.threshold", correction_threshold);
    visit("correction.readings", readings);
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
    one("slips.known_misspelling", slips.known_misspelling);
    one("slips.known_run_on", slips.known_run_on);
    one("slips.after_unknown", slips.after_unknown);
  }
};

}  // namespace ec
