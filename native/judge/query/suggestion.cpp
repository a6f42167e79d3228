#include "judge/query/suggestion.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr size_t kPlaceBytes = 48;

Suggestion from_pieces(std::string_view typed, std::string_view text,
                       const Wiped<std::string_view>& pieces, std::span<const Milestone> milestones,
                       const Dictionary& dictionary) {
  Suggestion suggestion{
      .text = Text(text),
      .fragment = Text(continues_word(text) ? typed.substr(last_word_start(typed)) : ""),
      .words = {pieces.begin(), pieces.end()},
      .confidences = {},
      .sure = 0,
      .word_ids = {}};
  suggestion.sure = suggestion.words.size();
  Text before(typed);
  for (const Text& piece : suggestion.words) {
    suggestion.word_ids.push_back(first_word_id(before, text, dictionary));
    before += piece;
    text.remove_prefix(piece.size());
    // A start is right whenever a longer one is.
    double confidence = 0;
    for (const auto [size, own] : milestones) {
      if (typed.size() + size >= before.size()) confidence = std::max(confidence, own);
    }
    suggestion.confidences.push_back(confidence);
  }
  return suggestion;
}

bool is_inside_piece(const Suggestion& suggestion, size_t at) {
  size_t end = 0;
  for (const Text& piece : suggestion.words) {
    end += piece.size();
    if (end >= at) return end > at;
  }
  return false;
}

}  // namespace

Suggestion make_suggestion(std::string_view typed, std::string_view text,
                           std::span<const Milestone> milestones, const Dictionary& dictionary) {
  return from_pieces(typed, text, dictionary.pieces_of(typed, text), milestones, dictionary);
}

Suggestion make_suggestion(std::string_view typed, std::string_view text, double confidence,
                           const Dictionary& dictionary) {
  const Milestone end{text.size(), confidence};
  return make_suggestion(typed, text, {&end, 1}, dictionary);
}

Suggestion first_pieces(Suggestion whole, size_t count) {
  for (; whole.words.size() > count; whole.words.pop_back()) {
    whole.text.resize(whole.text.size() - whole.words.back().size());
    whole.confidences.pop_back();
    whole.word_ids.pop_back();
  }
  whole.sure = std::min(whole.sure, count);
  return whole;
}

std::optional<Suggestion> remainder_of(const Suggestion& whole, std::string_view typed) {
  // A key goes after the mistyped word, so it writes nothing of that word's replacement.
  if (!whole.replaced.empty()) return std::nullopt;
  const Text spelled = normalise(typed);
  const std::string_view text = whole.text;
  if (!text.starts_with(spelled) || text == spelled) return std::nullopt;
  const std::string_view left = text.substr(spelled.size());
  // The dictionary is not at hand, but the pieces show what it joined.
  const auto joins = [&](size_t at) { return is_inside_piece(whole, spelled.size() + at); };
  const Milestone end{left.size(), whole.confidence()};
  Suggestion rest =
      from_pieces(whole.fragment + spelled, left, joined_pieces(left, joins), {&end, 1}, {});
  // Its word ids depend on text before the fragment, which only the first search saw.
  std::copy_n(whole.word_ids.rbegin(), std::min(whole.word_ids.size(), rest.word_ids.size()),
              rest.word_ids.rbegin());
  std::copy_n(whole.confidences.rbegin(), std::min(whole.confidences.size(), rest.words.size()),
              rest.confidences.rbegin());
  const size_t unsure = whole.words.size() - std::min(whole.sure, whole.words.size());
  rest.sure -= std::min(unsure, rest.sure);
  rest.source = whole.source;
  return rest;
}

uint64_t first_word_id(std::string_view typed, std::string_view text,
                       const Dictionary& dictionary) {
  const Text whole = Text(typed).append(text);
  const Wiped<Word> words = dictionary.find_words(whole, typed.size());
  const auto [begin, end] = words.empty() ? Word{typed.size(), whole.size()} : words.front();
  return hash_bytes(tail_of(std::string_view(whole).substr(0, end), kPlaceBytes + end - begin));
}

size_t count_characters(std::string_view text) {
  return text.size() - static_cast<size_t>(std::ranges::count_if(text, is_continuation));
}

}  // namespace ec
