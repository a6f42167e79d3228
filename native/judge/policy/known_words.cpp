#include "judge/policy/known_words.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/profile/forms.h"

namespace ec {
namespace {

constexpr size_t kSampleBytes = 120;
constexpr double kFewWords = 3;
// "la" and "est" are in an English lexicon, but rarer than this.
constexpr double kRareCount = 12;
constexpr size_t kLongestPrefix = 3;  // the "e" of "e-mail", the "non" of "non-stop"

bool is_latin(std::string_view word) { return character_at(word, 0).code < 0x250; }

struct Sample {
  double words = 0;
  double foreign = 0;

  // Names are left out, since any language has them.
  void add(const Lexicon& lexicon, std::string_view text) {
    const Wiped<Word> places = find_words(text);
    auto left = static_cast<double>(places.size());
    for (const Word& place : places) {
      // The rest could all be foreign, and still not outweigh these.
      if (words >= kFewWords && 2 * foreign + left <= words) return;
      left -= 1;
      const std::string_view word = place.in(text);
      if (!is_letter(character_at(word, 0).code)) continue;
      const auto entry = lexicon.find(word);
      const bool is_common =
          entry && entry->count >= kRareCount && !starts_with_capital(entry->form);
      if (starts_with_capital(word) && !is_common) continue;
      words += 1;
      foreign += is_common ? 0 : entry ? 0.5 : 1;
    }
  }
};

bool is_in_its_language(const Lexicon& lexicon, const Query& query, std::string_view earlier,
                        bool is_expected) {
  if (!is_latin(std::string_view(query.typed).substr(earlier.size()))) return false;
  Sample sample;
  const std::string_view last = tail_of(earlier, kSampleBytes);
  sample.add(lexicon, last.substr(last.size() < earlier.size() ? word_end(last, 0) : 0));
  if (sample.words < kFewWords) sample.add(lexicon, head_of(query.context->spelled, kSampleBytes));
  if (sample.words < kFewWords && (!is_expected || foreign_greeting_size(query.typed) > 0))
    return false;
  return sample.foreign < 1 || 2 * sample.foreign <= sample.words;
}

// Whether `passes` holds at a place where a word of the text begins with `start`.
template <class Test>
bool has_word_start(std::string_view text, std::string_view start, const Test& passes) {
  for (size_t at = text.find(start); at != text.npos; at = text.find(start, at + 1)) {
    if (!is_word_character(character_before(text, at).code) && passes(at)) return true;
  }
  return false;
}

bool has_word_start(std::string_view text, std::string_view start) {
  return has_word_start(text, start, [](size_t) { return true; });
}

// "Dana" for "Dana's", and for "Dana'" on the way there.
std::string_view stem_of(std::string_view word) {
  for (const std::string_view ending : {"'s", "’s", "'", "’"}) {
    if (word.ends_with(ending)) return word.substr(0, word.size() - ending.size());
  }
  return word;
}

}  // namespace

KnownWords::KnownWords(const Lexicon& lexicon, const Manifest& manifest, const Query& query)
    : lexicon_(lexicon), slips_{lexicon, query.keyboard(), manifest.fitted.slips}, query_(query) {
  const std::string& named = query.context->language.language;
  is_in_field_language_ = named.empty() || named == manifest.language;
  const std::string_view earlier =
      std::string_view(query.typed).substr(0, last_word_start(query.typed));
  applies_ =
      !lexicon.is_empty() && is_in_its_language(lexicon, query, earlier, is_in_field_language_);
  if (applies_) folded_draft_ = fold_case(Text(earlier).append("\n").append(query.after));
}

bool KnownWords::is_own(std::string_view word) const {
  const Text folded = fold_case(word);
  if (has_phrase(query_.context->folded, folded) || has_phrase(folded_draft_, folded)) return true;
  if (is_of_entry(word)) return true;
  if (!query_.recalls()) return false;
  const Ngrams& ngrams = query_.memory->ngrams;
  return is_picked(word) || (count_all(forms_of(ngrams, word)) > 1 && !slips_.has(ngrams, word));
}

bool KnownWords::starts_own_word(std::string_view word) const {
  const Text start = fold_case(word);
  const auto has_one = [&](std::string_view text) {
    return has_word_start(text, start, [&](size_t at) {
      const size_t size = word_end(text, at) - at;
      return size > start.size() && !lexicon_.find(text.substr(at, size));
    });
  };
  return has_one(query_.context->folded) || has_one(folded_draft_);
}

bool KnownWords::is_of_entry(std::string_view word) const {
  return query_.entries() != nullptr && query_.entries()->has_word(fold_case(word));
}

bool KnownWords::is_picked(std::string_view word) const {
  const auto is_it = [&](const Pick& pick) {
    return starts_in_any_case(pick.word, word) && starts_in_any_case(word, pick.word);
  };
  return query_.memory->picks && std::ranges::any_of(*query_.memory->picks, is_it);
}

// Two words of the draft outweigh the profile, since a writer may spell for the reader.
Variety KnownWords::variety() const {
  if (variety_) return *variety_;
  VarietyCounts draft;
  draft.add(lexicon_, std::string_view(query_.typed).substr(0, last_word_start(query_.typed)));
  Variety found = draft.leader(2);
  if (found == Variety::kAny && query_.recalls()) found = query_.memory->varieties.leader(2);
  return variety_.emplace(found == Variety::kAny ? draft.leader(1) : found);
}

Text KnownWords::respelled(std::string_view word) const {
  const auto entry = applies_ ? lexicon_.find(word) : std::nullopt;
  if (!entry || entry->variety == Variety::kAny || variety() == Variety::kAny ||
      variety() == entry->variety) {
    return {};
  }
  const bool is_in_name = starts_with_capital(word) && has_phrase(query_.context->spelled, word);
  if (is_in_name || is_of_entry(word) || has_phrase(folded_draft_, fold_case(word))) return {};
  Text other = counterpart_of(lexicon_, word);
  // Few writers keep to one variety in every word.
  if (!other.empty() && query_.recalls() && query_.memory->varieties.leader(2) == variety()) {
    const size_t own = count_all(forms_of(query_.memory->ngrams, word));
    if (own > 1 && own > count_all(forms_of(query_.memory->ngrams, other))) return {};
  }
  return other;
}

bool KnownWords::may_recall(std::string_view unit) const {
  const std::string_view word = bare(unit);
  if (!applies_ || !continues_word(word)) return true;
  if (lexicon_.find(word)) return respelled(word).empty();
  return is_picked(word) || is_of_entry(word) || !slips_.has(query_.memory->ngrams, word);
}

bool KnownWords::suits(const Lexicon::Entry& entry) const {
  return entry.variety == Variety::kAny || respelled(entry.form).empty();
}

bool KnownWords::has(std::string_view word) const {
  if (!is_latin(word)) return true;
  if (const auto entry = lexicon_.find(word))
    return entry->variety == Variety::kAny || respelled(word).empty();
  if (is_own(word) || (stem_of(word) != word && is_own(stem_of(word)))) return true;
  // Jargon has a plural too.
  return word.size() > kLongestPrefix + 1 &&
         (word.ends_with('s') ? is_own(word.substr(0, word.size() - 1)) : is_own(Text(word) + 's'));
}

bool KnownWords::has_start(std::string_view start) const {
  const Text folded = fold_case(start);
  return !is_latin(start) || lexicon_.trie().find(key_of(start)) ||
         has_word_start(query_.context->folded, folded) || has_word_start(folded_draft_, folded) ||
         has(stem_of(start));
}

bool KnownWords::judge(std::string_view text, bool may_go_on) const {
  if (!applies_) return true;
  const size_t start = last_word_start(query_.typed), typed = query_.typed.size() - start;
  const Text whole =
      query_.typed.substr(start).append(text.substr(0, text.size() - unfinished_size(text)));
  const size_t open = may_go_on ? last_word_start(whole) : whole.size();
  return std::ranges::all_of(find_words(whole), [&](const Word& place) {
    const std::string_view word = place.in(whole);
    if (place.end <= typed) return true;
    if (place.begin >= open) return has_start(word);
    return has(word) ||
           (word.size() <= kLongestPrefix && character_at(whole, place.end).code == '-');
  });
}

bool KnownWords::has_all_of(std::string_view text) const { return judge(text, false); }

bool KnownWords::may_start_with(std::string_view text) const { return judge(text, true); }

}  // namespace ec
