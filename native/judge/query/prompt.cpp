#include "judge/query/prompt.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/text/casing.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/query/limits.h"

namespace ec {
namespace {

constexpr size_t kAnchorBytes = 16;

// Lower is better: the start of a sentence, of a word, of a character.
int anchor_rank(std::string_view text, size_t at) {
  if (is_space(character_at(text, at).code)) return 3;
  const std::string_view before =
      text.substr(at - std::min<size_t>(at, 8), std::min<size_t>(at, 8));
  const std::string_view ink = before.substr(0, before.find_last_not_of(' ') + 1);
  const char32_t last = character_before(ink, ink.size()).code;
  const bool is_spaced = ink.size() < before.size();
  if (last == '\n' || (ends_sentence(last) && (is_spaced || last > 0x7F))) return 0;
  return is_spaced ? 1 : 2;
}

// The start of the last pre-token. White space is cut as if a letter came next, as in a suggestion.
size_t fragment_start(const Tokenizer& tokenizer, std::string_view text, size_t size) {
  size_t previous = 0, start = 0;
  tokenizer.split(text, [&](size_t at, size_t, bool) { previous = std::exchange(start, at); });
  if (tokenizer.joins_marks()) return start;
  // "'l" is two pre-tokens until it becomes "'ll".
  const bool is_half_contraction =
      size == start + 1 && text.substr(previous, start - previous) == "'";
  return is_half_contraction ? previous : start;
}

// Of a mark that starts the fragment, if no token has it together with the word's first letter.
size_t lone_lead_size(const Tokenizer& tokenizer, const ByteTrie& prefixes,
                      std::string_view fragment) {
  const size_t size = character_at(fragment, 0).size;
  const bool is_lone = is_joined_lead(tokenizer, fragment.substr(0, size)) &&
                       is_letter(character_at(fragment, size).code) &&
                       !prefixes.find(fragment.substr(0, size + 1));
  return is_lone ? size : 0;
}

Wiped<Cut> cuts_of(const Tokenizer& tokenizer, const ByteTrie& prefixes,
                   std::string_view fragment) {
  if (fragment.empty()) return {{{}, ByteTrie::kRoot, 0, true}};
  Wiped<Cut> usual, others;
  const Tokens own = tokenizer.encode_piece(fragment);
  for (size_t at = 0; at < fragment.size(); ++at) {
    const auto rest = prefixes.find(fragment.substr(at));
    if (!rest) continue;
    Tokens path = tokenizer.encode_piece(fragment.substr(0, at));
    const bool is_usual = std::ranges::mismatch(path, own).in1 == path.end();
    // A space is a token alone only where no token has it with the next letter.
    if (!is_usual && fragment.substr(0, at) == " ") continue;
    (is_usual ? usual : others).push_back({std::move(path), *rest, fragment.size() - at, is_usual});
  }
  usual.insert(usual.end(), others.begin(), others.end());
  usual.resize(std::min(usual.size(), kMostCuts));
  return usual;
}

}  // namespace

size_t window_start(std::string_view typed, size_t most_bytes, size_t keys_ahead) {
  const size_t size = typed.size() + keys_ahead;
  if (size <= most_bytes) return 0;
  const size_t last = std::min(size - most_bytes * 5 / 9, typed.size());
  size_t best = last;
  std::pair<int, uint64_t> least(4, 0);
  for (size_t at = size - most_bytes; at < last; ++at) {
    if (is_continuation(typed[at])) continue;
    const int rank = anchor_rank(typed, at);
    if (rank > least.first) continue;
    const std::pair key(rank, hash_bytes(typed.substr(at, kAnchorBytes)));
    if (key < least) {
      least = key;
      best = at;
    }
  }
  return best;
}

bool is_joined_lead(const Tokenizer& tokenizer, std::string_view lead) {
  const Character mark = character_at(lead, 0);
  return tokenizer.joins_marks() && !lead.empty() && mark.size == lead.size() && mark.code != ' ' &&
         !is_word_character(mark.code);
}

Prompt prompt_after(const Tokenizer& tokenizer, const ByteTrie& prefixes, Tokens tokens) {
  std::string_view mark = tokens.empty() ? "" : tokenizer.pieces()[tokens.back()];
  if (tokenizer.joins_marks() && is_closing_punctuation(character_before(mark, mark.size()).code)) {
    tokens.pop_back();
  } else {
    mark = {};
  }
  return {std::move(tokens), cuts_of(tokenizer, prefixes, mark), Text(mark)};
}

void add_cuts(const Tokenizer& tokenizer, const ByteTrie& prefixes, Prompt& prompt, bool has_space,
              std::string_view word, double weight) {
  if (prompt.cuts.empty() || prompt.fragment.size() < word.size()) return;
  const Text lead = prompt.fragment.substr(0, prompt.fragment.size() - word.size());
  if (lead != (has_space ? " " : "") && !is_joined_lead(tokenizer, lead)) return;
  for (Cut& cut : cuts_of(tokenizer, prefixes, Text(lead).append(word))) {
    cut.weight = weight;
    if (cut.is_usual) prompt.cuts.push_back(std::move(cut));
  }
}

Tokens tokens_with(const Tokenizer& tokenizer, const Prompt& prompt, std::string_view typed,
                   std::string_view text) {
  const bool is_recased = prompt.capitals == Capitals::kAll;
  const Text fragment(
      tail_of(is_recased ? std::string_view(prompt.read) : typed, prompt.fragment.size()));
  const Tokens more = tokenizer.encode(fragment + (is_recased ? in_lower_case(text) : Text(text)));
  Tokens tokens = prompt.settled;
  tokens.insert(tokens.end(), more.begin(), more.end());
  return tokens;
}

Prompt read_prompt(const Tokenizer& tokenizer, const ByteTrie& prefixes, std::string_view typed,
                   size_t keys_ahead, size_t open_size, RecentPretokens* recent) {
  // Other scripts take a token a byte, so their window is shorter.
  for (size_t most_bytes = kWindowBytes;; most_bytes /= 2) {
    Text text(typed.substr(window_start(typed, most_bytes, keys_ahead)));
    const size_t size = text.size();
    if (is_space(character_before(text, size).code)) text += 'a';
    size_t start = fragment_start(tokenizer, text, size);
    // A run of unspaced characters is one pre-token however long, but each is a word.
    const Character last = character_before(text, size);
    if (is_unspaced(last.code)) start = size - std::clamp(open_size, last.size, size);
    start +=
        lone_lead_size(tokenizer, prefixes, std::string_view(text).substr(start, size - start));
    if (size - start > kFragmentBytes) return {};

    Tokens settled = tokenizer.encode_start(text, start, recent);
    if (settled.size() > kWindowTokens) continue;
    const std::string_view fragment = std::string_view(text).substr(start, size - start);
    return {std::move(settled), cuts_of(tokenizer, prefixes, fragment), Text(fragment)};
  }
}

}  // namespace ec
