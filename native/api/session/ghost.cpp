#include "api/session/ghost.h"

#include <algorithm>
#include <new>
#include <utility>

#include "api/session/spelling.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/query/limits.h"

namespace ec {
namespace {

// A host may pass only the end of a long text, so two texts need not start at the same place.
constexpr size_t kCompared = kTypedBytes / 2;

// What is left of the suggestion, if `now` is `earlier` and a start of it.
std::optional<Suggestion> typed_along(const Suggestion& shown, std::string_view earlier,
                                      std::string_view now) {
  if (now == earlier && shown.replaced.empty()) return shown;
  if (!shown.replaced.empty()) return std::nullopt;
  const std::string_view text = shown.text;
  for (size_t size = 1; size < text.size(); ++size) {
    if (is_continuation(text[size]) || !now.ends_with(text.substr(0, size))) continue;
    if (tail_of(now.substr(0, now.size() - size), kCompared) == tail_of(earlier, kCompared)) {
      return remainder_of(shown, text.substr(0, size));
    }
  }
  return std::nullopt;
}

// What is left of an entry, if its first pieces have taken the place of its shortcut.
std::optional<Suggestion> expanded_along(Suggestion shown, std::string_view earlier,
                                         std::string_view now) {
  earlier.remove_suffix(normalise(std::exchange(shown.replaced, {})).size());
  const std::string_view kept = tail_of(earlier, kCompared);
  Text taken;
  for (const Text& piece : shown.words) {
    taken += piece;
    if (now.ends_with(taken) &&
        tail_of(now.substr(0, now.size() - taken.size()), kCompared) == kept)
      return remainder_of(shown, taken);
  }
  return std::nullopt;
}

// Only a shortcut is certain. It replaces nothing where the entry starts with it.
bool is_expansion(const Suggestion& found) {
  return found.source == Source::kEntry && found.confidence() == 1;
}

Mend mend_for(const Suggestion& correction) {
  return {correction.replaced, correction.text, 0, correction.word_ids.front()};
}

}  // namespace

void GhostState::await_all(bool awaits) {
  awaits_ghost_ = awaits;
  awaits_candidates_ = awaits && has_candidates_;
  awaits_correction_ =
      awaits && corrects_ && last_word_start(typed_) < typed_.size() && rest_.empty();
  update_pending();
}

void GhostState::receive(bool& awaits) {
  awaits = false;
  update_pending();
}

void GhostState::update_pending() {
  view_.is_pending =
      awaits_ghost_ || awaits_candidates_ || awaits_correction_ || typist_.awaits_any();
}

NearCursor GhostState::read(std::string_view before, std::string_view after) const {
  return {normalise_tail(before, kTypedBytes), normalise_head(after, kAfterBytes),
          Text(tail_of(before, kTypedBytes)), Text(corrects_ ? rest_of_word(before, after) : "")};
}

bool GhostState::edit(NearCursor text) {
  Text &typed = text.typed, &after = text.after, &spelled = text.spelled;
  typist_.follow(spelled, after);
  if (!corrects_) spelled = Text(after_last_space(spelled));  // a shortcut has no space
  if (!is_paused_ && typed == typed_ && after == after_ && spelled == spelled_ &&
      text.rest == rest_) {
    return false;
  }
  const View earlier = std::exchange(view_, {});
  if (after == after_) {
    if (const auto& ghost = earlier.ghost) {
      view_.ghost = ghost->replaced.empty() ? typed_along(*ghost, typed_, typed)
                                            : expanded_along(*ghost, typed_, typed);
    }
    for (const Suggestion& candidate : earlier.candidates) {
      if (auto rest = typed_along(candidate, typed_, typed)) view_.candidates.push_back(*rest);
    }
  }
  typed_.swap(typed);
  after_.swap(after);
  spelled_.swap(spelled);
  rest_.swap(text.rest);
  is_paused_ = false;
  ++revision_;
  await_all(true);
  return true;
}

bool GhostState::restart() {
  view_ = {};
  typist_.forget_late();
  ++revision_;
  await_all(!is_paused_);
  return !is_paused_;
}

void GhostState::pause() {
  typist_.conceal({});
  hide();
}

void GhostState::hide() {
  is_paused_ = true;
  for (Text* text : {&typed_, &after_, &spelled_, &rest_}) {
    wipe(text->data(), text->size());
    Text().swap(*text);
  }
  typist_.conceal();
  restart();
}

std::optional<Suggestion> GhostState::dismiss() {
  receive(awaits_ghost_);
  return std::exchange(view_.ghost, std::nullopt);
}

std::optional<Suggestion> GhostState::chosen(std::optional<Suggestion> taken) {
  if (taken) typist_.pick(edit_for(*taken));
  return taken;
}

std::optional<Suggestion> GhostState::take(size_t words) {
  return chosen(view_.ghost && words > 0 ? first_pieces(*view_.ghost, words) : view_.ghost);
}

std::optional<Suggestion> GhostState::pick(size_t index) {
  return index < view_.candidates.size() ? chosen(view_.candidates[index]) : std::nullopt;
}

Edit GhostState::press(const Press& press, const Edit* given) {
  const Prospect prospect = view_.correction ? Prospect{mend_for(*view_.correction)}
                                             : Prospect{{}, awaits_correction_ ? revision_ : 0};
  return typist_.press(press, prospect, given);
}

// It is no feedback: the writer has not chosen it.
std::optional<Edit> GhostState::correct() {
  return view_.correction ? typist_.correct(mend_for(*view_.correction)) : std::nullopt;
}

bool GhostState::receive_late(uint64_t revision, const Suggestions& found) {
  if (!typist_.awaits(revision)) return false;
  try {
    if (!found.empty()) typist_.receive(revision, mend_for(found.front()));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the word stays as it was typed
  }
  typist_.receive(revision, std::nullopt);
  const bool was_pending = view_.is_pending;
  update_pending();
  return view_.is_pending != was_pending;
}

bool GhostState::preview(bool is_bar, bool is_correction, Suggestions found) {
  const View before = view_;
  if (is_bar) {
    view_.candidates = std::move(found);
  } else if (is_correction) {
    if (!found.empty()) view_.correction = std::move(found.front());
  } else {
    if (!view_.ghost) previewed_revision_ = revision_;
    if (awaits_ghost_) grow_ghost(std::move(found));
  }
  return view_ != before;
}

bool GhostState::receive_ghost(uint64_t revision, Suggestions found, bool is_final) {
  if (revision != revision_ || !awaits_ghost_) return false;
  if (is_final) receive(awaits_ghost_);
  if (previewed_revision_ != revision_) return grow_ghost(std::move(found));
  if (is_final)
    view_.ghost = found.empty() ? std::nullopt : std::optional(std::move(found.front()));
  return is_final;
}

bool GhostState::grow_ghost(Suggestions found) {
  std::optional<Suggestion>& ghost = view_.ghost;
  // A shortcut may be typed along other ghost text by chance, and must work all the same.
  if (!found.empty() && is_expansion(found.front()) && ghost != found.front()) ghost.reset();
  if (found.empty() || (ghost && !found.front().text.starts_with(ghost->text))) {
    return !view_.is_pending;
  }
  Suggestion& longer = found.front();
  // A word that was drawn as sure stays so.
  longer.sure = std::min(std::max(ghost ? ghost->sure : 0, longer.sure), longer.words.size());
  const bool is_changed = ghost != longer || !view_.is_pending;
  ghost = std::move(longer);
  return is_changed;
}

bool GhostState::receive_candidates(uint64_t revision, Suggestions found) {
  if (revision != revision_ || !awaits_candidates_) return false;
  receive(awaits_candidates_);
  const bool is_changed = view_.candidates != found || !view_.is_pending;
  view_.candidates = std::move(found);
  return is_changed;
}

bool GhostState::receive_correction(uint64_t revision, Suggestions found) {
  if (revision != revision_ || !awaits_correction_) return false;
  receive(awaits_correction_);
  const bool had_preview = std::exchange(view_.correction, std::nullopt).has_value();
  if (!found.empty()) view_.correction = std::move(found.front());
  return had_preview || view_.correction || !view_.is_pending;
}

}  // namespace ec
