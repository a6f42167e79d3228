#include "decode/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "decode/limits.h"
#include "text/unicode.h"
#include "text/utf8.h"
#include "text/words.h"

namespace ec {
namespace {

constexpr double kWorthFollowing = 1e-6;
constexpr size_t kSpareBeams = 2;

char32_t last_of(std::string_view text) { return character_before(text, text.size()).code; }

}  // namespace

Search::Search(Model& model, Query query)
    : model_(model),
      query_(std::move(query)),
      trigger_(model.bundle.manifest().trigger),
      gate_(trigger_, query_),
      wanted_(std::clamp<size_t>(query_.goal.candidates, 1, kMostCandidates)),
      prompt_(read_prompt(model.tokenizer, model.head.prefixes(), query_.typed)),
      fit_(model.bundle.manifest().context_template, query_.typed, query_.after),
      blend_(model, query_, prompt_),
      guard_(model.blocked, query_.context->secrets, tail_of(query_.typed, kWindowBytes),
             query_.after) {}

Outcome Search::run() {
  if (!has_room()) return {};
  Outcome outcome = explore();
  // Inside a span the guard refuses everything, so no pass is spent there.
  if (!outcome.wants.empty() && guard_.is_in_span()) return {};
  return outcome;
}

Outcome Search::explore() {
  Blend::Opening opening = blend_.open();
  if (!opening.wants.empty()) return {{}, std::move(opening.wants)};

  stops_.clear();
  fragment_probability_ = opening.fragment;
  Wiped<Path> paths;
  for (const Flow& flow : opening.flows) branch(flow, {}, INFINITY, paths);
  std::vector<Want> wants;
  for (size_t step = 0; step < kMostSteps && !paths.empty() && wants.empty(); ++step) {
    prune(paths);
    Wiped<Path> next;
    for (const Path& path : paths) {
      if (needs_node(path) && !model_.tree.child(path.parent, path.token)) {
        wants.push_back({path.parent, {path.token}});
      } else {
        extend(path, next);
      }
    }
    paths = std::move(next);
  }
  return {choose(), std::move(wants)};
}

// Adds the flow's likely tokens to a path that has come as far as `before`.
void Search::branch(const Flow& flow, std::string_view before, double margin, Wiped<Path>& paths) {
  for (auto& [token, probability, lead, routes] : blend_.steps(flow, floor())) {
    const std::string_view piece = model_.tokenizer.pieces()[token];
    if (piece.empty()) continue;
    Text text = Text(before).append(piece.substr(flow.typed_size));
    // A space that is a token alone is followed by a digit or a symbol.
    if (text.ends_with(' ') || count_words(text) > query_.goal.max_words) continue;
    if (query_.goal.candidates > 0 && is_closing_punctuation(last_of(text))) continue;
    if (probability < gate_.least_probability(text) || !fit_.can_start_with(text)) continue;
    paths.push_back({flow.node, token, std::move(text), probability, std::min(margin, lead),
                     std::move(routes)});
  }
}

void Search::prune(Wiped<Path>& paths) const {
  const double least = floor();
  std::erase_if(paths, [&](const Path& path) { return path.probability < least; });
  std::ranges::sort(paths, std::greater(),
                    [](const Path& path) { return std::pair(path.probability, path.token); });
  paths.resize(std::min(paths.size(), wanted_ + kSpareBeams));
}

// Punctuation ends a word for certain, and nothing may follow the end of a sentence.
bool Search::needs_node(const Path& path) const {
  const char32_t last = last_of(path.text);
  if (!is_closing_punctuation(last)) return true;
  return !ends_sentence(last) && count_words(path.text) < query_.goal.max_words;
}

void Search::extend(const Path& path, Wiped<Path>& next) {
  const bool can_end = fit_.can_end_after(path.text);
  const bool is_refused = can_end && !is_allowed(path.text);
  double ended = path.probability, plain = path.routes.plain;
  if (needs_node(path)) {
    const Blend::Arrival arrival =
        blend_.arrive(*model_.tree.child(path.parent, path.token), path.routes, path.text);
    const char32_t last = last_of(path.text);
    ended = arrival.ended;
    plain *= arrival.word_ends;
    Wiped<Path> longer;
    branch(arrival.flow, path.text, path.margin, longer);
    for (Path& child : longer) {
      // A refused word may be the start of an innocent one.
      const std::string_view added = std::string_view(child.text).substr(path.text.size());
      if (!is_refused || (continues_word(added) && !is_unspaced(last)))
        next.push_back(std::move(child));
    }
  }
  if (can_end && !is_refused) add_stop(path, ended, plain);
}

bool Search::is_allowed(std::string_view text) {
  const size_t safe_size = guard_.size_before_spans(text);
  if (safe_size < text.size()) {
    // The detector may know a span only by its end. Its start is no safer for that.
    std::erase_if(stops_, [&](const Stop& stop) {
      return stop.suggestion.text.size() > safe_size && text.starts_with(stop.suggestion.text);
    });
    return false;
  }
  const auto& rejected = query_.rejected;
  return guard_.allows_words(text) && !fit_.repeats(text) &&
         std::ranges::find(rejected, first_word_key(query_.typed, text)) == rejected.end();
}

void Search::add_stop(const Path& path, double probability, double plain) {
  const Odds odds{probability, probability / path.probability, path.margin, fragment_probability_,
                  plain};
  if (count_characters(path.text) < query_.goal.min_chars) return;
  if (!(probability >= gate_.least_probability(path.text))) return;
  const std::string_view window = tail_of(query_.typed, kWindowBytes);
  const Features features = features_of(odds, *query_.context, window, path.text);
  double confidence = confidence_of(trigger_, odds, features);
  Recollection recollection{};
  if (query_.recalls()) {
    recollection = recollection_of(odds, confidence, *query_.memory, window, path.text);
    confidence = corrected(confidence, recollection);
  }
  if (confidence < gate_.least_confidence(path.text)) return;
  stops_.push_back(
      {make_suggestion(query_.typed, path.text, confidence), probability, features, recollection});
}

// A path less likely than this is not followed.
double Search::floor() const {
  const double least = std::max(gate_.least_probability(), kWorthFollowing);
  if (least >= kWorthExtending) return least;
  const Suggestions best = choose();
  if (best.size() < wanted_) return least;
  const auto last = std::ranges::find(stops_, best.back().text,
                                      [](const Stop& stop) { return stop.suggestion.text; });
  return std::clamp(last->probability, least, kWorthExtending);
}

Suggestions Search::choose() const {
  Suggestions all;
  for (const Stop& stop : stops_) all.push_back(stop.suggestion);
  return best_of(std::move(all), trigger_, wanted_);
}

}  // namespace ec
