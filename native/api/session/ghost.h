// What one text field shows, as its text changes and answers come. It has no lock and no thread.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string_view>
#include <utility>

#include "api/session/typist.h"
#include "judge/query/suggestion.h"

namespace ec {

inline Edit edit_for(const Suggestion& taken) {
  return {taken.replaced, taken.text, taken.replaced_after};
}

struct View {
  std::optional<Suggestion> ghost;
  Suggestions candidates;
  bool is_pending = false;
  std::optional<Suggestion> correction = {};  // of the word that ends the text
  bool operator==(const View&) const = default;
};

// What a field keeps of the text around the cursor.
struct NearCursor {
  Text typed;  // these two are normalised
  Text after;
  Text spelled = {};  // the end of the host's own text, which an edit may replace
  Text rest = {};     // of a word that the cursor stands in, as the host spells it
};

// Each text is a revision. An answer counts only for the revision that it was asked for, so the
// view is never stale. Ghost text that the writer types along may grow, but only a shortcut
// changes it.
class GhostState {
 public:
  explicit GhostState(bool has_candidates, bool corrects = false)
      : has_candidates_(has_candidates), corrects_(corrects) {}

  // It reads nothing that changes, so it needs no lock of the caller's.
  NearCursor read(std::string_view before, std::string_view after) const;
  // Returns whether to ask for answers.
  bool edit(NearCursor text);
  // The context has changed, so nothing shown holds any more. Returns whether to ask.
  bool restart();
  // These two hide everything and forget the text, until the next edit. The host knows nothing of
  // the second, so Backspace still works after it.
  void pause();
  void hide();
  // Returns the ghost text that was shown. None comes before the next edit.
  std::optional<Suggestion> dismiss();

  // As a session's.
  std::optional<Suggestion> take(size_t words);
  std::optional<Suggestion> pick(size_t index);
  Edit press(const Press& press, const Edit* given = nullptr);
  std::optional<Edit> correct();

  // For a mirror, whose answers come as whole views.
  void show(View view) { view_ = std::move(view); }

  // These return whether the view has changed.
  // An answer for this revision that a better one will replace. The view stays pending.
  bool preview(bool is_bar, bool is_correction, Suggestions found);
  bool receive_ghost(uint64_t revision, Suggestions found, bool is_final);
  bool receive_candidates(uint64_t revision, Suggestions found);
  bool receive_correction(uint64_t revision, Suggestions found);
  // The correction of a word that has ended meanwhile.
  bool receive_late(uint64_t revision, const Suggestions& found);

  const View& view() const { return view_; }
  uint64_t revision() const { return revision_; }
  const Text& typed() const { return typed_; }
  const Text& after() const { return after_; }
  const Text& spelled() const { return spelled_; }
  const Text& rest() const { return rest_; }
  bool awaits_correction() const { return awaits_correction_; }
  Typist& typist() { return typist_; }

 private:
  void await_all(bool awaits);
  void receive(bool& awaits);
  void update_pending();
  std::optional<Suggestion> chosen(std::optional<Suggestion> taken);
  // Takes the answer if it goes on from what is shown. Returns whether the view has changed.
  bool grow_ghost(Suggestions found);

  const bool has_candidates_;
  const bool corrects_;
  Text typed_;
  Text after_;
  Text spelled_;
  Text rest_;
  Typist typist_;
  bool is_paused_ = true;
  uint64_t revision_ = 0;
  bool awaits_ghost_ = false;
  uint64_t previewed_revision_ = 0;  // whose ghost text is only a preview
  bool awaits_candidates_ = false;
  bool awaits_correction_ = false;
  View view_;
};

}  // namespace ec
