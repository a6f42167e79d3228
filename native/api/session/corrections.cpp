#include "api/session/corrections.h"

#include <algorithm>

#include "base/hash.h"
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

uint64_t Corrections::add(std::string_view typed, uint64_t word_id) {
  const uint64_t place = place_of(typed);
  remove(place);
  if (made_.size() == kMostFollowed) made_.erase(made_.begin());
  made_.push_back({place, word_id, false});
  return place;
}

void Corrections::remove(uint64_t place) {
  std::erase_if(made_, [&](const Made& made) { return made.place == place; });
}

std::optional<uint64_t> Corrections::follow(std::string_view typed, bool may_grow) {
  const uint64_t place = place_of(up_to_word(typed));
  for (Made& made : made_) made.has_gone = made.has_gone || made.place != place;
  const auto back = std::ranges::find(made_, place, &Made::place);
  if (back == made_.end() || !back->has_gone || may_grow) return std::nullopt;
  const uint64_t word_id = back->word_id;
  made_.erase(back);
  return word_id;
}

bool Corrections::is_back(std::string_view typed) const {
  const auto found = std::ranges::find(made_, place_of(typed), &Made::place);
  return found != made_.end() && found->has_gone;
}

}  // namespace ec
