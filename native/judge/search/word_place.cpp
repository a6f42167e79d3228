#include "judge/search/word_place.h"

#include <utility>

#include "base/text/casing.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {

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
  const char32_t before = character_before(typed, start).code;
  if (before != 0 && !is_space(before) &&
      std::u32string_view(U"([\"'“‘«*").find(before) == std::u32string_view::npos)
    return true;
  const std::string_view word = typed.substr(start);
  bool has_lower = false;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    const char32_t code = character_at(word, at).code;
    if (is_number(code) || (is_upper(code) && has_lower)) return true;
    has_lower = has_lower || (is_letter(code) && !is_upper(code));
  }
  return word.empty() || is_apostrophe(character_before(word, word.size()).code);
}

}  // namespace ec
