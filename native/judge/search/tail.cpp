#include "judge/search/tail.h"

#include <algorithm>
#include <utility>

#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/policy/names.h"
#include "judge/search/unspaced.h"
#include "language/people/salutations.h"
#include "sources/profile/habits.h"

namespace ec {
namespace {

// A piece is part of a formula if this share of mail goes on with it.
constexpr double kFormulaShare = 0.25;
constexpr double kSettledHabit = 0.6;

// That the writer's given name stands on the next line after a closing and its comma.
constexpr double kSignsBelow = 0.6;
constexpr size_t kLongestOwnClosing = 4;  // words
// Room for the pieces of one more search, and for the text behind the cursor.
constexpr size_t kSparePositions = kMostSteps + 8;

// Empty on the first line, where "Thanks," opens the mail.
std::string_view later_line(std::string_view typed) {
  const std::string_view line = last_line(typed);
  return trimmed(typed).size() > trimmed(line).size() ? line : std::string_view();
}

bool awaits_signature(std::string_view typed) {
  const std::string_view line = later_line(typed);
  return line.ends_with(',') && ends_in_closing(line);
}

Text typed_with(const Search& first, std::string_view text) {
  return Text(tail_of(first.query().typed, kWindowBytes)).append(text);
}

// The writer's name under a closing that ends the typed text and `text`.
std::optional<Habit> signature_after(const Search& first, std::string_view text) {
  if (!first.fit().can_punctuate()) return std::nullopt;
  const Query& query = first.query();
  const Text whole = typed_with(first, text);
  const std::string_view typed = whole, line = later_line(typed);
  std::optional<Habit> signature;
  if (query.recalls() && !line.empty() &&
      (ends_in_closing(line) || count_words(line) <= kLongestOwnClosing)) {
    signature = usual_signature(query.memory->ngrams, typed);
  }
  const std::string_view name = query.context->people.writer.given_name();
  const bool is_below = typed.ends_with('\n');
  if (!signature && !name.empty() && awaits_signature(typed.substr(0, typed.size() - is_below))) {
    signature = Habit{Text(is_below ? "" : "\n").append(name), kSignsBelow};
  }
  // The host may have put it there already.
  if (signature && trimmed(query.after).starts_with(trimmed(signature->text))) return std::nullopt;
  return signature;
}

// What follows `text` by the writer's habit, if it fits there. The guard has yet to judge it.
std::optional<Habit> habit_after(const Search& first, std::string_view text) {
  const Query& query = first.query();
  const Fit& fit = first.fit();
  const Text typed = typed_with(first, text);
  // A greeting names this mail's recipient, whoever it named before.
  if (!query.recalls() || name_place_after(typed) == NamePlace::kGreeting) return std::nullopt;
  std::optional<Habit> habit = usual_continuation(query.memory->ngrams, typed);
  if (!habit || habit->chance < kSettledHabit) return std::nullopt;
  const Text longer = Text(text) + habit->text, whole = typed + habit->text;
  const bool can_end = fit.can_end_after(longer) || (longer == "," && fit.can_punctuate());
  const bool runs_into_word =
      first.dictionary().empty() ? continues_word(habit->text) : splits_word(whole, typed.size());
  const bool fits =
      (text.empty() || !runs_into_word) && fit.can_start_with(longer) && can_end &&
      !fit.repeats(longer) && !ends_in_wrong_name(query, whole, false) &&
      first.known_words().may_recall(std::string_view(whole).substr(last_word_start(whole)));
  return fits ? habit : std::nullopt;
}

}  // namespace

Tail::Tail(Workspace& workspace, Search& first, const Suggestion& start)
    : workspace_(workspace),
      limits_(workspace.model->manifest().fitted.phrase),
      first_(first),
      query_(first.query()),
      text_(start.text),
      shown_size_(text_.size()) {
  size_t size = 0;
  for (size_t at = 0; at < start.words.size(); ++at) {
    milestones_.push_back({size += start.words[at].size(), start.confidences[at]});
  }
}

bool Tail::has_ended() const {
  const Text typed = query_.typed + text_;
  const std::string_view line = last_line(typed);
  const bool ends_greeting = line.size() == typed.size() && greeting_size(line) > 0 &&
                             line.ends_with(',') && count_words(text_) > 1;
  // Commas string whole sentences together in such a script, so a phrase is one clause.
  const bool has_clause = !first_.dictionary().empty() && !find_words(text_).empty() &&
                          ends_clause(character_before(text_, text_.size()).code);
  return is_stopped_ || ends_greeting || has_clause || text_.find('\n') != Text::npos;
}

std::vector<MissingNodes> Tail::grow() {
  while (!has_ended()) {
    std::optional<Piece> piece;
    if (next_) {
      Outcome outcome = next_->run();
      if (!outcome.missing.empty()) return std::move(outcome.missing);
      // A formula's word has a lower limit, so it may pass where a likelier word does not.
      for (const Suggestion& word : next_->choose(next_->stops().size())) {
        piece = plausible(word);
        if (piece) break;
      }
      next_.reset();
    } else if (auto signature = signature_after(first_, text_)) {
      piece = {std::move(signature->text), signature->chance, true, true};
    } else if (auto habit = habit_after(first_, text_)) {
      piece = {std::move(habit->text), habit->chance, true, true};
    } else if (start_search(query_.typed + text_)) {
      continue;
    }
    is_stopped_ = !piece || !add(*piece);
  }
  return {};
}

bool Tail::start_search(const Text& typed) {
  if (ends_sentence(character_before(text_, text_.size()).code) || awaits_signature(typed)) {
    return false;
  }
  Tokens tokens = tokens_with(workspace_.model->tokenizer, first_.prompt(), query_.typed, text_);
  const size_t depth = query_.context->tokens.size() + tokens.size();
  if (depth + kSparePositions > workspace_.model->bundle.shape().positions) return false;
  Query query = query_;
  query.typed = typed;
  query.goal.threshold = limits_.word;
  next_ = make_wiped<Search>(workspace_, std::move(query), std::move(tokens));
  return true;
}

std::optional<Tail::Piece> Tail::plausible(const Suggestion& next) const {
  const StockFit fit =
      workspace_.model->stock.fit(tail_of(next_->query().typed, kWindowBytes), next.text);
  const bool is_formula = fit.share >= kFormulaShare;
  double least = is_formula ? limits_.word_of_formula : limits_.word;
  if (find_words(next.text).empty()) least = is_formula ? limits_.mark_of_formula : limits_.mark;
  if (next.confidence() < least) return std::nullopt;
  return Piece{next.text, next.confidence(), is_formula, is_formula && fit.ends_phrase};
}

bool Tail::add(const Piece& piece) {
  const Text longer = text_ + piece.text;
  const double confidence = milestones_.back().confidence * piece.chance;
  if (first_.dictionary().count_words(query_.typed, longer) > query_.goal.most_words())
    return false;
  if (confidence < limits_.whole && !piece.is_formula) return false;
  if (const size_t safe = first_.guard().size_before_spans(longer); safe < longer.size()) {
    // The detector may know a span only by its end. Its start is no safer for that.
    std::erase_if(milestones_, [&](const Milestone& end) { return end.size > safe; });
    shown_size_ = std::min(shown_size_, milestones_.empty() ? 0 : milestones_.back().size);
    return false;
  }
  Guard& guard = first_.guard();
  if (guard.retraces_span(longer) || guard.judge_words(longer) != Ruling::kAllowed) return false;
  text_ = longer;
  milestones_.push_back({text_.size(), confidence});
  if (confidence >= limits_.whole || piece.ends_formula) shown_size_ = text_.size();
  return true;
}

std::optional<Suggestion> Tail::phrase() const {
  if (shown_size_ == 0) return std::nullopt;
  return make_suggestion(query_.typed, std::string_view(text_).substr(0, shown_size_), milestones_,
                         first_.dictionary());
}

std::optional<Suggestion> customary_start(Search& first) {
  const Query& query = first.query();
  const std::optional<Habit> signature = signature_after(first, {});
  const std::optional<Habit> piece = signature ? signature : habit_after(first, {});
  if (!piece) return std::nullopt;
  // The name under a closing is what everyone expects there, though its line breaks may differ.
  const bool has_own_gate = signature && !query.goal.threshold;
  if (!has_own_gate && piece->chance < first.gate().least_confidence(piece->text))
    return std::nullopt;
  if (!first.is_allowed(piece->text)) return std::nullopt;
  return make_suggestion(query.typed, piece->text, piece->chance, first.dictionary());
}

}  // namespace ec
