#include "api/session/trail.h"

#include <algorithm>
#include <span>

#include "api/session/spelling.h"
#include "base/text/graphemes.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

// No correction is made further back. Two texts count as one if so much of their ends is the same,
// since a host may pass only the end of a long one.
constexpr size_t kReach = 256;
constexpr size_t kMostStrokes = 64;

size_t size_in_text(const Stroke& stroke) {
  Text text;
  append_utf8(text, stroke.key);
  return text.size();
}

// The last of them, which wrote at most `size` bytes. That is lessened by what they wrote.
std::span<const Stroke> last_strokes(const Strokes& keys, size_t& size) {
  size_t first = keys.size();
  while (first > 0 && size_in_text(keys[first - 1]) <= size) size -= size_in_text(keys[--first]);
  return std::span(keys).subspan(first);
}

bool have_written(const Strokes& keys, size_t size) {
  last_strokes(keys, size);
  return size == 0;
}

}  // namespace

void Trail::confirm(std::string_view spelled, std::string_view after) {
  spelled_ = spelled;
  typed_ = normalise(spelled);
  next_code_ = character_at(after, 0).code;
  const bool may_grow = !keys_.empty() && last_word_start(typed_) < typed_.size();
  if (const auto word_id = corrections_.follow(typed_, may_grow))
    undone_.push_back({*word_id, typed_});
}

void Trail::start_anew(std::string_view spelled, std::string_view after) {
  while (!words_.empty()) retire(0);
  keys_.clear();
  is_revisited_ = false;
  space_ = Space::kNone;
  // A message was sent, and the next may well start with the same slip.
  if (spelled.empty() && last_word_start(trimmed(typed_)) > 0) corrections_ = {};
  confirm(spelled, after);
}

bool Trail::leads_to(std::string_view typed) {
  const auto is_same = [&](std::string_view text) {
    return tail_of(text, kReach) == tail_of(typed_, kReach);
  };
  if (is_same(typed)) return true;
  const auto [code, size] = character_before(typed, typed.size());
  const bool is_picks = space_ == Space::kDue && code == ' ';
  const bool ends_corrected = !words_.empty() && words_.back().distance == 0 && size > 0 &&
                              last_word_start(typed) == typed.size();
  if (!(is_picks || ends_corrected) || !is_same(typed.substr(0, typed.size() - size))) return false;
  write(0, typed.substr(typed.size() - size));
  untouched_ = SIZE_MAX;
  keys_.clear();
  if (is_picks) space_ = Space::kAdded;
  return true;
}

char32_t Trail::last_code() const { return character_before(typed_, typed_.size()).code; }

void Trail::write(size_t size, std::string_view text, const Stroke* stroke) {
  untouched_ = std::min(untouched_, spelled_.size() - size);
  spelled_.replace(spelled_.size() - size, size, text);
  // A mark may join the letter before it, so only the normalised texts tell what has changed.
  Text now = normalise(spelled_);
  auto same = static_cast<size_t>(std::ranges::mismatch(typed_, now).in1 - typed_.begin());
  while (same < typed_.size() && is_continuation(typed_[same])) --same;
  for (size_t at = typed_.size(); at > same;) {
    const size_t gone = character_before(typed_, at).size;
    at -= gone;
    if (!keys_.empty()) keys_.pop_back();
    for (Ended& word : words_) word.distance -= std::min(gone, word.distance);
    while (!words_.empty() && words_.back().distance == 0) reopen_word();
  }
  for (size_t at = same; at < now.size(); at += character_at(now, at).size) {
    const char32_t code = character_at(now, at).code;
    keys_.push_back(stroke != nullptr && stroke->key == code ? *stroke
                                                             : Keyboard::qwerty().stroke(code));
  }
  for (Ended& word : words_) word.distance += now.size() - same;
  typed_.swap(now);
  if (keys_.size() > kMostStrokes) keys_.erase(keys_.begin(), keys_.end() - kMostStrokes);
  while (!words_.empty() && words_.front().distance > kReach / 2) retire(0);
}

std::optional<Text> Trail::rewrite(size_t index, std::string_view standing, std::string_view text) {
  const std::string_view typed = typed_;
  const size_t distance = words_[index].distance;
  if (distance > typed.size() || !typed.substr(0, typed.size() - distance).ends_with(standing))
    return std::nullopt;
  const auto whole =
      end_as_spelled(spelled_, typed.substr(typed.size() - distance - standing.size()));
  const auto kept = distance == 0 ? std::optional<std::string_view>("")
                                  : end_as_spelled(spelled_, typed.substr(typed.size() - distance));
  if (!whole || !kept) return std::nullopt;
  const size_t at = spelled_.size() - whole->size();
  Text gone(whole->substr(0, whole->size() - kept->size()));
  untouched_ = std::min(untouched_, at);
  spelled_.replace(at, gone.size(), text);
  const size_t size_before = typed_.size();
  typed_ = normalise(spelled_);
  for (Ended& word : std::span(words_).first(index))
    word.distance = word.distance + typed_.size() - size_before;
  return gone;
}

void Trail::retire(size_t index) {
  if (words_[index].is_pressed) retired_.push_back(words_[index].made ? 1 : 0);
  if (retired_.size() > kMostWords) retired_.erase(retired_.begin());
  words_.erase(words_.begin() + static_cast<ptrdiff_t>(index));
}

void Trail::reopen_word() {
  is_revisited_ = true;
  if (words_.back().made) {
    keys_.clear();
    return retire(words_.size() - 1);
  }
  keys_ = std::move(words_.back().keys);
  words_.pop_back();
}

void Trail::end_word(const Prospect& prospect) {
  const size_t size = typed_.size() - last_word_start(typed_);
  if (size == 0 || (!words_.empty() && words_.back().distance == 0)) return;
  if (words_.size() == kMostWords) retire(0);
  const bool is_pressed = have_written(keys_, size);
  words_.push_back({.keys = std::exchange(keys_, {}),
                    .size = size,
                    .is_pressed = is_pressed,
                    .is_final = std::exchange(is_revisited_, false) || !is_pressed,
                    .prospect = prospect});
}

void Trail::make_mend(size_t index, Mend mend) {
  Ended& word = words_[index];
  const Text before(typed_, 0, typed_.size() - std::min(word.distance, typed_.size()));
  const std::string_view last = tail_of(before, word.size);
  Text standing = normalise(mend.replaced);
  // Whether it takes in the word before, which then is no longer a word of its own.
  const bool takes_earlier = index > 0 && standing.size() > word.size + 1 &&
                             words_[index - 1].distance == word.distance + word.size + 1;
  if (takes_earlier && words_[index - 1].is_final) return;
  Text as_typed = before;
  if (takes_earlier && words_[index - 1].made) {
    // That word may have been mended only after this correction was asked for.
    const Mend& other = *words_[index - 1].made;
    if (standing == normalise(other.replaced).append(" ").append(last))
      standing = normalise(other.text).append(" ").append(last);
    as_typed = Text(words_[index - 1].as_typed).append(" ").append(last);
  }
  auto replaced = standing == mend.text ? std::nullopt : rewrite(index, standing, mend.text);
  if (!replaced) return;
  mend.replaced = std::move(*replaced);
  word.place = corrections_.add(before, mend.word_id);
  word.as_typed = std::move(as_typed);
  word.made = std::move(mend);
  word.is_final = word.is_final || standing.size() != word.size;
  word.is_fresh = true;
  if (takes_earlier) retire(index - 1);
}

// The newest goes first, since it knows more of a word that two corrections would change.
void Trail::make_mends(size_t most) {
  size_t end = 0;
  for (; end < words_.size() && most > 0; ++end) most -= words_[end].prospect.mend ? 1 : 0;
  while (end-- > 0) {
    const size_t count = words_.size();
    if (auto mend = std::exchange(words_[end].prospect.mend, std::nullopt))
      make_mend(end, std::move(*mend));
    end -= count - words_.size();
  }
}

void Trail::revert(size_t index) {
  if (const auto made = std::exchange(words_[index].made, std::nullopt)) {
    rewrite(index, normalise(made->text), made->replaced);
    corrections_.remove(words_[index].place);
  }
}

bool Trail::type_after_pick(const Press& press) {
  const Space space = std::exchange(space_, Space::kNone);
  if (space == Space::kNone) return false;
  const char32_t code = press.stroke.key;
  const bool is_spaced_already = next_code_ == ' ' || is_closing_mark(next_code_);
  const size_t added = space == Space::kAdded ? last_grapheme(spelled_).size() : 0;
  if (is_closing_mark(code) && space != Space::kDue) {
    write(added, press.key, &press.stroke);
    if (!is_spaced_already) write(0, " ");
    space_ = is_spaced_already ? Space::kOwed : Space::kAdded;
  } else if (code == ' ' && is_spaced_already && (added > 0 || !is_space(last_code()))) {
    write(added, "");
    space_ = Space::kOwed;
  } else if (code == ' ') {
    if (is_space(last_code())) return true;
    write(0, press.key, &press.stroke);
    space_ = Space::kAdded;
  } else {
    if (space == Space::kOwed && !is_space(code)) write(0, " ");
    write(0, press.key, &press.stroke);
  }
  return true;
}

void Trail::type(const Press& press, const Prospect& prospect, size_t most_mends) {
  const char32_t code = press.stroke.key;
  for (Ended& word : words_) word.is_fresh = word.is_fresh && word.distance == 0;
  // What the writer has picked is never corrected.
  if (type_after_pick(press)) return;
  if (!words_.empty() && words_.back().distance == 1 && continues_after_mark(last_code(), code)) {
    revert(words_.size() - 1);
    keys_.insert(keys_.begin(), words_.back().keys.begin(), words_.back().keys.end());
    words_.pop_back();
  } else if (is_word_ending_key(code)) {
    end_word(corrections_.is_back(typed_) ? Prospect() : prospect);
  } else if (!words_.empty() && words_.back().distance == 0) {
    reopen_word();
  }
  make_mends(most_mends);
  write(0, press.key, &press.stroke);
}

void Trail::type_plainly(const Press& press) {
  const char32_t code = press.stroke.key;
  const bool is_picks = space_ == Space::kDue && code == ' ';
  space_ = is_picks ? Space::kAdded : Space::kNone;
  for (Ended& word : words_) word.is_fresh = word.is_fresh && word.distance == 0;
  if (is_word_ending_key(code)) {
    end_word({});
  } else if (!words_.empty() && words_.back().distance == 0) {
    reopen_word();
  }
  write(0, press.key, &press.stroke);
}

void Trail::erase() {
  for (Ended& word : words_) word.is_fresh = false;
  space_ = Space::kNone;
  write(last_grapheme(spelled_).size(), "");
}

void Trail::pick(const Edit& edit) {
  for (Ended& word : words_) word.is_fresh = false;
  write(std::min(edit.replaced.size(), spelled_.size()), edit.text);
  keys_.clear();
  is_revisited_ = false;
  space_ = Space::kDue;
}

bool Trail::correct(const Mend& mend) {
  for (Ended& word : words_) word.is_fresh = false;
  space_ = Space::kNone;
  end_word({});
  if (words_.empty() || words_.back().distance > 0 || corrections_.is_back(typed_)) return false;
  make_mend(words_.size() - 1, mend);
  return words_.back().is_fresh;
}

bool Trail::undo() {
  if (std::ranges::none_of(words_, &Ended::is_fresh) || words_.back().distance == 0) return false;
  for (size_t index = 0; index < words_.size(); ++index) {
    Ended& word = words_[index];
    word.is_final = true;
    if (!word.is_fresh || !word.made) continue;
    undone_.push_back({word.made->word_id, word.as_typed});
    revert(index);
  }
  erase();
  return true;
}

Edit Trail::edit_since(const Trail& earlier) {
  const size_t same = std::min(std::exchange(untouched_, SIZE_MAX), earlier.spelled_.size());
  return {earlier.spelled_.substr(same), spelled_.substr(same)};
}

bool Trail::awaits(uint64_t revision) const {
  return std::ranges::any_of(words_, [&](const Ended& word) {
    return word.prospect.revision != 0 && (revision == 0 || word.prospect.revision == revision);
  });
}

void Trail::receive(uint64_t revision, const std::optional<Mend>& mend) {
  for (Ended& word : words_) {
    if (word.prospect.revision == revision) word.prospect = {mend};
  }
}

void Trail::receive(const Mend& late) {
  for (Ended& word : words_) {
    if (word.prospect.revision != 0 && word.distance == late.distance) word.prospect = {late};
  }
}

Wiped<Mend> Trail::late() const {
  Wiped<Mend> ready;
  for (const Ended& word : words_) {
    if (const auto& mend = word.prospect.mend) ready.emplace_back(*mend).distance = word.distance;
  }
  return ready;
}

void Trail::forget_late() {
  for (Ended& word : words_) word.prospect = {};
}

std::shared_ptr<const Presses> Trail::presses() const {
  Presses presses;
  Strokes keys = keys_;
  Wiped<uint8_t> mended = retired_;
  for (auto word = words_.rbegin(); word != words_.rend(); ++word) {
    if (word->made || !have_written(keys, word->distance)) break;
    keys.insert(keys.begin(), word->keys.begin(), word->keys.end());
  }
  const auto is_gap = [](const Stroke& stroke) { return is_space(stroke.key); };
  presses.last.assign(std::find_if(keys.rbegin(), keys.rend(), is_gap).base(), keys.end());

  if (!words_.empty()) {
    const Ended& word = words_.back();
    if (!word.is_final && keys_.size() == presses.last.size() + 1 && keys_.front().key == ' ' &&
        have_written(keys_, word.distance)) {
      size_t size = word.size;
      const std::span<const Stroke> own = last_strokes(word.keys, size);
      presses.earlier.assign(own.begin(), own.end());
      presses.earlier.push_back(keys_.front());
      presses.earlier_size = (word.made ? normalise(word.made->text).size() : word.size) + 1;
    }
  }

  for (const Ended& word : words_) {
    if (word.is_pressed) mended.push_back(word.made ? 1 : 0);
  }
  presses.words = std::min(mended.size(), kMostWords);
  presses.mended = std::ranges::count(std::span(mended).last(presses.words), 1);
  return presses.last.empty() && presses.words == 0 ? nullptr
                                                    : make_wiped<Presses>(std::move(presses));
}

}  // namespace ec
