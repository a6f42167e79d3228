#include "api/session/corrections.h"

#include <algorithm>

#include "api/session/spelling.h"
#include "base/hash.h"
#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr size_t kMostFollowed = 16;
// Enough to tell a word's place, and so few that an edit further back does not hide it.
constexpr size_t kPlaceBytes = 16;

// Names the last word and its place.
uint64_t place_of(std::string_view typed) {
  return hash_bytes(tail_of(typed, kPlaceBytes + typed.size() - last_word_start(typed)));
}

// Less a last space or mark.
std::string_view up_to_word(std::string_view typed) {
  if (last_word_start(typed) < typed.size()) return typed;
  return typed.substr(0, typed.size() - character_before(typed, typed.size()).size);
}

}  // namespace

void Corrections::add(std::string_view typed, const Suggestion& correction) {
  const uint64_t place = place_of(typed);
  std::erase_if(made_, [&](const Made& made) { return made.place == place; });
  if (made_.size() == kMostFollowed) made_.erase(made_.begin());
  made_.push_back({place, correction.word_ids.front(), false});

  forget_text();
  latest_ = {correction.replaced, correction.text};
  typed.remove_suffix(normalise(correction.replaced).size());
  latest_place_ = place_of(Text(typed).append(correction.text));
}

bool Corrections::follows_latest(std::string_view typed) const {
  const std::string_view word = up_to_word(typed);
  return !latest_.text.empty() && word.size() < typed.size() && word.ends_with(latest_.text) &&
         place_of(word) == latest_place_;
}

std::optional<uint64_t> Corrections::follow(std::string_view typed) {
  const bool is_ended = follows_latest(typed);
  if (is_latest_ended_ && !is_ended) forget_text();
  is_latest_ended_ = is_ended;

  const uint64_t place = place_of(up_to_word(typed));
  for (Made& made : made_) made.has_gone = made.has_gone || made.place != place;
  const auto back = std::ranges::find(made_, place, &Made::place);
  if (back == made_.end() || !back->has_gone) return std::nullopt;
  const uint64_t word_id = back->word_id;
  made_.erase(back);
  return word_id;
}

std::optional<Edit> Corrections::undo(std::string_view typed, std::string_view spelled) const {
  if (!follows_latest(typed)) return std::nullopt;
  const auto written =
      end_as_spelled(spelled, typed.substr(up_to_word(typed).size() - latest_.text.size()));
  if (!written) return std::nullopt;
  return Edit{Text(*written), latest_.replaced};
}

void Corrections::forget_text() {
  for (Text* text : {&latest_.replaced, &latest_.text}) {
    wipe(text->data(), text->size());
    text->clear();
  }
  is_latest_ended_ = false;
}

}  // namespace ec
