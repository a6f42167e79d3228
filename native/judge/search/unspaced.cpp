#include "judge/search/unspaced.h"

#include <algorithm>
#include <utility>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "judge/query/limits.h"

namespace ec {
namespace {

constexpr double kWorthJudging = 0.005;  // a token's share

std::string_view whole_characters(std::string_view text) {
  return text.substr(0, text.size() - unfinished_size(text));
}

}  // namespace

bool ends_clause(char32_t code) {
  return code > 0x7F && code != U'、' && is_closing_punctuation(code);
}

bool may_end_inside_token(const Model& model, std::string_view text) {
  const char32_t last = character_before(text, text.size()).code;
  return !model.language.dictionary.empty() && (is_unspaced(last) || ends_clause(last));
}

size_t open_size(const Workspace& workspace, std::string_view typed) {
  if (!may_end_inside_token(*workspace.model, typed)) return 0;
  const Tokenizer& tokenizer = workspace.model->tokenizer;
  const Tokens tokens = tokenizer.encode(tail_of(typed, 2 * kFragmentBytes));
  size_t open = 0, size = 0;
  bool may_change = true;  // a token since the last start of a character
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    size += tokenizer.pieces()[*token].size();
    if (size > std::min(kFragmentBytes, typed.size())) break;
    const std::string_view end = typed.substr(typed.size() - size);
    may_change = may_change || workspace.head.prefixes().find(end);
    if (end.empty() || is_continuation(end.front())) continue;
    if (std::exchange(may_change, false)) open = size;
  }
  return open;
}

size_t size_of_first_word(const Dictionary& dictionary, std::string_view typed,
                          std::string_view text) {
  const auto pieces = dictionary.pieces_of(typed, whole_characters(text), Ending::kOpen);
  return pieces.size() > 1 ? pieces.front().size() : text.size();
}

double chance_of_word_end(Workspace& workspace, NodeId node, std::string_view text) {
  const Model& model = *workspace.model;
  const std::string_view last = tail_of(text, kFragmentBytes);
  const Scores& scores = workspace.head.scores(workspace.tree.distribution(node));
  double chance = 1;
  for (const auto [token, logit] : scores.top) {
    const double share = scores.share_of(logit);
    if (share < kWorthJudging) break;
    const Text longer = Text(last).append(whole_characters(model.tokenizer.pieces()[token]));
    if (model.language.dictionary.joins(longer, last.size(), Ending::kOpen)) chance -= share;
  }
  return std::max(chance, 0.0);
}

}  // namespace ec
