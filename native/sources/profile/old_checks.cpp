#include "sources/profile/old_checks.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text/words.h"
#include "language/pii/withheld.h"

namespace ec {
namespace {

constexpr size_t kFewBytes = 40;

uint8_t check_of_word(std::string_view word) { return static_cast<uint8_t>(hash_bytes(word)); }
uint16_t check_of_body(std::string_view body) { return static_cast<uint16_t>(hash_bytes(body)); }

// Whether `text` is `pattern` with something that `may_fill` in place of each blank.
template <class MayFill>
bool matches(std::string_view text, std::string_view pattern, const MayFill& may_fill) {
  // Most pairs differ at once.
  size_t same = static_cast<size_t>(std::ranges::mismatch(text, pattern).in1 - text.begin());
  if (same == text.size() && same == pattern.size()) return true;
  if (pattern.substr(0, same + kBlank.size()).find(kBlank) == pattern.npos) return false;
  same = pattern.find(kBlank);
  text.remove_prefix(same);
  pattern.remove_prefix(same);
  while (!pattern.empty()) {
    // Blanks with no word between them are one.
    size_t next = 0;
    do {
      pattern.remove_prefix(next + kBlank.size());
      next = pattern.find(kBlank);
    } while (next != pattern.npos && find_words(pattern.substr(0, next)).empty());
    const std::string_view kept = pattern.substr(0, next);
    if (next == pattern.npos) {
      return text.ends_with(kept) && may_fill(text.substr(0, text.size() - kept.size()));
    }
    size_t at = text.find(kept);
    while (at != text.npos && !may_fill(text.substr(0, at))) at = text.find(kept, at + 1);
    if (at == text.npos) return false;
    text.remove_prefix(at + kept.size());
    pattern.remove_prefix(kept.size());
  }
  return true;
}

template <class MayFill>
bool headers_match(const Mail& mail, const Mail& stored, const MayFill& may_fill) {
  return matches(mail.to, stored.to, may_fill) && matches(mail.subject, stored.subject, may_fill);
}

}  // namespace

void OldChecks::add_passage(std::string_view passage) {
  const Wiped<Word> own = find_words(passage);
  if (own.empty()) return;
  words.insert({check_of_word(own.front().in(passage)), check_of_word(own.back().in(passage))});
}

void OldChecks::add_body(std::string_view body) { bodies.insert(check_of_body(body)); }

void OldChecks::add(const OldChecks& more) {
  words.insert(more.words.begin(), more.words.end());
  bodies.insert(more.bodies.begin(), more.bodies.end());
  is_unchecked = is_unchecked || more.is_unchecked;
}

bool OldChecks::has_removed(const Mail& mail) const {
  return !bodies.empty() && bodies.contains(check_of_body(mail.body));
}

bool OldChecks::has_left(const Mail& stored, const Mail& mail) const {
  const auto was_erased = [&](std::string_view passage) {
    const Wiped<Word> own = find_words(passage);
    return own.empty() ? passage.find(kBlank) != passage.npos
                       : words.contains(check_of_word(own.front().in(passage))) &&
                             words.contains(check_of_word(own.back().in(passage)));
  };
  if (is_unchecked && fills_blanks(mail, stored)) return true;
  // The same body under other headers holds the forgotten text just as well.
  return matches(mail.body, stored.body, was_erased) &&
         (mail.body != stored.body ||
          (!has_same_text(mail, stored) && headers_match(mail, stored, was_erased)));
}

bool fills_blanks(const Mail& mail, const Mail& stored) {
  const auto is_short = [](std::string_view passage) { return passage.size() <= kFewBytes; };
  return matches(mail.body, stored.body, is_short) && headers_match(mail, stored, is_short);
}

}  // namespace ec
