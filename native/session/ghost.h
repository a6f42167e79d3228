// What one text field shows, as its text changes and answers come. It has no lock and no thread.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string_view>

#include "query/suggestion.h"

namespace ec {

struct View {
  std::optional<Suggestion> ghost;
  Suggestions candidates;
  bool is_pending = false;
  bool operator==(const View&) const = default;
};

// Each text is a revision. An answer counts only for the revision that it was asked for, so the
// view is never stale. Ghost text that the writer types along may grow, but never changes.
class GhostState {
 public:
  explicit GhostState(bool has_candidates) : has_candidates_(has_candidates) {}

  // Both are normalised. Returns whether to ask for answers.
  bool edit(Text typed, Text after);
  // The context has changed, so nothing shown holds any more. Returns whether to ask.
  bool restart();
  // It hides everything and forgets the text, until the next edit.
  void pause();
  // Returns the ghost text that was shown. None comes before the next edit.
  std::optional<Suggestion> dismiss();

  // Both return whether the view has changed.
  bool receive_ghost(uint64_t revision, Suggestions found, bool is_final);
  bool receive_candidates(uint64_t revision, Suggestions found);

  const View& view() const { return view_; }
  uint64_t revision() const { return revision_; }
  const Text& typed() const { return typed_; }
  const Text& after() const { return after_; }

 private:
  void await(bool ghost, bool candidates);

  const bool has_candidates_;
  Text typed_;
  Text after_;
  bool is_paused_ = true;
  uint64_t revision_ = 0;
  bool awaits_ghost_ = false;
  bool awaits_candidates_ = false;
  View view_;
};

}  // namespace ec
