// The one owner of what a key does in a field. The host may or may not apply an edit, so a key
// counts only once the host reports the text that it leads to. It has no lock and no thread.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "api/session/trail.h"

namespace ec {

class Typist {
 public:
  // The host has reported its text. `spelled` is the end of it, and `after` is normalised.
  void follow(std::string_view spelled, std::string_view after);
  // Whether it has given an edit since then.
  bool is_ahead() const { return is_ahead_; }

  // With `given`, it makes only the corrections which lead to that edit.
  Edit press(const Press& press, const Prospect& prospect, const Edit* given = nullptr);
  std::optional<Edit> correct(const Mend& mend);
  std::optional<Edit> undo();
  void pick(const Edit& edit);

  // These two wipe the text and its keys, and allocate nothing. They keep how long the last
  // character is, for Backspace: that of `spelled`, or of the text so far.
  void conceal(std::string_view spelled);
  void conceal();
  // It keeps no more than that.
  Edit press_in_secret(const Press& press);

  // As a trail's.
  bool awaits_any() const { return reported_ && reported_->awaits(0); }
  bool awaits(uint64_t revision) const;
  void receive(uint64_t revision, const std::optional<Mend>& mend);
  void receive(const Mend& late) { reported().receive(late); }
  Wiped<Mend> late() const { return reported_ ? reported_->late() : Wiped<Mend>(); }
  void forget_late();
  // Once the text is concealed.
  void forget_corrections() { corrections_ = {}; }
  std::shared_ptr<const Presses> presses() { return reported().presses(); }
  Wiped<Undone> take_undone() { return reported().take_undone(); }

 private:
  Trail& reported();
  const Trail& latest() { return is_ahead_ ? *expected_ : reported(); }
  Edit expect(std::shared_ptr<Trail> next, const Trail& earlier);
  Text stand_in() const;

  // On the heap, where they are wiped whole.
  std::shared_ptr<Trail> reported_;
  std::shared_ptr<Trail> expected_;  // once the host has applied the edits that it was given
  bool is_ahead_ = false;
  // While the text is concealed.
  Corrections corrections_;
  std::array<uint8_t, 32> last_sizes_{};  // of the last character's code points, then zeros
};

}  // namespace ec
