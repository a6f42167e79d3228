#include "judge/search/model_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/policy/rivals.h"
#include "judge/query/suggestion.h"
#include "judge/search/beam.h"
#include "judge/search/blend.h"
#include "judge/search/reading.h"
#include "judge/search/unspaced.h"
#include "language/people/salutations.h"

namespace ec {
namespace {

// All of these bound the work.
constexpr double kWorthFollowing = 1e-6;
// However good the words that it has, the search still follows a path this likely.
constexpr double kAlwaysFollowed = 0.25;
// With a dictionary, tokens with this share of the floor may add up to a word that is above it.
constexpr double kWorthAdding = 0.02;
// A stock phrase's word is followed down to this, and further once the phrase has shown that it
// fits.
constexpr double kLeastExpected = 0.08, kLeastSettled = 0.01;
// A token is taken for a whole word if this share of the lexicon's words that start with it are.
constexpr double kWholeWord = 0.98;
// Where the model is asked, it gives such a word about this chance to end.
constexpr double kUsualEnd = 0.9985;

char32_t last_of(std::string_view text) { return character_before(text, text.size()).code; }

struct WordProgress {
  Text text;      // beyond the cursor
  double margin;  // the least lead of any of its tokens over a rival, in nats
  SourceMasses masses;
  // The part of its probability that is of tokens which go on beyond the text.
  double overshot = 0;
  bool is_cut = false;    // its own token is one of those, so it has no node
  bool is_whole = false;  // its word hardly ever goes on, so it needs no node either
};
using WordPath = Hypothesis<WordProgress>;

// Adds each path that was cut to another with the same text, if there is one.
void merge_cut(Wiped<WordPath>& paths) {
  std::ranges::stable_sort(paths, {}, [](const WordPath& path) { return path.state.is_cut; });
  Wiped<WordPath> merged;
  for (WordPath& path : paths) {
    const auto same = std::ranges::find_if(merged, [&](const WordPath& other) {
      return path.state.is_cut && other.state.text == path.state.text;
    });
    if (same == merged.end()) {
      merged.push_back(std::move(path));
    } else {
      same->probability += path.probability;
      same->state.overshot += path.probability;
    }
  }
  paths = std::move(merged);
}

// It is of the source that has given it most of its probability.
Proposal proposal_of(const WordPath& path, const Odds& odds) {
  const SourceMasses& masses = path.state.masses;
  Proposal proposal{.text = path.state.text,
                    .kind = find_words(path.state.text).empty() ? "mark" : "model",
                    .chance = std::min(odds.probability, 1.0),
                    .is_attested = !masses.recalled.empty(),
                    .is_searched = true,
                    .odds = odds};
  for (const SourceMasses::Recalled& one : masses.recalled) {
    double mass = 0;
    for (const SourceMasses::Recalled& other : masses.recalled)
      mass += other.source == one.source && other.rest.empty() ? other.mass : 0;
    proposal.is_recalled |= one.source == Source::kProfile;
    if (2 * mass > odds.probability) proposal.source = one.source;
  }
  // Whether the mail's name is the one that the writer uses is not for the model to know.
  if (proposal.source == Source::kMail) proposal.kind = "name";
  return proposal;
}

// After a digit or a sentence's end, the model is hardly ever sure of a word before its space, and
// each digit would cost a pass. A profile may be sure there, and so may a script without spaces.
bool is_worth_searching(const Scene& scene) {
  const Query& query = scene.query;
  if (query.follows_word || query.goal.threshold || query.recalls() || !scene.dictionary().empty())
    return true;
  return !is_digit(last_of(query.typed)) && !ends_sentence(last_of(query.typed));
}

// Its constraint is that tokens agree with what is typed, and spell one word that may be admitted.
class ModelSearch {
 public:
  explicit ModelSearch(Scene& scene)
      : scene_(scene),
        query_(scene.query),
        dictionary_(scene.dictionary()),
        expected_(scene.model().stock.expected(tail_of(query_.typed, kWindowBytes))),
        least_expected_(query_.follows_word && scene.model().stock.has_settled_word(
                                                   tail_of(query_.typed, kWindowBytes))
                            ? kLeastSettled
                            : kLeastExpected),
        blend_(scene),
        rivals_(query_.goal.candidates > 0, dictionary_) {}

  Found run();

  // As a constraint of the beam search.
  using Progress = WordProgress;
  void settle(Wiped<WordPath>& paths) const;
  static bool are_equivalent(const WordPath&, const WordPath&) { return false; }
  // Punctuation ends a word for certain.
  static bool needs_node(const WordPath& path) {
    return !path.state.is_cut && !path.state.is_whole &&
           !is_closing_punctuation(last_of(path.state.text));
  }
  void step(const WordPath& path, std::optional<NodeId> node, Wiped<WordPath>& next);

 private:
  void branch(const Inflow& flow, const WordPath& from, Wiped<WordPath>& paths);
  bool has_shape(std::string_view text, const SourceMasses& masses) const;
  bool is_whole(std::string_view text, Token token, const SourceMasses& masses) const;
  bool is_likely(std::string_view text, double probability, double least) const;
  bool is_expected(std::string_view text) const;
  Blend::AtNode arrive(NodeId node, const WordPath& path, std::string_view whole);
  Verdict propose(const WordPath& path, const std::optional<Blend::AtNode>& at_node);
  double floor() const;

  Scene& scene_;
  const Query& query_;
  const Dictionary& dictionary_;
  const Wiped<Text> expected_;  // by the stock phrases
  const double least_expected_;
  Blend blend_;
  Rivals rivals_;
  double fragment_probability_ = 0;
  Proposals proposals_;
  Wiped<std::pair<double, Text>> showable_;  // those that could be an answer, likeliest first
};

Found ModelSearch::run() {
  Blend::Opening opening = blend_.open();
  if (!opening.missing.empty()) return {{}, std::move(opening.missing)};
  fragment_probability_ = opening.fragment;
  Wiped<WordPath> paths;
  const WordPath start{Tree::kRoot, 0, 1, {{}, INFINITY, {}}};
  for (const Inflow& flow : opening.flows) branch(flow, start, paths);
  Found found{{}, beam_search(scene_.workspace.tree, *this, paths, scene_.wanted())};
  found.proposals = std::move(proposals_);
  return found;
}

// Adds the flow's likely tokens to a path.
void ModelSearch::branch(const Inflow& flow, const WordPath& from, Wiped<WordPath>& paths) {
  const double least = floor();
  double lowest = is_expected(from.state.text) ? std::min(least, least_expected_) : least;
  const bool may_cut = !dictionary_.empty();
  if (may_cut) lowest *= kWorthAdding;
  for (auto& [token, probability, lead, masses] : blend_.steps(flow, lowest)) {
    const std::string_view piece = scene_.model().tokenizer.pieces()[token];
    if (piece.empty()) continue;
    Text text =
        as_written(scene_.prompt, Text(from.state.text).append(piece.substr(flow.typed_size)));
    bool is_cut = false;
    if (may_cut) {
      const size_t size = size_of_first_word(dictionary_, query_.typed, text);
      is_cut = size < text.size();
      // A word that ends where the token starts has had its chance at the node.
      if (is_cut && size == from.state.text.size()) continue;
      text.resize(size);
    } else if (count_words(text) > 1 || !is_likely(text, probability, least)) {
      continue;
    }
    if (!has_shape(text, masses)) continue;
    const bool ends = !may_cut && is_whole(text, token, masses);
    paths.push_back({flow.node,
                     token,
                     probability,
                     {std::move(text), std::min(from.state.margin, lead), std::move(masses),
                      is_cut ? probability : 0, is_cut, ends}});
  }
}

bool ModelSearch::has_shape(std::string_view text, const SourceMasses& masses) const {
  // A space that is a token alone is followed by a digit or a symbol, unless a name is on its way.
  if (text.ends_with(' ') && masses.recalled.empty()) return false;
  if (is_closing_punctuation(last_of(text))) {
    // An input method writes whole words, so its cursor often stands just before a mark.
    const bool may_start =
        query_.goal.candidates == 0 && may_end_inside_token(scene_.model(), text);
    if (count_characters(text) > 1 || !(query_.follows_word || may_start)) return false;
  }
  return scene_.admission.may_start_with(text, !masses.recalled.empty());
}

bool ModelSearch::is_whole(std::string_view text, Token token, const SourceMasses& masses) const {
  const auto goes_on = [](const SourceMasses::Recalled& word) { return !word.rest.empty(); };
  const std::string_view piece = scene_.model().tokenizer.pieces()[token];
  const KnownWords& known = scene_.admission.known_words();
  if (text.empty() || !piece.starts_with(' ') || std::ranges::any_of(masses.recalled, goes_on) ||
      !known.applies() || scene_.model().lexicon.chance_of_end(piece, token) < kWholeWord)
    return false;
  // The lexicon knows nothing of names and terms such as "DataFrame" and "savepoint".
  if (starts_with_capital(bare(piece)) || known.starts_own_word(bare(piece))) return false;
  // Only the model can tell whether a word is a signature, by the line break after it.
  const Text all = query_.typed + Text(text);
  return name_place_after(std::string_view(all).substr(0, last_word_start(all))) ==
         NamePlace::kAnywhere;
}

bool ModelSearch::is_likely(std::string_view text, double probability, double least) const {
  // A token that is typed in full leads on to another, so it is no short word.
  const size_t length = text.empty() ? SIZE_MAX : scene_.model().language.length_of(text);
  least = std::max(least, scene_.gate.least_probability(length, query_.follows_word));
  return probability >= least || (probability >= least_expected_ && is_expected(text));
}

bool ModelSearch::is_expected(std::string_view text) const {
  if (expected_.empty()) return false;
  const Text folded = fold_case(text);
  return std::ranges::any_of(expected_, [&](const Text& rest) { return rest.starts_with(folded); });
}

void ModelSearch::settle(Wiped<WordPath>& paths) const {
  const double least = floor();
  if (!dictionary_.empty()) merge_cut(paths);
  std::erase_if(paths, [&](const WordPath& path) {
    return !is_likely(path.state.text, path.probability, least);
  });
}

Blend::AtNode ModelSearch::arrive(NodeId node, const WordPath& path, std::string_view whole) {
  Blend::AtNode at_node = blend_.arrive(node, path.state.masses, path.state.text);
  if (!path.state.text.empty() && may_end_inside_token(scene_.model(), whole)) {
    const double ends = chance_of_word_end(scene_.workspace, node, whole);
    at_node.word_ends *= ends;
    at_node.ended *= ends;
  }
  at_node.ended += path.state.overshot;
  return at_node;
}

void ModelSearch::step(const WordPath& path, std::optional<NodeId> node, Wiped<WordPath>& next) {
  const Text& text = path.state.text;
  const Text whole = query_.typed + text;
  std::optional<Blend::AtNode> at_node;
  if (node) at_node = arrive(*node, path, whole);
  if (path.state.is_whole)
    at_node = {.flow = {}, .word_ends = kUsualEnd, .ended = path.state.masses.ending(kUsualEnd)};
  // The start of a long word may be two short ones.
  const bool can_end = is_closing_punctuation(last_of(text)) ||
                       (scene_.admission.may_end_after(text) &&
                        (dictionary_.empty() || dictionary_.count_words(query_.typed, text) <= 1));
  const Verdict verdict = can_end ? propose(path, at_node) : Verdict::kShown;
  // An unknown word may still become one, as "e" does in "e-mail".
  const bool is_refused = verdict != Verdict::kShown && verdict != Verdict::kUnknownWord;
  if (!node) return;
  Wiped<WordPath> longer;
  branch(at_node->flow, path, longer);
  for (WordPath& child : longer) {
    if (child.state.text.size() < text.size()) {
      // Its word has turned out to end inside an earlier token.
      next.push_back(std::move(child));
      continue;
    }
    // A refused word may be the start of an innocent one.
    const std::string_view added = std::string_view(child.state.text).substr(text.size());
    const bool may_become_letter = unfinished_size(added) > 0 || is_apostrophe(last_of(added));
    const bool goes_on =
        continues_word(added) || (may_become_letter && !child.state.masses.recalled.empty());
    if (!is_refused || (goes_on && !is_chinese_or_japanese(last_of(text))) ||
        dictionary_.joins(whole + Text(added), whole.size(), Ending::kOpen))
      next.push_back(std::move(child));
  }
}

Verdict ModelSearch::propose(const WordPath& path, const std::optional<Blend::AtNode>& at_node) {
  const double probability = at_node ? at_node->ended : path.probability;
  Proposal proposal =
      proposal_of(path, {.probability = probability,
                         .word_ends = probability / path.probability,
                         .line_ends = at_node ? at_node->line_ends : 0,
                         .margin = path.state.margin,
                         .plain = path.state.masses.plain * (at_node ? at_node->word_ends : 1),
                         .fragment = fragment_probability_});
  const Verdict verdict = scene_.admission.admit(proposal);
  rivals_.add(proposal.text, probability, verdict);
  const size_t length = scene_.model().language.length_of(proposal.text);
  if (verdict == Verdict::kShown && (query_.follows_word || !scene_.gate.is_too_short(length))) {
    showable_.emplace_back(probability, proposal.text);
    std::ranges::sort(showable_, std::greater());
  }
  proposals_.push_back(std::move(proposal));
  return verdict;
}

// A path less likely than this is not followed.
double ModelSearch::floor() const {
  const double least = std::max({scene_.gate.least_probability(0, query_.follows_word),
                                 kWorthFollowing, std::min(rivals_.floor(), kAlwaysFollowed)});
  if (least >= kAlwaysFollowed) return least;
  size_t count = 0;
  for (const auto& [probability, text] : showable_) {
    if (rivals_.may_show(text, probability) && ++count == scene_.wanted())
      return std::clamp(probability, least, kAlwaysFollowed);
  }
  return least;
}

}  // namespace

Found propose_by_model(Scene& scene) {
  return scene.has_room() && is_worth_searching(scene) ? ModelSearch(scene).run() : Found();
}

}  // namespace ec
