#include "judge/search/word_place.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/casing.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

// The shares of words that a careful writer and a hasty one get wrong, and of writers who are
// hasty. A host that reports no presses is seldom a phone's keyboard.
constexpr double kCarefulSlips = 0.06, kHastySlips = 0.4;
constexpr double kHastyAtKeyboard = 0.15, kHastyElsewhere = 0.02;

// `lead` is what stands between the last space and a word.
bool may_lead_word(std::string_view lead) {
  bool has_letter = false;
  for (size_t at = 0; at < lead.size(); at += character_at(lead, at).size) {
    const char32_t code = character_at(lead, at).code;
    const bool is_ellipsis =
        code == '.' && (lead.substr(at).starts_with("..") || lead.substr(0, at).ends_with('.'));
    // A hyphen with no word before it starts a command's option.
    const bool is_prose =
        is_one_of(code, U"([\"'“‘’”«*—–…,!") || is_ellipsis || (code == '-' && has_letter);
    if (!is_prose && !is_letter(code)) return false;
    has_letter = has_letter || is_letter(code);
  }
  return !is_letter(character_before(lead, lead.size()).code);
}

}  // namespace

std::optional<Tokens> tokens_of(const Scene& scene, size_t cut, std::string_view text) {
  const auto pieces = scene.model().tokenizer.pieces();
  const Cut& first = scene.prompt.cuts.front();
  size_t open = first.rest_size;
  for (const Token token : first.path) open += pieces[token].size();
  Tokens tokens = scene.prompt.settled;
  for (; open < cut && !tokens.empty(); tokens.pop_back()) open += pieces[tokens.back()].size();
  if (open < cut) return std::nullopt;
  const bool is_recased = scene.prompt.capitals == Capitals::kAll;
  const std::string_view typed = is_recased ? scene.prompt.read : scene.query.typed;
  const Tokens rest =
      scene.model().tokenizer.encode(Text(typed.substr(typed.size() - open, open - cut))
                                         .append(is_recased ? in_lower_case(text) : Text(text)));
  tokens.insert(tokens.end(), rest.begin(), rest.end());
  return tokens;
}

std::optional<WordPlace> find_place(const Scene& scene, size_t begin,
                                    std::vector<MissingNodes>& missing) {
  const std::string_view typed = scene.query.typed;
  const auto tokens = tokens_of(scene, typed.size() - begin);
  if (!tokens) return std::nullopt;
  MissingNodes way = find_settled(scene.workspace.tree, scene.query.context->tokens, *tokens);
  if (way.chain.empty() && way.parent != Tree::kRoot)
    return WordPlace{typed.substr(0, begin), typed.substr(begin), way.parent};
  if (!way.chain.empty()) missing.push_back(std::move(way));
  return std::nullopt;
}

bool is_no_plain_word(std::string_view typed) {
  const size_t start = last_word_start(typed);
  if (!may_lead_word(after_last_space(typed.substr(0, start)))) return true;
  const std::string_view word = typed.substr(start);
  size_t digits = 0;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    const char32_t code = character_at(word, at).code;
    digits += is_number(code) ? 1 : 0;
  }
  // One digit among small letters may be meant for the key below it.
  if (digits > (in_capitals(word) != word && word.size() > 2 ? 1U : 0U)) return true;
  return word.empty() || is_apostrophe(character_before(word, word.size()).code);
}

bool has_inner_capital(std::string_view word) {
  bool has_lower = false;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    const char32_t code = character_at(word, at).code;
    if (is_upper(code) && has_lower) return true;
    has_lower = has_lower || (is_letter(code) && !is_upper(code));
  }
  return false;
}

double haste_of(const Presses* presses) {
  if (presses == nullptr) return kHastyElsewhere;
  const auto mended = static_cast<double>(presses->mended);
  const double odds = kHastyAtKeyboard / (1 - kHastyAtKeyboard) *
                      std::pow(kHastySlips / kCarefulSlips, mended) *
                      std::pow((1 - kHastySlips) / (1 - kCarefulSlips),
                               static_cast<double>(presses->words) - mended);
  return std::max(odds / (1 + odds), kHastyElsewhere);
}

Keying keying_at_cursor(const Query& query) {
  const std::string_view word = std::string_view(query.typed).substr(last_word_start(query.typed));
  const Presses* presses = query.presses.get();
  return {word, query.keyboard(), presses != nullptr ? presses->last : std::span<const Stroke>(),
          haste_of(presses)};
}

}  // namespace ec
