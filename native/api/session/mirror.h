// A session's view, for a thread that shares no memory with the session and cannot wait for it, as
// in a web page. The host reports each edit to both. So ghost text still shrinks before a key is
// drawn, and is taken as it is shown.
#pragma once

#include <optional>
#include <string_view>

#include "api/session/session.h"

namespace ec {

class Mirror {
 public:
  explicit Mirror(const SessionOptions& options)
      : ghost_(options.candidates > 0, options.corrects) {}

  // The session's view, once it has had every call that this has.
  void show(View view) { ghost_.show(std::move(view)); }
  const View& view() const { return ghost_.view(); }

  // Returns whether the text is new.
  bool edit(std::string_view before, std::string_view after) {
    if (!ghost_.edit(ghost_.read(before, after))) return false;
    ghost_.corrections().follow(ghost_.typed());
    return true;
  }
  void restart() { ghost_.restart(); }
  void pause() { ghost_.pause(); }
  void dismiss() { ghost_.dismiss(); }
  std::optional<Suggestion> take(size_t words) const { return ghost_.first_pieces(words); }
  std::optional<Edit> correct() { return ghost_.correct(); }
  std::optional<Edit> undo() const { return ghost_.undo(); }

 private:
  GhostState ghost_;
};

}  // namespace ec
