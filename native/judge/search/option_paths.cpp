#include "judge/search/option_paths.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/unspaced.h"

namespace ec {
namespace {

// The chance that a word is written in another case than its place asks for.
constexpr double kInUnusualCase = 0.05;

// Whether the next token shows that the text's last word has ended.
bool ends_in_spaced_word(std::string_view text) {
  const char32_t last = character_before(text, text.size()).code;
  return is_word_character(last) && !is_unspaced(last);
}

[[noreturn]] void refuse_long_option() {
  refuse("An option", "is longer than the model can read after this text. Rank it in parts.");
}

}  // namespace

OptionPaths::OptionPaths(const Scene& scene)
    : scene_(scene),
      typed_(scene.prompt.capitals == Capitals::kAll ? scene.prompt.read : scene.query.typed),
      fragment_(scene.prompt.fragment),
      trunk_(scene.prompt.settled) {
  const Model& model = scene.model();
  const Tokens& context = scene.query.context->tokens;
  // The text ends in a run that is too long to be a word.
  if (scene.prompt.cuts.empty()) {
    trunk_ = model.tokenizer.encode(tail_of(typed_, kWindowTokens));
    fragment_ = {};
  }
  // The root has no state, so nothing could be said of a first token.
  if (context.empty() && trunk_.empty()) trunk_ = model.tokenizer.encode("\n");
  // The tree must hold two drafts.
  const size_t positions = std::min(model.bundle.shape().positions, model.manifest().slots / 2);
  room_ = positions - std::min(positions, context.size() + trunk_.size() + 2);
}

Text OptionPaths::plain(std::string_view option) const {
  Text text = normalise(option);
  const size_t first = text.find_first_not_of(' ');
  if (first == Text::npos) return text;
  text.resize(text.find_last_not_of(' ') + 1);
  // However many spaces stand at the seam, one is meant, and none at the start of a line.
  const bool is_parted = typed_.empty() || is_space(character_before(typed_, typed_.size()).code);
  return text.substr(is_parted || first == 0 ? first : first - 1);
}

Wiped<OptionPath> OptionPaths::of(std::string_view option) const {
  const std::string_view word = bare(option), lead = option.substr(0, option.size() - word.size());
  const bool is_in_run = scene_.prompt.capitals == Capitals::kAll;
  const Text small = in_lower_case(word);
  const bool is_loud = small != word && in_capitals(word) == word;
  const bool is_begun = last_word_start(typed_) < typed_.size() && continues_word(option);
  const bool starts_sentence = last_sentence(Text(typed_).append(lead)).empty();

  Wiped<OptionPath> paths;
  // The model knows the straight apostrophe far better.
  const auto read = [&](std::string_view spelling, double weight) {
    add(spelling, weight, paths);
    const Text straight = with_apostrophes_of("'", Text(spelling));
    if (straight != spelling) add(straight, weight, paths);
  };
  read(option, is_in_run && in_capitals(word) != word ? kInUnusualCase : 1);
  // It has seen little text in capitals, and few sentences that start without one.
  const auto also_read = [&](const Text& usual) {
    if (usual != word) read(Text(lead) + usual, is_in_run && is_loud ? 1 : kInUnusualCase);
  };
  if (is_loud && (is_in_run || (is_in_capitals(word) && !is_begun))) {
    if (!starts_sentence) also_read(small);
    if (!is_begun && capitalised(small) != small) also_read(capitalised(small));
  } else if (starts_sentence) {
    also_read(capitalised(word));
  }
  return paths;
}

void OptionPaths::add(std::string_view spelling, double weight, Wiped<OptionPath>& paths) const {
  const Workspace& workspace = scene_.workspace;
  const Tokenizer& tokenizer = scene_.model().tokenizer;
  const Text text = normalise(Text(fragment_).append(spelling));
  const auto add_path = [&](Tokens tokens, std::optional<ByteTrie::Node> rest) {
    if (tokens.size() > room_) refuse_long_option();
    auto first = first_word(text, tokens);
    paths.push_back({std::move(tokens), rest, weight, std::move(first)});
  };
  Tokens whole = tokenizer.encode(text);
  if (whole.size() > kWindowTokens) refuse_long_option();
  if (ends_in_spaced_word(text)) return add_path(std::move(whole), {});
  // A mark or a Chinese character may share its token with what comes next.
  const Prompt end =
      read_prompt(tokenizer, workspace.head.prefixes(), text, 0, open_size(workspace, text));
  if (end.cuts.empty()) return add_path(std::move(whole), ByteTrie::kRoot);
  for (const Cut& cut : end.cuts) {
    Tokens tokens = end.settled;
    tokens.insert(tokens.end(), cut.path.begin(), cut.path.end());
    add_path(std::move(tokens), cut.rest);
  }
}

// None unless the word starts and ends between two tokens.
std::optional<OptionPath::FirstWord> OptionPaths::first_word(std::string_view text,
                                                             const Tokens& tokens) const {
  const size_t begun = typed_.size() - open_unit_start(typed_);
  if (begun > fragment_.size() || text.size() <= fragment_.size()) return std::nullopt;
  size_t begin = fragment_.size() - begun;
  if (unit_end(text, begin) <= fragment_.size()) begin = fragment_.size();
  const std::string_view unit = text.substr(begin, unit_end(text, begin) - begin);
  const auto tokens_before = [&](size_t place) -> std::optional<size_t> {
    size_t count = 0, size = 0;
    while (size < place && count < tokens.size())
      size += scene_.model().tokenizer.pieces()[tokens[count++]].size();
    return size == place ? std::optional(count) : std::nullopt;
  };
  const auto first = tokens_before(begin), last = tokens_before(begin + unit.size());
  if (!first || !last || !ends_in_spaced_word(unit)) return std::nullopt;
  return OptionPath::FirstWord{Text(unit), fragment_.size() - begin, *first, *last};
}

}  // namespace ec
