#include "sources/profile/examples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text/normalise.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "sources/profile/forms.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

// These bound the work.
constexpr size_t kMostTerms = 48, kMostPlacesOfTerm = 2000;
constexpr size_t kMostCandidates = 48, kReadOfExample = 600;
constexpr size_t kLongestRetold = 12;  // units

// Examples cost a long prompt. They gain nothing unless the nearest mails are mostly made of what
// the writer repeats, and a sentence with more gaps only misleads the model.
constexpr size_t kNearest = 8;
constexpr double kWorthReading = 0.45, kLeastOfSentence = 0.8;

constexpr size_t kRun = 3;  // units
constexpr std::string_view kGap = " ...";
constexpr std::string_view kAfterExample = "\n\n";

using Units = std::span<const std::string_view>;

// Their pattern for any place: without its first space, and its last end.
Text run_of(Units units) {
  Text run = Ngrams::pattern_of(units).substr(units.front().size() - bare(units.front()).size());
  run.pop_back();
  return run;
}

// The subject stands first, and a mail's question last.
Wiped<std::string_view> terms_of(std::string_view about) {
  const Wiped<Word> words = find_words(about);
  Wiped<std::string_view> terms;
  for (size_t at = 0; at < words.size() && terms.size() < kMostTerms; ++at) {
    const std::string_view term = words[at % 2 == 0 ? at / 2 : words.size() - 1 - at / 2].in(about);
    if (std::ranges::find(terms, term) == terms.end()) terms.push_back(term);
  }
  return terms;
}

// By BM25, with something for the same people and for being recent. The nearest is first.
std::vector<size_t> nearest_mails(const Ngrams& ngrams, std::string_view about,
                                  const Addressees& addressees) {
  constexpr double kSaturation = 1.2, kOfLength = 0.75;
  constexpr double kSamePerson = 3, kNewest = 1, kHalfLife = 50;
  const size_t count = ngrams.mail_count();
  const auto all = static_cast<double>(count);
  std::vector<double> scores(count), sizes(count);
  for (size_t number = 0; number < count; ++number) {
    const Mail& mail = ngrams.mail(number);
    const bool is_same = std::ranges::find_first_of(mail.addressees, addressees,
                                                    is_same_addressee) != mail.addressees.end();
    sizes[number] = static_cast<double>(mail.body.size());
    scores[number] = (is_same ? kSamePerson : 0) +
                     kNewest / (1 + (all - static_cast<double>(number)) / kHalfLife);
  }
  const double usual_size = std::accumulate(sizes.begin(), sizes.end(), 0.0) / all;
  for (const std::string_view term : terms_of(about)) {
    const Wiped<Form> forms = forms_of(ngrams, term);
    if (count_all(forms) > kMostPlacesOfTerm) continue;
    std::vector<uint32_t> uses;
    for (const Form& form : forms) {
      for (const Ngrams::Places& places : form.places) places.add_mail_numbers(uses);
    }
    std::ranges::sort(uses);
    std::vector<uint32_t> mails = uses;
    mails.erase(std::unique(mails.begin(), mails.end()), mails.end());
    const auto with = static_cast<double>(mails.size());
    const double rarity = std::log(1 + (all - with + 0.5) / (with + 0.5));
    for (const uint32_t number : mails) {
      const auto own = static_cast<double>(std::ranges::upper_bound(uses, number) -
                                           std::ranges::lower_bound(uses, number));
      const double length = 1 - kOfLength + kOfLength * sizes[number] / usual_size;
      scores[number] += rarity * own * (kSaturation + 1) / (own + kSaturation * length);
    }
  }
  std::vector<size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto last = numbers.begin() + static_cast<std::ptrdiff_t>(std::min(count, kMostCandidates));
  std::ranges::partial_sort(numbers, last, std::greater(),
                            [&](size_t number) { return std::pair(scores[number], number); });
  numbers.erase(last, numbers.end());
  return numbers;
}

// What the audience allows of a sentence: the runs that two mails have, with a gap for the rest.
struct Excerpt {
  Text text;
  size_t kept = 0;  // units

  Excerpt(const Ngrams& ngrams, Units sentence) {
    const size_t size = std::min(kRun, sentence.size());
    size_t end = 0;
    for (size_t at = 0; at + size <= sentence.size(); ++at) {
      if (!is_repeated(ngrams, run_of(sentence.subspan(at, size)))) continue;
      if (at > end) text += kGap;
      for (end = std::max(end, at); end < at + size; ++end, ++kept) text += sentence[end];
    }
    if (end < sentence.size()) text += kGap;
  }
};

// The more mail there is, the more runs are repeated by chance.
double share_worth_reading(const Ngrams& ngrams) {
  constexpr double kUsualMails = 1000, kPerLogMails = 0.16;
  const double size = std::max(static_cast<double>(ngrams.mail_count()) / kUsualMails, 1.0);
  return std::min(kWorthReading + kPerLogMails * std::log(size), kLeastOfSentence);
}

// Reads mails one by one, and keeps each sentence once.
class Gleaner {
 public:
  explicit Gleaner(const Ngrams& ngrams) : ngrams_(ngrams) {}

  // Empty if nothing of it is worth reading.
  Text glean(std::string_view body, Text& sources) {
    const Wiped<std::string_view> units = units_of(head_of(body, kReadOfExample));
    Text text;
    size_t breaks = 0;
    for (size_t first = 0, end = 0; first < units.size(); first = end) {
      if (units[end++] == "\n") {
        ++breaks;
        continue;
      }
      while (end < units.size() && !is_boundary(units[end - 1], units[end])) ++end;
      const Units sentence = Units(units).subspan(first, end - first);
      const Excerpt excerpt(ngrams_, sentence);
      const Text own(trimmed(excerpt.text));
      read_ += sentence.size();
      repeated_ += excerpt.kept;
      if (static_cast<double>(excerpt.kept) <
          kLeastOfSentence * static_cast<double>(sentence.size()))
        continue;
      if (std::ranges::find(seen_, own) != seen_.end()) continue;
      if (!text.empty()) text += breaks > 0 ? Text(std::min<size_t>(breaks, 2), '\n') : " ";
      breaks = 0;
      text += seen_.emplace_back(own);
      sources.append(1, Ngrams::kUnitEnd).append(Ngrams::pattern_of(sentence)) += Ngrams::kMailEnd;
    }
    return text;
  }

  // Of all that was read.
  double repeated_share() const {
    return static_cast<double>(repeated_) / static_cast<double>(std::max<size_t>(read_, 1));
  }

 private:
  static bool is_boundary(std::string_view last, std::string_view next) {
    const char32_t mark = character_before(last, last.size()).code;
    return next == "\n" || (ends_sentence(mark) && (next.starts_with(' ') || mark > 0x7F));
  }

  const Ngrams& ngrams_;
  Wiped<Text> seen_;
  size_t read_ = 0, repeated_ = 0;
};

}  // namespace

bool Examples::retells(const Ngrams& ngrams, std::string_view sentence) const {
  const Text flat = flattened(sentence);
  const Wiped<std::string_view> units = units_of(flat);
  Text longest;
  for (size_t size = kRun; size <= std::min(units.size(), kLongestRetold); ++size) {
    Text run = run_of(Units(units).last(size));
    const auto stands_after = [&](std::string_view lead) {
      return sources.find(Ngrams::kUnitEnd + Text(lead) + run + Ngrams::kUnitEnd) != Text::npos;
    };
    if (!stands_after(" ") && !stands_after("")) break;
    longest = std::move(run);
  }
  return !longest.empty() && forms_of(ngrams, longest).empty();
}

Examples find_examples(const Ngrams& ngrams, std::string_view about, const Addressees& addressees,
                       const Tokenizer& tokenizer, const ContextTemplate& layout,
                       size_t most_tokens) {
  if (ngrams.is_scant()) return {};
  // Another mail's subject and people are not for this draft.
  Text header;
  for (const ContextTemplate::Part& part : layout.parts) {
    if (part.always) header.append(part.before).append(part.after);
  }
  header += layout.end;
  Examples examples;
  Gleaner gleaner(ngrams);
  Text all;
  size_t tokens = 0, read = 0;
  for (const size_t number : nearest_mails(ngrams, about, addressees)) {
    Text sources;
    const Text body = gleaner.glean(ngrams.mail(number).body, sources);
    if (++read == kNearest && gleaner.repeated_share() < share_worth_reading(ngrams)) return {};
    if (body.empty()) continue;
    const Text example = header + body + Text(kAfterExample);
    tokens += tokenizer.encode(example + "a").size() - 1;
    if (tokens > most_tokens) break;
    all.insert(0, example);
    examples.sources += sources;
  }
  if (all.empty()) return {};
  examples.tokens = tokenizer.encode_start(all + "a", all.size());
  if (examples.tokens.size() > most_tokens) return {};
  examples.folded = fold_case(all);
  return examples;
}

}  // namespace ec
