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

// However open the gate, a suggestion is not made longer once it is less likely than this.
constexpr double kWorthExtending = 0.25;
constexpr double kWorthFollowing = 1e-6;
constexpr size_t kSpareBeams = 2;

char32_t last_of(std::string_view text) { return character_before(text, text.size()).code; }

}  // namespace

Search::Search(Model& model, Query query)
    : model_(model),
      query_(std::move(query)),
      trigger_(model.bundle.manifest().trigger),
      gate_(trigger_, query_.goal),
      wanted_(std::clamp<size_t>(query_.goal.candidates, 1, kMostCandidates)),
      prompt_(read_prompt(model.tokenizer, model.head.prefixes(), query_.typed)),
      fit_(model.bundle.manifest().context_template, query_.typed, query_.after),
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
  Healing healing = heal(model_, query_.context->tokens, prompt_);
  if (!healing.wants.empty()) return {{}, std::move(healing.wants)};

  stops_.clear();
  fragment_probability_ = healing.probability;
  Wiped<Path> paths;
  for (const auto& [node, cut, share] : healing.branches) {
    branch(node, cut->rest, cut->rest_size, {node, 0, {}, share, INFINITY}, paths);
  }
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

// Adds the likely tokens below `node` that start with `prefix`, of which `typed_size` bytes are
// typed.
void Search::branch(NodeId node, ByteTrie::Node prefix, size_t typed_size, const Path& from,
                    Wiped<Path>& paths) {
  const Scores& scores = model_.head.scores(model_.tree.distribution(node), prefix);
  const double least = floor();
  for (const auto [token, logit] : scores.top) {
    const double probability = from.probability * std::exp(std::min(logit - scores.log_mass, 0.F));
    if (!(probability >= least)) break;
    const std::string_view piece = model_.tokenizer.pieces()[token];
    Text text = from.text + Text(piece.substr(typed_size));
    // A space that is a token alone is followed by a digit or a symbol.
    if (piece.empty() || text.ends_with(' ') || count_words(text) > query_.goal.max_words) continue;
    if (query_.goal.candidates > 0 && is_closing_punctuation(last_of(text))) continue;
    if (probability < gate_.least_probability(text) || !fit_.can_start_with(text)) continue;
    const size_t rival = token == scores.top.front().token ? 1 : 0;
    const double lead = rival < scores.top.size() ? logit - scores.top[rival].logit : INFINITY;
    paths.push_back({node, token, std::move(text), probability, std::min(from.margin, lead)});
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
  double ends_here = 1;
  if (needs_node(path)) {
    const NodeId node = *model_.tree.child(path.parent, path.token);
    const char32_t last = last_of(path.text);
    if (is_word_character(last) && !is_unspaced(last)) {
      ends_here = model_.head.scores(model_.tree.distribution(node)).word_end_share;
    }
    Wiped<Path> longer;
    branch(node, ByteTrie::kRoot, 0, path, longer);
    for (Path& child : longer) {
      // A refused word may be the start of an innocent one.
      const std::string_view added = std::string_view(child.text).substr(path.text.size());
      if (!is_refused || (continues_word(added) && !is_unspaced(last)))
        next.push_back(std::move(child));
    }
  }
  if (can_end && !is_refused) add_stop(path, ends_here);
}

bool Search::is_allowed(std::string_view text) {
  const size_t safe_size = guard_.size_before_spans(text);
  if (safe_size < text.size()) {
    // The detector may know a span only by its end. Its start is no safer for that.
    std::erase_if(stops_, [&](const Stop& stop) {
      return stop.text.size() > safe_size && text.starts_with(stop.text);
    });
    return false;
  }
  const auto& rejected = query_.rejected;
  return guard_.allows_words(text) && !fit_.repeats(text) &&
         std::ranges::find(rejected, first_word_key(query_.typed, text)) == rejected.end();
}

void Search::add_stop(const Path& path, double word_ends) {
  const Odds odds{path.probability * word_ends, word_ends, path.margin, fragment_probability_};
  if (count_characters(path.text) < query_.goal.min_chars) return;
  if (!(odds.probability >= gate_.least_probability(path.text))) return;
  const Features features =
      features_of(odds, *query_.context, tail_of(query_.typed, kWindowBytes), path.text);
  const double confidence = confidence_of(trigger_, odds, features);
  if (confidence < gate_.least_confidence(path.text)) return;
  stops_.push_back(
      {path.text, odds.probability, features, confidence, first_word_key(query_.typed, path.text)});
}

// For each first word, the stop that saves most keys on average, or failing that the likeliest.
Wiped<const Search::Stop*> Search::best_by_first_word() const {
  const auto worth = [&](const Stop* stop) {
    if (stop->confidence < kWorthExtending) return std::pair(false, stop->confidence);
    return std::pair(true,
                     expected_saving(trigger_, stop->confidence, count_characters(stop->text)));
  };
  Wiped<const Stop*> best;
  for (const Stop& stop : stops_) {
    const auto rival = std::ranges::find(best, stop.key, &Stop::key);
    if (rival == best.end()) {
      best.push_back(&stop);
    } else if (worth(&stop) > worth(*rival)) {
      *rival = &stop;
    }
  }
  std::ranges::stable_sort(best, std::greater(), &Stop::confidence);
  return best;
}

// A path less likely than this is not followed.
double Search::floor() const {
  const double least = std::max(gate_.least_probability(), kWorthFollowing);
  if (least >= kWorthExtending) return least;
  const Wiped<const Stop*> best = best_by_first_word();
  const double to_beat = best.size() < wanted_ ? 0 : best[wanted_ - 1]->probability;
  return std::clamp(to_beat, least, kWorthExtending);
}

Suggestions Search::choose() const {
  Suggestions chosen;
  for (const Stop* stop : best_by_first_word()) {
    if (chosen.size() == wanted_) break;
    chosen.push_back(make_suggestion(query_.typed, stop->text, stop->confidence));
  }
  return chosen;
}

}  // namespace ec
