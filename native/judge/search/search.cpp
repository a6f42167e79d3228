#include "judge/search/search.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/text/casing.h"
#include "base/text/emoji.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/policy/names.h"
#include "judge/query/limits.h"
#include "judge/search/reading.h"
#include "judge/search/unspaced.h"

namespace ec {
namespace {

constexpr double kWorthFollowing = 1e-6;
constexpr double kLeastAlternative = 0.02;
// With a dictionary, tokens with this share of the floor may add up to a word that is above it.
constexpr double kWorthAdding = 0.02;
// The model must give a stock phrase's word this much, or the phrase does not fit the place.
constexpr double kLeastExpected = 0.08;
// Less is enough for a settled word: the phrase has already shown that it fits.
constexpr double kLeastSettled = 0.01;
// People expect the name after a greeting, so a phrase may start with it below the threshold.
constexpr double kLeastGreeted = 0.5;
// A word that a line break follows with this chance stands alone, as a signature does.
constexpr double kEndsLine = 0.35;

char32_t last_of(std::string_view text) { return character_before(text, text.size()).code; }

bool is_lone_mark(std::string_view text) {
  return count_characters(text) == 1 && is_closing_punctuation(last_of(text));
}

std::string_view before_last_word(std::string_view text) {
  text.remove_suffix(unfinished_size(text));
  return text.substr(0, last_word_start(text));
}

// Adds each path that was cut to another with the same text, if there is one.
void merge_cut(Wiped<Search::Path>& paths) {
  std::ranges::stable_sort(paths, {}, [](const Search::Path& path) { return path.state.is_cut; });
  Wiped<Search::Path> merged;
  for (Search::Path& path : paths) {
    const auto same = std::ranges::find_if(merged, [&](const Search::Path& other) {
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

}  // namespace

Search::Search(Workspace& workspace, Query query)
    : Search(workspace, std::move(query), std::nullopt) {}

Search::Search(Workspace& workspace, Query query, Tokens tokens)
    : Search(
          workspace, std::move(query),
          prompt_after(workspace.model->tokenizer, workspace.head.prefixes(), std::move(tokens))) {}

Search::Search(Workspace& workspace, Query query, std::optional<Prompt> after_word)
    : workspace_(workspace),
      query_(std::move(query)),
      trigger_(workspace.model->manifest().trigger),
      gate_(workspace.model->manifest(), workspace.model->language, query_),
      wanted_(std::clamp<size_t>(query_.goal.candidates, 1, kMostCandidates)),
      starts_at_token_(after_word && !may_end_inside_token(*workspace.model, query_.typed)),
      prompt_(after_word && starts_at_token_
                  ? with_capitals(workspace.model->lexicon, query_, std::move(*after_word))
                  : read_typed(workspace, query_)),
      follows_word_(after_word.has_value()),
      is_one_piece_(query_.goal.style == Style::kPhrase),
      most_words_(is_one_piece_ ? 1 : query_.goal.most_words()),
      expected_(workspace.model->stock.expected(tail_of(query_.typed, kWindowBytes))),
      least_expected_(follows_word_ && workspace.model->stock.has_settled_word(
                                           tail_of(query_.typed, kWindowBytes))
                          ? kLeastSettled
                          : kLeastExpected),
      fit_(workspace.model->manifest().context_template, query_.typed, query_.after),
      known_words_(workspace.model->lexicon, workspace.model->keyboard,
                   workspace.model->manifest().fitted.slips, query_),
      blend_(workspace, query_, prompt_, known_words_),
      guard_(workspace.model->blocked, query_.context->secrets, query_.context->people,
             tail_of(query_.typed, kWindowBytes), query_.after),
      rivals_(query_.goal.candidates > 0, dictionary()) {}

Outcome Search::run() {
  if (!has_room()) return {};
  Outcome outcome = explore();
  // Inside a span the guard refuses everything, so no pass is spent there.
  if (!outcome.missing.empty() && guard_.is_in_span()) return {};
  return outcome;
}

Outcome Search::explore() {
  Blend::Opening opening = starts_at_token_ ? blend_.open_after_word() : blend_.open();
  if (!opening.missing.empty()) return {{}, std::move(opening.missing)};

  stops_.clear();
  rivals_.clear();
  fragment_probability_ = opening.fragment;
  Wiped<Path> paths;
  const Path start{Tree::kRoot, 0, 1, {{}, INFINITY, {}, {}}};
  for (const Inflow& flow : opening.flows) branch(flow, start, paths);
  std::vector<MissingNodes> missing = beam_search(workspace_.tree, *this, paths, wanted_);
  if (missing.empty()) return {choose(wanted_), {}};
  return {choose(wanted_), std::move(missing), alternatives_of(opening.flows)};
}

std::vector<MissingNodes> Search::alternatives_of(const Wiped<Inflow>& flows) {
  Wiped<std::tuple<double, NodeId, Token>> likely;
  for (const Inflow& flow : flows) {
    for (const Blend::Step& step : blend_.steps(flow, kLeastAlternative)) {
      likely.emplace_back(step.probability, flow.node, step.token);
    }
  }
  std::ranges::sort(likely, std::greater());
  std::vector<MissingNodes> alternatives;
  for (const auto& [probability, node, token] : likely) alternatives.push_back({node, {token}});
  return alternatives;
}

// Adds the flow's likely tokens to a path.
void Search::branch(const Inflow& flow, const Path& from, Wiped<Path>& paths) {
  const double least = floor();
  double lowest = is_expected(from.state.text) ? std::min(least, least_expected_) : least;
  const bool may_cut = !dictionary().empty();
  if (may_cut) lowest *= kWorthAdding;
  for (auto& [token, probability, lead, masses] : blend_.steps(flow, lowest)) {
    const std::string_view piece = workspace_.model->tokenizer.pieces()[token];
    if (piece.empty()) continue;
    Text text = as_written(prompt_, Text(from.state.text).append(piece.substr(flow.typed_size)));
    bool is_cut = false;
    if (may_cut) {
      const size_t size = size_within(dictionary(), query_.typed, text, most_words_,
                                      !wants_no_mark() && fit_.can_punctuate());
      is_cut = size < text.size();
      // A word that ends where the token starts has had its chance at the node.
      if (is_cut && size == from.state.text.size()) continue;
      text.resize(size);
    } else if (count_words(text) > most_words_ || !is_likely(text, probability, least)) {
      continue;
    }
    if (!has_shape(text, masses)) continue;
    paths.push_back({flow.node,
                     token,
                     probability,
                     {std::move(text), std::min(from.state.margin, lead), std::move(masses),
                      from.state.milestones, is_cut ? probability : 0, is_cut}});
  }
}

bool Search::has_shape(std::string_view text, const SourceMasses& masses) const {
  // A space that is a token alone is followed by a digit or a symbol, unless a name is on its way.
  if (text.ends_with(' ') && masses.recalled.empty()) return false;
  if (wants_no_mark() && is_closing_punctuation(last_of(text)) && !may_be_lone_mark(text))
    return false;
  return fit_.can_start_with(text) &&
         (masses.recalled.empty() ? known_words_.may_start_with(text)
                                  : known_words_.has_all_of(before_last_word(text)));
}

// An input method writes whole words, so the cursor often stands just before a mark. A phrase may
// start with that.
bool Search::may_be_lone_mark(std::string_view text) const {
  return is_lone_mark(text) &&
         (follows_word_ || (is_one_piece_ && may_end_inside_token(*workspace_.model, text)));
}

bool Search::is_likely(std::string_view text, double probability, double least) const {
  return (probability >= least || is_expected(text)) && probability >= least_probability(text);
}

void Search::settle(Wiped<Path>& paths) const {
  const double least = floor();
  if (!dictionary().empty()) merge_cut(paths);
  std::erase_if(paths, [&](const Path& path) {
    return !is_likely(path.state.text, path.probability, least);
  });
}

// Punctuation ends a word for certain, and nothing may follow the end of a sentence.
bool Search::needs_node(const Path& path) const {
  const char32_t last = last_of(path.state.text);
  if (path.state.is_cut) return false;
  if (!is_closing_punctuation(last)) return true;
  return !ends_sentence(last) &&
         dictionary().count_words(query_.typed, path.state.text) < most_words_;
}

// The trigger has never seen a mark alone, and the model judges them well.
void Search::add_lone_mark(const Path& path) {
  const Text& mark = path.state.text;
  if (!fit_.can_punctuate()) return;
  // A tail judges its own pieces.
  if (!follows_word_ && (path.probability < gate_.threshold() || !is_allowed(mark))) return;
  rivals_.add(mark, path.probability, Ruling::kAllowed);
  stops_.push_back({make_suggestion(query_.typed, mark, std::min(path.probability, 1.0)),
                    path.probability,
                    {},
                    {},
                    false});
}

Blend::AtNode Search::arrive(NodeId node, const Path& path, std::string_view whole) {
  Blend::AtNode at_node = blend_.arrive(node, path.state.masses, path.state.text);
  if (!path.state.text.empty() && may_end_inside_token(*workspace_.model, whole)) {
    const double ends = chance_of_word_end(workspace_, node, whole);
    at_node.word_ends *= ends;
    at_node.ended *= ends;
  }
  at_node.ended += path.state.overshot;
  return at_node;
}

void Search::step(Path path, std::optional<NodeId> node, Wiped<Path>& next) {
  if (may_be_lone_mark(path.state.text)) return add_lone_mark(path);
  const Text whole = query_.typed + path.state.text;
  std::optional<Blend::AtNode> at_node;
  if (node) at_node = arrive(*node, path, whole);
  // The start of a long word may be two short ones.
  const bool can_end = fit_.can_end_after(path.state.text) &&
                       !ends_inside_name(query_.context->people, whole) &&
                       (dictionary().empty() ||
                        dictionary().count_words(query_.typed, path.state.text) <= most_words_);
  const bool is_refused = can_end && !try_stop(path, at_node);
  if (!at_node) return;
  Wiped<Path> longer;
  branch(at_node->flow, path, longer);
  for (Path& child : longer) {
    if (child.state.text.size() < path.state.text.size()) {
      // Its word has turned out to end inside an earlier token.
      next.push_back(std::move(child));
      continue;
    }
    // A refused word may be the start of an innocent one.
    const std::string_view added =
        std::string_view(child.state.text).substr(path.state.text.size());
    const bool may_become_letter = unfinished_size(added) > 0 || is_apostrophe(last_of(added));
    const bool goes_on =
        continues_word(added) || (may_become_letter && !child.state.masses.recalled.empty());
    if (!is_refused || (goes_on && !is_chinese_or_japanese(last_of(path.state.text))) ||
        dictionary().joins(whole + Text(added), whole.size(), Ending::kOpen))
      next.push_back(std::move(child));
  }
}

// False if the policy refuses the path's text.
bool Search::try_stop(Path& path, const std::optional<Blend::AtNode>& at_node) {
  const Text& text = path.state.text;
  const double probability = at_node ? at_node->ended : path.probability;
  const bool ends_line = at_node && at_node->line_ends >= kEndsLine;
  const bool is_safe = is_safe_and_new(text);
  const Ruling ruling = guard_.judge_words(text);
  if (ruling != Ruling::kAllowed) {
    rivals_.add(text, probability, ruling);
    return false;
  }
  if (!is_safe || ends_in_wrong_name(query_, query_.typed + text, ends_line)) return false;
  // It may still become a word, as "e" does in "e-mail".
  if (path.state.masses.recalled.empty() && !known_words_.has_all_of(text)) return true;
  rivals_.add(text, probability, ruling);
  add_stop(path, probability, path.state.masses.plain * (at_node ? at_node->word_ends : 1));
  return true;
}

std::optional<Ruling> Search::judge_candidate(std::string_view text) {
  // Only a profile offers an emoji.
  const bool is_well_formed = is_emoji(bare(text))
                                  ? !(query_.typed.ends_with(' ') && text.starts_with(' '))
                                  : fit_.can_start_with(text) && fit_.can_end_after(text);
  const Text whole = query_.typed + Text(text);
  const std::string_view word = std::string_view(whole).substr(last_word_start(whole));
  if (!is_well_formed || !known_words_.respelled(word).empty()) return std::nullopt;
  const Ruling ruling = guard_.judge_words(text);
  if (ruling != Ruling::kAllowed) return ruling;
  // No pass says whether a line break follows, so any name may be meant as a signature.
  const auto entry =
      workspace_.model->lexicon.find(std::string_view(whole).substr(last_word_start(whole)));
  const bool is_name =
      entry && starts_with_capital(entry->form) && entry->count < kCommonerThanNames;
  const bool fits = !ends_inside_name(query_.context->people, whole) &&
                    !ends_in_wrong_name(query_, whole, is_name);
  return fits && is_safe_and_new(text) ? std::optional(ruling) : std::nullopt;
}

bool Search::is_expected(std::string_view text) const {
  if (expected_.empty()) return false;
  const Text folded = fold_case(text);
  return std::ranges::any_of(expected_, [&](const Text& rest) { return rest.starts_with(folded); });
}

double Search::least_probability(std::string_view text) const {
  const double least = gate_.least_probability(text);
  return is_expected(text) ? std::min(least, least_expected_) : least;
}

bool Search::is_allowed(std::string_view text) {
  return is_safe_and_new(text) && guard_.judge_words(text) == Ruling::kAllowed;
}

bool Search::is_safe_and_new(std::string_view text) {
  const size_t safe_size = guard_.size_before_spans(text);
  if (safe_size < text.size()) {
    // The detector may know a span only by its end. Its start is no safer for that.
    std::erase_if(stops_, [&](const Stop& stop) {
      return stop.suggestion.text.size() > safe_size && text.starts_with(stop.suggestion.text);
    });
    return false;
  }
  const auto& rejected = query_.rejected;
  return !guard_.retraces_span(text) && !fit_.repeats(text) &&
         std::ranges::find(rejected, first_word_id(query_.typed, text, dictionary())) ==
             rejected.end();
}

void Search::add_stop(Path& path, double probability, double plain) {
  const Odds odds{probability, probability / path.probability, path.state.margin,
                  fragment_probability_, plain};
  if (!(probability >= least_probability(path.state.text))) return;
  const std::string_view window = tail_of(query_.typed, kWindowBytes);
  const People& people = query_.context->people;
  const Text whole = Text(window).append(path.state.text);
  const Support support{workspace_.model->stock.fit(window, path.state.text),
                        ends_in_known_name(people, whole)};
  const Features features = features_of(odds, support, *query_.context, window, path.state.text);
  double confidence = confidence_of(trigger_, odds, features);
  MemoryFeatures memory_features{};
  if (query_.recalls()) {
    memory_features = memory_features_of(odds, confidence, *query_.memory, window, path.state.text);
    // That the writer has named others here before says nothing against this mail's people.
    const double personal =
        corrected(confidence, memory_features, workspace_.model->manifest().fitted.correction);
    confidence = support.is_name ? std::max(confidence, personal) : personal;
  }
  path.state.milestones.push_back({path.state.text.size(), confidence});
  // A phrase's tail may yet make it long enough.
  if (!is_one_piece_ && gate_.is_too_short(path.state.text)) return;
  const bool is_customary = is_one_piece_ && !query_.goal.threshold &&
                            confidence >= kLeastGreeted && ends_in_greeted_name(people, whole);
  if (!follows_word_ && !is_customary && confidence < gate_.least_confidence(path.state.text))
    return;
  stops_.push_back(
      {make_suggestion(query_.typed, path.state.text, path.state.milestones, dictionary()),
       probability, features, memory_features, is_expected(path.state.text)});
}

// A path less likely than this is not followed.
double Search::floor() const {
  const double least = std::max(
      {gate_.least_probability(), kWorthFollowing, std::min(rivals_.floor(), kWorthExtending)});
  if (least >= kWorthExtending) return least;
  const Suggestions best = choose(wanted_);
  if (best.size() < wanted_) return least;
  const auto last = std::ranges::find(stops_, best.back().text,
                                      [](const Stop& stop) { return stop.suggestion.text; });
  return std::clamp(last->probability, least, kWorthExtending);
}

Suggestions Search::choose(size_t count) const {
  Suggestions all;
  for (const Stop& stop : stops_) {
    if (rivals_.may_show(stop.suggestion.text, stop.probability)) all.push_back(stop.suggestion);
  }
  return best_of(std::move(all), trigger_, workspace_.model->language, count);
}

}  // namespace ec
