#include "language/mail/footers.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/mail/banners.h"
#include "language/mail/phrases.h"
#include "language/mail/stamps.h"

namespace ec::mail {
namespace {

constexpr size_t kLongestClientLine = 200;
constexpr size_t kWordsInClientLine = 8;
constexpr size_t kLettersInUnspacedLine = 20;
constexpr size_t kLinesInParagraph = 12;
constexpr size_t kLongestHeading = 32;

Text without_links(std::string_view line) {
  Text text;
  for (const std::string_view token : tokens_of(line, " <>")) {
    if (!token.starts_with("http")) text.append(token) += ' ';
  }
  return text;
}

// "my Verizon, Samsung Galaxy smartphone", but not "my phone number is a code".
bool names_device(std::string_view text) {
  static const Phrases devices("devices"), fillers("device words"), apologies("apologies");
  if (const std::string_view apology = apologies.find(text); !apology.empty()) {
    text = text.substr(0, static_cast<size_t>(apology.data() - text.data()));
  }
  const auto is_of_a_name = [&](std::string_view word) {
    return !starts_in_lower_case(word) || devices.starts(word) || fillers.is(word);
  };
  const std::string_view device = devices.find(text);
  if (device.empty() || tokens_of(text).size() > 2 * kWordsInClientLine) return false;
  const std::string_view before = text.substr(0, static_cast<size_t>(device.data() - text.data()));
  return count_lower_case_words(before) <= 3 &&
         std::ranges::all_of(tokens_of(after(device, text), " ,.()"), is_of_a_name);
}

Text paragraph_at(Lines lines) {
  Text paragraph;
  for (const Line& line : lines.first(std::min(lines.size(), kLinesInParagraph))) {
    if (line.is_blank()) break;
    paragraph.append(line.plain) += ' ';
  }
  return paragraph;
}

const Phrases& legal_terms() {
  static const Phrases terms("legal terms");
  return terms;
}

}  // namespace

bool is_client_line(std::string_view plain) {
  static const Phrases english("sent from"), other("sent, in other languages"), devices("devices");
  if (plain.size() > kLongestClientLine) return false;
  const Text text = without_links(plain);
  const std::string_view line = stripped(text, "-*_. ");
  if (const size_t size = english.size_at_start(line)) {
    const std::string_view rest = stripped(line.substr(size), " ");
    const bool is_a_make = rest.starts_with("my ") && count_lower_case_words(rest) == 1;
    return is_a_make || names_device(rest);
  }
  if (!other.starts(line) && !other.ends(line)) return false;
  const bool is_short = tokens_of(line).size() <= kWordsInClientLine &&
                        count_lower_case_words(line) <= kWordsInClientLine / 2 &&
                        count_characters(line, is_unspaced) <= kLettersInUnspacedLine;
  return is_short && devices.is_in(line) && !ends_in_one_of(line, "?!:");
}

Disclaimer disclaimer_at(Lines lines) {
  static const Phrases openings("disclaimer openings"), personal("personal");
  const Text paragraph = paragraph_at(lines);
  const std::string_view text = from_first_word(paragraph);
  const size_t colon = text.substr(0, kLongestHeading).find(": ");
  if (!openings.starts(text) &&
      (colon == text.npos || !openings.starts(from_first_word(text.substr(colon))))) {
    return Disclaimer::kNone;
  }
  // One term is ordinary speech: "This message is confidential, so tell nobody".
  const size_t terms = legal_terms().count_in(text), spoken = personal.is_in(text) ? 2 : 1;
  if (terms <= spoken) return Disclaimer::kNone;
  return terms == spoken + 1 ? Disclaimer::kLikely : Disclaimer::kSure;
}

bool is_small_print(Lines lines) {
  static const Phrases others("small print");
  const Text paragraph = paragraph_at(lines);
  return legal_terms().is_in(paragraph) || others.is_in(paragraph) || starts_notice(lines);
}

bool starts_notice(Lines lines) {
  static const Phrases headings("notice headings"), openings("notice openings"), list("list");
  const Text paragraph = paragraph_at(lines);
  const std::string_view text = from_first_word(paragraph);
  if (openings.starts(text)) return true;
  if (!text.empty() && without_warning(paragraph).empty()) return true;
  if (const size_t size = headings.size_at_start(text)) {
    return from_first_word(text.substr(size)).empty();
  }
  // Mailman's "users mailing list", with the list's address behind it.
  const std::string_view rest = from_first_word(text.substr(std::min(text.find(' '), text.size())));
  const size_t size = list.size_at_start(rest);
  const std::string_view next = from_first_word(rest.substr(size));
  return size > 0 && read_stamp(next.substr(0, next.find(' '))).has_address();
}

}  // namespace ec::mail
