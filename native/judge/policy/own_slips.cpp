#include "judge/policy/own_slips.h"

#include <algorithm>
#include <cmath>

#include "base/text/casing.h"
#include "language/words/word_list.h"
#include "sources/lexicon/word_shapes.h"
#include "sources/profile/forms.h"
#include "sources/profile/habits.h"

namespace ec {
namespace {

constexpr size_t kShortestSlip = 3;
constexpr size_t kLongWord = 7;
// A word that is no misspelling is meant once so many mails have it, unless they also have the word
// that it resembles.
constexpr size_t kManyMails = 4;
constexpr size_t kUsesPerRival = 10;

// The least logarithm of how often a slip is made in two million words. Nearly any short word is
// one key away from another, so there the other must be very common.
double least_log_count(size_t letters) { return letters < 5 ? 0.5 : letters < 6 ? -2 : -5; }

bool is_listed_misspelling(std::string_view key) {
  // Never destroyed: the worker may still run while the host exits.
  static const ByteTrie& listed = *new ByteTrie(word_trie(built_in_words("misspellings")));
  const auto node = listed.find(key);
  return node && listed.is_entry(*node);
}

}  // namespace

bool OwnSlips::has(const Ngrams& ngrams, std::string_view word) const {
  const Text key = key_of(word);
  const auto is_plain = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  if (key.size() < kShortestSlip || key.size() > Slips::kLongestTyped ||
      !std::ranges::all_of(key, is_plain) || lexicon.find(word)) {
    return false;
  }
  if (is_listed_misspelling(key)) return true;
  const Wiped<Form> forms = forms_of(ngrams, word);
  const auto is_name = [&](const Form& form) {
    return starts_with_capital(form.text) && signs_with(ngrams, form.text);
  };
  const auto has_capitals = [&](const Form& form) { return has_own_capitals(ngrams, form.text); };
  if (std::ranges::any_of(forms, has_capitals) || std::ranges::any_of(forms, is_name)) return false;

  // A short word that has only started sentences may be a name, as "Thom" is.
  const bool may_be_name =
      std::ranges::all_of(forms, [](const Form& form) { return starts_with_capital(form.text); });
  const double most = may_be_name && key.size() < kLongWord ? costs.swapped
                      : key.size() == kShortestSlip         ? costs.neighbour
                                                            : costs.alike;
  const bool is_frequent = count_mails_with(forms, kManyMails) == kManyMails;
  const Slips slips(Keying(key, keyboard), costs);
  for (const auto& [node, cost, used] : find_meant(lexicon, slips, static_cast<float>(most))) {
    for (Range range = lexicon.forms_at(node); !range.empty(); ++range.begin) {
      const Lexicon::Entry meant = lexicon.entry(range.begin);
      const double log_count = std::log(meant.count) - (cost > 0 ? cost : costs.apostrophe);
      if (log_count < least_log_count(key.size())) continue;
      if (may_be_name && starts_with_capital(meant.form)) continue;
      if (is_misspelling_of(key_of(meant.form), key)) return true;
      // The right word shows a slip for what it is, whoever it was written to.
      const size_t rivals =
          std::max(count_all(forms_of(ngrams, meant.form)), form_of(ngrams, meant.form).count());
      if (!is_frequent || kUsesPerRival * rivals >= count_all(forms)) return true;
    }
  }
  return false;
}

}  // namespace ec
