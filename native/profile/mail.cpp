#include "profile/mail.h"

#include <algorithm>
#include <span>

#include "pii/secrets.h"
#include "profile/scrub.h"
#include "text/normalise.h"
#include "text/recipients.h"
#include "text/utf8.h"

namespace ec {
namespace {

// A word this long is erased inside other words too. A shorter one is part of too many.
constexpr size_t kTellingWord = 5;
constexpr size_t kRecipientBytes = 4096;

Wiped<Text> folded_words(std::string_view text) {
  Wiped<Text> words;
  for (const Word& word : find_words(text)) words.push_back(fold_case(word.in(text)));
  return words;
}

// At the ends of the text that is sought, a stored word may go on: "Okafor's" for "Okafor".
bool matches(std::span<const Text> stored, std::span<const Text> sought) {
  for (size_t at = 0; at < sought.size(); ++at) {
    const std::string_view word = stored[at], wanted = sought[at];
    if (word == wanted) continue;
    if (at != 0 && at + 1 != sought.size()) return false;
    const size_t begin = word.find(wanted), end = begin + wanted.size();
    if (begin == word.npos) return false;
    const bool is_whole =
        (begin == 0 || word[begin - 1] == '\'') && (end == word.size() || word[end] == '\'');
    if (!is_whole && wanted.size() < kTellingWord && sought.size() < 3) return false;
  }
  return true;
}

}  // namespace

std::optional<Mail> scrub(const SentMail& sent) {
  Text body = scrub_body(sent.text, sent.previous);
  if (body.empty()) return std::nullopt;
  return Mail{scrub_line(names_of(normalise_head(sent.to, kRecipientBytes))),
              scrub_line(sent.subject), std::move(body)};
}

Text to_record(const Mail& mail) { return mail.to + '\n' + mail.subject + '\n' + mail.body; }

std::optional<Mail> from_record(std::string_view record) {
  const size_t first = record.find('\n'), second = record.find('\n', first + 1);
  // The indexes use control characters as marks.
  const auto is_control = [](char byte) {
    return static_cast<uint8_t>(byte) < 0x20 && byte != '\n';
  };
  if (second == record.npos || std::ranges::any_of(record, is_control)) return std::nullopt;
  return Mail{Text(record.substr(0, first)), Text(record.substr(first + 1, second - first - 1)),
              Text(record.substr(second + 1))};
}

Eraser::Eraser(std::string_view text) {
  const Text stored = scrub_body(text);
  spellings_.push_back(folded_words(flattened(normalise_head(text, 2 * kLongestBody))));
  if (Wiped<Text> words = folded_words(stored); !words.empty() && words != spellings_.front()) {
    spellings_.push_back(std::move(words));
  }
  for (const std::string_view line : lines_of(stored)) lines_.emplace_back(line);
  std::ranges::sort(lines_);
}

// `learn` may have known some more of the lines for quotes. A short mail proves nothing.
bool Eraser::is_all_of(std::string_view body) const {
  const auto is_given = [&](std::string_view line) {
    return line.empty() || std::ranges::binary_search(lines_, line, std::less<std::string_view>());
  };
  return std::ranges::all_of(lines_of(body), is_given) && find_words(body).size() > 3;
}

Text Eraser::without_matches(std::string_view text) const {
  const Wiped<Word> places = find_words(text);
  const Wiped<Text> words = folded_words(text);
  Text kept;
  size_t copied = 0;
  for (size_t at = 0; at < words.size(); ++at) {
    for (const Wiped<Text>& sought : spellings_) {
      if (sought.empty() || at + sought.size() > words.size()) continue;
      if (!matches(std::span(words).subspan(at), sought)) continue;
      if (places[at].begin >= copied)
        kept.append(text, copied, places[at].begin - copied) += kBlank;
      copied = std::max(copied, places[at + sought.size() - 1].end);
    }
  }
  return kept.append(text.substr(copied));
}

std::optional<Mail> Eraser::apply(Mail mail) const {
  if (is_all_of(mail.body)) return std::nullopt;
  for (Text* field : {&mail.to, &mail.subject, &mail.body}) {
    // Taking words out brings others together, which may match in turn.
    for (Text less; (less = without_matches(*field)) != *field;) *field = less;
  }
  if (find_words(mail.body).empty()) return std::nullopt;
  return mail;
}

}  // namespace ec
