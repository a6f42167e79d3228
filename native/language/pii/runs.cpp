#include "language/pii/runs.h"

#include <algorithm>
#include <span>

#include "language/pii/lexicon.h"
#include "language/pii/text.h"

namespace ec::pii {
namespace {

constexpr size_t kNumbersInCode = 3;
constexpr size_t kWordsOfWallet = 12;
constexpr size_t kShortestOfWallet = 3;
constexpr size_t kLongestOfWallet = 12;
// The wallets' lists have a few words such as "about" and "you", and hardly any with an ending.
constexpr ptrdiff_t kMostCommon = 3;
constexpr ptrdiff_t kMostInflected = 2;
constexpr size_t kUsualLetters = 8;
constexpr ptrdiff_t kMostBreaks = 3;  // among twelve words that stand in rows

struct RunWord {
  enum Kind : uint8_t { kNumber, kBetweenNumbers, kGrammar, kOther };  // as the sections below
  Word place;
  Kind kind;
  bool is_common;
  std::string_view text;
  std::string_view gap;  // since the word before, with the numbers of a list
};

bool has_only(std::string_view gap, std::string_view marks) {
  return std::ranges::all_of(gap, [&](char mark) { return one_of(mark, marks); });
}

Wiped<RunWord> read_run_words(const PlainText& text) {
  static const Lexicon kinds("runs", {"number", "between numbers", "grammar"});
  Wiped<RunWord> words;
  const auto is_no_letter = [](char c) { return !letter(c); };
  for (size_t last = 0, at = 0; (at = text.skip(last, is_no_letter)) < text.size();) {
    const size_t end = text.skip(at, letter);
    const auto match = kinds.word_at(text, at);
    const auto kind = match ? static_cast<RunWord::Kind>(match.section) : RunWord::kOther;
    words.push_back(
        {{at, end}, kind, is_common_word(text, at), text.slice(at, end), text.slice(last, at)});
    last = end;
  }
  return words;
}

// "four seven one nine" and "double four, six one".
size_t code_size(std::span<const RunWord> words) {
  size_t size = 0, numbers = 0;
  for (size_t at = 0; at < words.size(); ++at) {
    if (at > 0 && !has_only(words[at].gap, " \n-,/")) break;
    if (words[at].kind == RunWord::kNumber) {
      size = at + 1;
      ++numbers;
    } else if (words[at].kind != RunWord::kBetweenNumbers || at != size || at == 0) {
      break;
    }
  }
  return numbers >= kNumbersInCode ? size : 0;
}

// Spaces, commas, bullets and the numbers of a list, but not the end of a sentence.
bool parts_items(std::string_view gap) {
  return gap.size() <= kLongestOfWallet && !one_of(gap.front(), ".:") &&
         has_only(gap,
                  std::ranges::any_of(gap, digit) ? " \n,;|-*#0123456789.:()" : " \n,;|-*>\"\x7F");
}

bool is_inflected(const RunWord& word) {
  const std::string_view text = word.text;
  if (text.size() > kUsualLetters) return true;
  return text.ends_with('s') && !one_of(text[text.size() - 2], "aisu") && !word.is_common;
}

// An editor puts a capital on the first word, and after a number. A list of names has one on each.
bool may_be_of_wallet(const RunWord& word, bool is_first) {
  const std::string_view text = word.text;
  const bool may_have_capital = is_first || std::ranges::any_of(word.gap, digit);
  return text.size() >= kShortestOfWallet && text.size() <= kLongestOfWallet &&
         word.kind != RunWord::kGrammar && (is_first || parts_items(word.gap)) &&
         (std::ranges::all_of(text.substr(may_have_capital ? 1 : 0), lower) ||
          std::ranges::all_of(text, upper));
}

bool has_no_grammar(std::span<const RunWord> words) {
  // The detector's text has one letter for all those of other alphabets.
  const auto is_foreign = [](const RunWord& word) { return word.text.find("qq") != Text::npos; };
  const auto is_listed = [](const RunWord& word) { return word.gap != " "; };
  // Things that people list are often in the plural, and some have two words.
  const ptrdiff_t listed = std::ranges::count_if(words.subspan(1), is_listed);
  if (listed > kMostBreaks && listed + 1 < std::ssize(words)) return false;
  return std::ranges::none_of(words, is_foreign) &&
         std::ranges::count_if(words, &RunWord::is_common) <= kMostCommon &&
         std::ranges::count_if(words, is_inflected) <= kMostInflected;
}

bool has_no_grammar_in(std::span<const RunWord> run, size_t count) {
  for (size_t at = 0; at + count <= run.size(); ++at) {
    if (has_no_grammar(run.subspan(at, count))) return true;
  }
  return false;
}

}  // namespace

Wiped<Word> find_secret_runs(std::string_view text) {
  const PlainText plain(text);
  const Wiped<RunWord> all = read_run_words(plain);
  const std::span<const RunWord> words = all;
  Wiped<Word> runs;
  const auto add = [&](std::span<const RunWord> run) {
    runs.push_back({plain.source_position(run.front().place.begin),
                    plain.source_position(run.back().place.end)});
  };
  for (size_t at = 0, size = 0; at < words.size(); at += std::max<size_t>(size, 1)) {
    size = code_size(words.subspan(at));
    if (size > 0) add(words.subspan(at, size));
  }
  for (size_t at = 0, size = 0; at < words.size(); at += std::max<size_t>(size, 1)) {
    for (size = 0; at + size < words.size() && may_be_of_wallet(words[at + size], size == 0);) {
      ++size;
    }
    const bool has_and = size > 0 && at + size + 1 < words.size() &&
                         words[at + size].text == "and" && words[at + size - 1].gap == ", ";
    if (has_no_grammar_in(words.subspan(at, size), kWordsOfWallet - (has_and ? 1 : 0))) {
      add(words.subspan(at, size + (has_and ? 2 : 0)));
    }
  }
  return runs;
}

}  // namespace ec::pii
