// A session's view, for a thread that shares no memory with the session and cannot wait for it, as
// in a web page. The host reports each edit to both. So ghost text still shrinks before a key is
// drawn, and is taken as it is shown.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "api/session/session.h"

namespace ec {

class Mirror {
 public:
  explicit Mirror(const SessionOptions& options)
      : ghost_(options.candidates > 0, options.corrects) {}

  // The session's view and its late corrections, once it has had every call that this has.
  void show(View view, std::span<const Mend> late = {}) {
    ghost_.show(std::move(view));
    for (const Mend& mend : late) ghost_.typist().receive(mend);
  }
  const View& view() const { return ghost_.view(); }

  // A secret field keeps no text, and its session needs to hear of no edit and no key.
  void set_secret(bool is_secret) {
    is_secret_ = is_secret;
    if (is_secret) ghost_.hide();
  }
  // Returns whether the session needs to hear of it.
  bool edit(std::string_view before, std::string_view after) {
    if (is_secret_) {
      ghost_.typist().conceal(ghost_.read(before, after).spelled);
      return false;
    }
    const bool was_ahead = ghost_.typist().is_ahead();
    const bool is_new = ghost_.edit(ghost_.read(before, after));
    ghost_.typist().take_undone();
    return is_new || was_ahead;
  }
  // Pass the key, the touch and this edit on to Session::replay.
  Edit press(std::string_view key, std::optional<Point> touch = {}) {
    const Press press(key, touch, Keyboard::qwerty());
    return is_secret_ ? ghost_.typist().press_in_secret(press) : ghost_.press(press);
  }
  void restart() { ghost_.restart(); }
  void pause() { ghost_.pause(); }
  void dismiss() { ghost_.dismiss(); }
  std::optional<Suggestion> take(size_t words) { return ghost_.take(words); }
  std::optional<Suggestion> pick(size_t index) { return ghost_.pick(index); }
  std::optional<Edit> correct() { return ghost_.correct(); }
  std::optional<Edit> undo() { return ghost_.typist().undo(); }

 private:
  GhostState ghost_;
  bool is_secret_ = false;
};

}  // namespace ec
