#include "api/session/typist.h"

#include <utility>

#include "base/text/graphemes.h"
#include "base/text/normalise.h"
#include "base/text/utf8.h"

namespace ec {

Trail& Typist::reported() {
  if (!reported_) {
    auto trail = make_wiped<Trail>();
    trail->start_anew(stand_in(), {});
    trail->corrections() = std::exchange(corrections_, {});
    reported_ = std::move(trail);
  }
  return *reported_;
}

// An edit that is still expected stays so: a host may report its deletion before its insertion.
void Typist::follow(std::string_view spelled, std::string_view after) {
  const Text typed = normalise(spelled);
  is_ahead_ = false;
  if (expected_ && expected_->leads_to(typed)) {
    reported_ = std::exchange(expected_, nullptr);
  } else if (!reported().leads_to(typed)) {
    return reported().start_anew(spelled, after);
  }
  reported_->confirm(spelled, after);
}

Edit Typist::expect(std::shared_ptr<Trail> next, const Trail& earlier) {
  Edit edit = next->edit_since(earlier);
  // A host need not report that nothing has changed.
  if (edit == Edit() && !is_ahead_) {
    reported_ = std::move(next);
    expected_.reset();
  } else {
    expected_ = std::move(next);
    is_ahead_ = true;
  }
  return edit;
}

// Until the host has reported the last edit, nobody knows whether it was applied. So a key then
// only writes or deletes, which is right either way.
Edit Typist::press(const Press& press, const Prospect& prospect, const Edit* given) {
  const Trail& earlier = latest();
  auto next = make_wiped<Trail>(earlier);
  if (press.key == kBackspace) {
    if (is_ahead_ || !next->undo()) next->erase();
  } else if (is_ahead_) {
    next->type_plainly(press);
  } else {
    for (size_t most = Trail::kMostWords;; --most) {
      next->type(press, prospect, most);
      if (given == nullptr || most == 0 || Trail(*next).edit_since(earlier) == *given) break;
      *next = earlier;
    }
  }
  return expect(std::move(next), earlier);
}

std::optional<Edit> Typist::correct(const Mend& mend) {
  auto next = make_wiped<Trail>(reported());
  if (!next->correct(mend)) return std::nullopt;
  // The host may write more than a key before it reports.
  reported_->corrections() = next->corrections();
  return expect(std::move(next), *reported_);
}

std::optional<Edit> Typist::undo() {
  auto next = make_wiped<Trail>(reported());
  if (!next->undo()) return std::nullopt;
  return expect(std::move(next), *reported_);
}

void Typist::pick(const Edit& edit) {
  auto next = make_wiped<Trail>(reported());
  next->pick(edit);
  expect(std::move(next), *reported_);
}

void Typist::conceal(std::string_view spelled) {
  const std::string_view last = tail_of(last_grapheme(spelled), 4 * last_sizes_.size());
  size_t at = 0;
  for (uint8_t& size : last_sizes_) {
    size = static_cast<uint8_t>(character_at(last, at).size);
    at += size;
  }
  if (reported_) corrections_ = std::move(reported_->corrections());
  reported_ = expected_ = nullptr;
  is_ahead_ = false;
}

void Typist::conceal() {
  if (reported_) conceal(latest().spelled());
}

// As long as the last character in bytes, in code points and in UTF-16, and one character too.
Text Typist::stand_in() const {
  constexpr std::array<std::string_view, 5> kFirst = {"", "*", "·", "•", "\U0001F784"};
  constexpr std::array<std::string_view, 5> kFurther = {"", "\n", "\u0301", "\u20D0", "\U000E0100"};
  if (last_sizes_[0] == 1 && last_sizes_[1] == 1) return "\r\n";
  Text text;
  for (const uint8_t size : last_sizes_) text += (text.empty() ? kFirst : kFurther).at(size);
  return text;
}

Edit Typist::press_in_secret(const Press& press) {
  conceal();
  const bool erases = press.key == kBackspace;
  Edit edit = erases ? Edit{stand_in(), {}} : Edit{{}, Text(press.key)};
  // A host that reports no secret text can still delete all of it.
  if (edit != Edit()) conceal(erases ? "*" : press.key);
  return edit;
}

bool Typist::awaits(uint64_t revision) const {
  return (reported_ && reported_->awaits(revision)) || (expected_ && expected_->awaits(revision));
}

void Typist::receive(uint64_t revision, const std::optional<Mend>& mend) {
  for (Trail* trail : {reported_.get(), expected_.get()}) {
    if (trail != nullptr) trail->receive(revision, mend);
  }
}

void Typist::forget_late() {
  for (Trail* trail : {reported_.get(), expected_.get()}) {
    if (trail != nullptr) trail->forget_late();
  }
}

}  // namespace ec
