#include "sources/profile/forgotten.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text/words.h"
#include "language/pii/withheld.h"
#include "sources/profile/journal.h"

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

Forgotten::Forgotten(const Wiped<Text>& records) {
  if (records.size() != 2) throw JournalFault("has a damaged record");
  std::string_view words = records[0], bodies = records[1];
  while (const auto check = take<uint8_t>(words)) words_.insert(*check);
  while (const auto check = take<uint16_t>(bodies)) bodies_.insert(*check);
}

Wiped<Text> Forgotten::records() const {
  Wiped<Text> records(2);
  for (const uint8_t check : words_) records[0] += bytes_of(check);
  for (const uint16_t check : bodies_) records[1] += bytes_of(check);
  return records;
}

void Forgotten::add_passage(std::string_view passage) {
  const Wiped<Word> words = find_words(passage);
  if (words.empty()) return;
  words_.insert(
      {check_of_word(words.front().in(passage)), check_of_word(words.back().in(passage))});
}

void Forgotten::add_body(std::string_view body) { bodies_.insert(check_of_body(body)); }

bool Forgotten::has_removed(const Mail& mail) const {
  return !bodies_.empty() && bodies_.contains(check_of_body(mail.body));
}

bool Forgotten::has_left(const Mail& stored, const Mail& mail) const {
  const auto was_erased = [&](std::string_view passage) {
    const Wiped<Word> words = find_words(passage);
    return words.empty() ? passage.find(kBlank) != passage.npos
                         : words_.contains(check_of_word(words.front().in(passage))) &&
                               words_.contains(check_of_word(words.back().in(passage)));
  };
  // The same body under other headers holds the forgotten text just as well.
  return matches(mail.body, stored.body, was_erased) &&
         (mail.body != stored.body || (mail != stored && headers_match(mail, stored, was_erased)));
}

bool fills_blanks(const Mail& mail, const Mail& stored) {
  const auto is_short = [](std::string_view passage) { return passage.size() <= kFewBytes; };
  return matches(mail.body, stored.body, is_short) && headers_match(mail, stored, is_short);
}

}  // namespace ec
