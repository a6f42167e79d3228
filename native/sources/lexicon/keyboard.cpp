#include "sources/lexicon/keyboard.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "sources/lexicon/lexicon.h"

namespace ec {
namespace {

constexpr std::string_view kQwerty = "qwertyuiop/asdfghjkl/zxcvbnm";
constexpr size_t kLongestRows = 400, kMostKeys = 256;
constexpr double kLargestPlace = 1e9;
// Where only rows are known, keys have a phone's shape, in key widths.
constexpr double kRowHeight = 1.4, kSpaceWidth = 5;
// The standard deviation of a thumb's touches, as a share of a key. Some fall twice as far.
constexpr double kSpread = 0.28, kWildShare = 0.1;
constexpr float kFarthestMiss = 30;

double squared(double value) { return value * value; }

// Along one axis of a key. On a long one, such as the space bar, a thumb aims anywhere.
struct Aim {
  Aim(double centre, double size, double other_size)
      : centre(centre),
        slack(size > 2 * other_size ? (size - other_size) / 2 : 0),
        spread(kSpread * std::sqrt((size - 2 * slack) * std::min(size, other_size))) {}

  double density(double at, double widening) const {
    const double own = spread * widening, off = std::max(std::abs(at - centre) - slack, 0.0);
    return std::exp(-squared(off / own) / 2) / (own * std::sqrt(2 * std::numbers::pi) + 2 * slack);
  }
  // That the touch falls on a key of this size around `at`.
  double chance(double at, double size, double widening) const {
    constexpr int kSteps = 8;
    double sum = 0;
    for (int step = 0; step < kSteps; ++step)
      sum += density(at + size * ((step + 0.5) / kSteps - 0.5), widening);
    return sum * size / kSteps;
  }

  double centre, slack, spread;
};

// The letter of a key with an accent or a capital.
char32_t plain_code(char32_t code) {
  if (code < 0x80) return code >= 'A' && code <= 'Z' ? code | 0x20U : code;
  Text text;
  append_utf8(text, code);
  const Text key = key_of(text);
  return key.size() == 1 ? key[0] : code;
}

}  // namespace

Keyboard::Keyboard(std::string_view rows) {
  if (rows.size() > kLongestRows)
    refuse("keyboard", "is over 400 bytes. Give only the rows of letters.");
  lay_rows(normalise(rows));
  const auto is_for_letter = [](const Key& key) { return is_letter(key.code); };
  if (!rows.empty() && std::ranges::count_if(keys_, is_for_letter) < 2) {
    refuse("keyboard",
           "has no rows of letters. Give one such as \"azertyuiop/qsdfghjklm/wxcvbn\".");
  }
  add_missing_keys();
}

Keyboard::Keyboard(std::span<const KeyPlace> keys) {
  if (keys.empty() || keys.size() > kMostKeys) refuse("keyboard", "must have 1 to 256 keys.");
  for (const auto& [key, centre, width, height] : keys) {
    // Written so that a NaN is refused.
    const double extent = std::abs(centre.x) + std::abs(centre.y) + width + height;
    if (!(width > 1 / kLargestPlace && height > 1 / kLargestPlace && extent < kLargestPlace))
      refuse("keyboard", "needs a finite x and y, and a width and a height above 0, for each key.");
    // A key such as "shift" writes no letter.
    const Text text = in_lower_case(normalise(key));
    if (!text.empty() && character_at(text, 0).size == text.size())
      keys_.push_back({character_at(text, 0).code, centre, width, height});
  }
  reads_touches_ = count_word_letters() >= 2;
  add_missing_keys();
}

const Keyboard& Keyboard::qwerty() {
  // Never destroyed: the worker may still run while the host exits.
  static const Keyboard& usual = *new Keyboard();
  return usual;
}

void Keyboard::lay_rows(std::string_view rows) {
  keys_.clear();
  double row = 0, left = 0;
  const Text text = in_lower_case(rows);
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    const char32_t code = character_at(text, at).code;
    if (code == '\n' || code == '/') {
      left = ++row / 2;
    } else if (code == ' ') {
      left += 0.5;
    } else {
      keys_.push_back({code, {left + 0.5, (row + 0.5) * kRowHeight}, 1, kRowHeight});
      left += 1;
    }
  }
}

size_t Keyboard::count_word_letters() const {
  return std::ranges::count_if(keys_,
                               [](const Key& key) { return word_key(key.code) < kSpaceKey; });
}

// The space bar lies below the letters, and the digits above them.
void Keyboard::add_missing_keys() {
  if (count_word_letters() < 2) lay_rows(kQwerty);
  std::vector<Key> letters = keys_;
  std::erase_if(letters, [](const Key& key) { return word_key(key.code) >= kSpaceKey; });
  const auto [top, bottom] =
      std::ranges::minmax(letters, {}, [](const Key& key) { return key.centre.y; });
  const auto [left, right] =
      std::ranges::minmax(letters, {}, [](const Key& key) { return key.centre.x; });
  if (find(' ') == nullptr) {
    const Point centre{(left.centre.x + right.centre.x) / 2, bottom.centre.y + bottom.height};
    keys_.push_back({' ', centre, kSpaceWidth * bottom.width, bottom.height});
  }
  for (int at = 0; at < 10; ++at) {
    const auto digit = static_cast<char32_t>('0' + (at + 1) % 10);
    const Point centre{left.centre.x + at * top.width, top.centre.y - top.height};
    if (find(digit) == nullptr) keys_.push_back({digit, centre, top.width, top.height});
  }
}

const Keyboard::Key* Keyboard::find(char32_t code) const {
  const auto found = std::ranges::find(keys_, code, &Key::code);
  return found == keys_.end() ? nullptr : &*found;
}

Stroke Keyboard::stroke(char32_t key, std::optional<Point> touch) const {
  if (touch && !(std::abs(touch->x) + std::abs(touch->y) < kLargestPlace))
    refuse("touch", "must be two finite numbers.");
  Stroke stroke{.key = key};
  stroke.misses.fill(kFarthestMiss);
  const Key* hit = find(key) != nullptr ? find(key) : find(plain_code(key));
  if (hit == nullptr) return stroke;
  // A touch far from its key is of a menu that the key has opened, or of another page of keys.
  stroke.has_touch = touch && reads_touches_ && std::abs(touch->x - hit->centre.x) <= hit->width &&
                     std::abs(touch->y - hit->centre.y) <= hit->height;
  const auto chance_from = [&](const Key& meant) {
    const Aim across(meant.centre.x, meant.width, meant.height),
        down(meant.centre.y, meant.height, meant.width);
    const auto with = [&](double widening) {
      return stroke.has_touch
                 ? across.density(touch->x, widening) * down.density(touch->y, widening)
                 : across.chance(hit->centre.x, hit->width, widening) *
                       down.chance(hit->centre.y, hit->height, widening);
    };
    return (1 - kWildShare) * with(1) + kWildShare * with(2);
  };
  const double own = chance_from(*hit);
  for (const Key& other : keys_) {
    const size_t index = word_key(other.code);
    // Keyboards differ in how far their rows are shifted, so a whole key aside still counts.
    const double aside = 2 * std::abs(other.centre.x - hit->centre.x) / (other.width + hit->width),
                 above =
                     2 * std::abs(other.centre.y - hit->centre.y) / (other.height + hit->height);
    if (index == kWordKeys || std::max(aside, above) > 2.25) continue;
    if (&other != hit && std::max(aside, above) <= 1.3) stroke.neighbours |= 1U << index;
    stroke.misses.at(index) = static_cast<float>(
        std::clamp<double>(std::log(own / chance_from(other)), 0, stroke.misses.at(index)));
  }
  return stroke;
}

}  // namespace ec
