#include "sources/profile/eraser.h"

#include <algorithm>
#include <utility>

#include "base/fork_fence.h"
#include "base/text/folding.h"
#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "language/pii/topics.h"
#include "language/pii/withheld.h"
#include "sources/profile/entry.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

constexpr size_t kShortestWithUmlaut = 5;
// So many words in a row are no chance match, however long the passage is.
constexpr size_t kTellingRun = 6;
constexpr size_t kLongestSecret = 32;  // words
constexpr size_t kLongestAddressList = 1000;
constexpr char kBlankLetter = '\x01';

// "Mueller" and "Müller" are one name. In a short word, "ue" is more likely meant.
void append_letters(Text& letters, std::string_view piece) {
  Text plain;
  append_unaccented(plain, piece);
  for (size_t at = 0; at < plain.size(); ++at) {
    const bool is_umlaut = plain.size() >= kShortestWithUmlaut && at > 0 && plain[at] == 'e' &&
                           std::string_view("aou").find(plain[at - 1]) != Text::npos;
    if (!is_umlaut) letters += plain[at];
  }
}

// The ASCII letters and digits in lower case, but for the "e" that a spelling may drop.
Text outline_of(std::string_view text) {
  Text outline(text.size(), 0);
  size_t size = 0;
  for (const char byte : text) {
    const unsigned code = static_cast<uint8_t>(byte), small = code | 0x20U;
    outline[size] = static_cast<char>(small);
    size += (small - 'a' < 26 && small != 'e') || code - '0' < 10 ? 1 : 0;
  }
  outline.resize(size);
  return outline;
}

bool has_any_word(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    if (word_end(text, at) > at) return true;
  }
  return false;
}

std::string_view without_outer_blanks(std::string_view text) {
  const Wiped<Word> words = find_words(text);
  return words.empty() ? std::string_view() : Word{words.front().begin, words.back().end}.in(text);
}

bool has_rare_word(std::string_view text) {
  const ForkFence fence;  // the word lists are built on first use
  const auto is_rare = [](const pii::Term& term) { return !term.is(pii::Term::kEveryday); };
  return std::ranges::any_of(pii::read_terms(text), is_rare);
}

// "Okafors" and "Иванову" are forms of a name. "Christmas" is not, nor is "his" of "Hi".
bool is_ending(std::string_view stem, std::string_view ending) {
  constexpr size_t kShortestStem = 3;
  // In bytes: four Cyrillic letters and three, or three Korean syllables and two.
  constexpr size_t kShortestInflected = 8, kLongestInflection = 6;
  if (static_cast<uint8_t>(stem.back()) >= 0x80) {
    return stem.size() >= kShortestInflected && ending.size() <= kLongestInflection;
  }
  const bool hisses = std::string_view("sxzh").find(stem.back()) != Text::npos;
  const bool is_plural = ending == "s" ? stem.back() != 's' : ending == "es" && hisses;
  return stem.size() >= kShortestStem && is_plural && has_rare_word(Text(stem).append(ending));
}

// Every stored digit is 0, so a number alone would match all that are as long.
bool is_only_number(std::string_view letters) {
  return letters.find_first_not_of("0\x01") == letters.npos;
}

}  // namespace

Eraser::Spelling::Spelling(std::string_view text) {
  size_t last_end = 0;
  const auto add_blank_before = [&](size_t begin) {
    const std::string_view gap = text.substr(last_end, begin - last_end);
    if (gap.find(kBlank) == gap.npos) return;
    pieces.push_back({{last_end, begin}, letters.size(), true, false});
    letters += kBlankLetter;
  };
  for (const Word& word : find_words(text)) {
    add_blank_before(word.begin);
    bool follows_space =
        text.substr(last_end, word.begin - last_end).find_first_of(" \n") != text.npos;
    const Text folded = fold_case(word.in(text));
    for (size_t begin = 0, end = 0; begin < folded.size(); begin = end + 1) {
      end = std::min(folded.find('\'', begin), folded.size());
      pieces.push_back({word, letters.size(), false, std::exchange(follows_space, false)});
      append_letters(letters, std::string_view(folded).substr(begin, end - begin));
    }
    last_end = word.end;
  }
  add_blank_before(text.size());
}

size_t Eraser::Spelling::end_of(size_t piece) const {
  return piece + 1 < pieces.size() ? pieces[piece + 1].start : letters.size();
}

std::string_view Eraser::Spelling::letters_of(size_t first, size_t end) const {
  return Word{pieces[first].start, end_of(end - 1)}.in(letters);
}

size_t Eraser::Spelling::piece_at(size_t letter) const {
  return static_cast<size_t>(std::ranges::upper_bound(pieces, letter, {}, &Piece::start) -
                             pieces.begin()) -
         1;
}

bool Eraser::Spelling::has_border(size_t letter) const {
  return letter == letters.size() || pieces[piece_at(letter)].start == letter;
}

Eraser::Eraser(std::string_view text)
    : bodies_{scrub_body(text), scrub_answer(text)},
      exact_(without_outer_blanks(normalise_head(text, 2 * kLongestBody))),
      entry_key_(key_of_entry(text)) {
  for (const Text& body : bodies_) {
    for (const std::string_view line : lines_of(body)) lines_.emplace_back(line);
  }
  std::ranges::sort(lines_);
  const Text given = normalise_head(text, 2 * kLongestBody);
  seek(flattened(given));
  seek(bodies_.front());
  if (given.size() > kLongestAddressList) return;
  const bool is_header = given.find('@') != Text::npos && trimmed(given).ends_with('>');
  const Addressees people = addressees_of(given);
  // The commas of a sentence separate no people, so only its addresses count.
  for (const Addressee& one : people) {
    if (is_header || people.size() == 1) {
      addressees_.push_back(one);
    } else if (one.address != 0) {
      addressees_.push_back({one.address, 0});
    }
  }
  // "Ann Lee <ann@example.com>" was stored as her name alone.
  const Text names = is_header ? scrub_recipients(given) : Text();
  for (const std::string_view name : stored_names(names)) seek(name);
}

void Eraser::seek(std::string_view text) {
  Spelling spelling(without_outer_blanks(text));
  const auto is_same = [&](const Spelling& other) { return other.letters == spelling.letters; };
  if (!is_only_number(spelling.letters) && std::ranges::none_of(sought_, is_same)) {
    outlines_.push_back(outline_of(spelling.letters));
    sought_.push_back(std::move(spelling));
  }
}

// `learn` may have known some more of the lines for quotes. A short mail proves nothing.
bool Eraser::is_all_of(std::string_view body) const {
  const auto is_given = [&](std::string_view line) {
    return line.empty() || std::ranges::binary_search(lines_, line, std::less<std::string_view>());
  };
  return std::ranges::find(bodies_, body) != bodies_.end() ||
         (std::ranges::all_of(lines_of(body), is_given) && find_words(body).size() > 3);
}

// Whether a match may end at this letter. `last_size` is that of its last piece.
bool Eraser::ends_word(const Spelling& stored, size_t end, size_t last_size) {
  const size_t last = stored.piece_at(end - 1);
  if (stored.has_border(end)) {
    const bool is_cut = last + 1 < stored.pieces.size() &&
                        stored.pieces[last + 1].place.begin == stored.pieces[last].place.begin;
    return !is_cut || stored.letters_of(last + 1, last + 2) != "t";  // "Don" must leave "don't"
  }
  const size_t start = stored.pieces[last].start;
  return end - start >= last_size && is_ending(Word{start, end}.in(stored.letters),
                                               Word{end, stored.end_of(last)}.in(stored.letters));
}

void Eraser::mark_matches(const Spelling& stored, const Spelling& sought, Marks& marks) {
  const size_t size = sought.letters.size(), last_size = size - sought.pieces.back().start;
  // A long passage may have been copied from the middle of a word.
  const bool is_long = sought.pieces.size() >= kTellingRun;
  for (size_t at = 0; (at = stored.letters.find(sought.letters, at)) != Text::npos; ++at) {
    const size_t first = stored.piece_at(at), last = stored.piece_at(at + size - 1);
    const bool is_whole =
        is_long || (stored.has_border(at) && ends_word(stored, at + size, last_size));
    // "OBrien" finds "O'Brien", but "Toby" must leave "to by".
    const auto is_split = [&](const Spelling::Piece& piece) {
      return piece.follows_space && !sought.has_border(piece.start - at);
    };
    if (is_whole &&
        std::ranges::none_of(std::span(stored.pieces).subspan(first + 1, last - first), is_split)) {
      std::fill_n(marks.begin() + static_cast<std::ptrdiff_t>(first), last + 1 - first, true);
    }
  }
}

// Words beside a blank are of the passage if the blank could stand for the rest of it.
void Eraser::mark_remnants(std::string_view text, const Spelling& stored, Marks& marks) const {
  const Spelling& sought = sought_.front();
  const size_t count = sought.pieces.size();
  const auto mark_if_telling = [&](size_t first, size_t end) {
    const size_t size = end - first;
    const std::string_view words =
        Word{stored.pieces[first].place.begin, stored.pieces[end - 1].place.end}.in(text);
    if (size >= kTellingRun ||
        (count <= kLongestSecret && (size > 1 || count <= 4) && has_rare_word(words))) {
      std::fill_n(marks.begin() + static_cast<std::ptrdiff_t>(first), size, true);
    }
  };
  for (size_t begin = 0, end = 0; begin < stored.pieces.size(); begin = end + 1) {
    for (end = begin; end < stored.pieces.size() && !stored.pieces[end].is_blank;) ++end;
    const bool follows_blank = begin > 0, precedes_blank = end < stored.pieces.size();
    for (size_t size = 1; size <= end - begin && size < count; ++size) {
      if (follows_blank &&
          stored.letters_of(begin, begin + size) == sought.letters_of(count - size, count)) {
        mark_if_telling(begin, begin + size);
      }
      if (precedes_blank && stored.letters_of(end - size, end) == sought.letters_of(0, size)) {
        mark_if_telling(end - size, end);
      }
    }
    if (!follows_blank || !precedes_blank || end == begin) continue;
    const std::string_view between = stored.letters_of(begin, end);
    const size_t at = sought.letters.find(between);
    if (at != Text::npos && sought.has_border(at) && sought.has_border(at + between.size())) {
      mark_if_telling(begin, end);
    }
  }
}

// Most mail is ruled out far sooner than it is spelled.
bool Eraser::may_be_in(std::string_view text) const {
  const auto is_ascii = [](char byte) { return static_cast<uint8_t>(byte) < 0x80; };
  if (!std::ranges::all_of(text, is_ascii) || text.find(kBlank) != text.npos) return true;
  const Text outline = outline_of(text);
  return std::ranges::any_of(
      outlines_, [&](const Text& sought) { return outline.find(sought) != Text::npos; });
}

Text Eraser::without_matches(std::string_view text, OldChecks& checks) const {
  if (sought_.empty() || !may_be_in(text)) return Text(text);
  const Spelling stored(text);
  Marks marks(stored.pieces.size());
  for (const Spelling& sought : sought_) mark_matches(stored, sought, marks);
  mark_remnants(text, stored, marks);
  Text kept;
  size_t copied = 0;
  for (size_t first = 0, end = 0; first < marks.size(); first = end + 1) {
    for (end = first; end < marks.size() && marks[end];) ++end;
    if (end == first) continue;
    const Word run{std::max(stored.pieces[first].place.begin, copied),
                   stored.pieces[end - 1].place.end};
    checks.add_passage(run.in(text));
    kept.append(text, copied, run.begin - copied) += kBlank;
    copied = run.end;
  }
  return kept.append(text.substr(copied));
}

std::optional<Mail> Eraser::apply(const Mail& mail, OldChecks& checks) const {
  if (!is_all_of(mail.body)) {
    Mail rest = mail;
    for (Text* text : {&rest.to, &rest.subject, &rest.body}) *text = without_matches(*text, checks);
    if (has_any_word(rest.body)) return rest;
  }
  checks.add_body(mail.body);
  // An earlier `forget` may have changed the stored one.
  for (const Text& body : bodies_) {
    if (!body.empty()) checks.add_body(body);
  }
  return std::nullopt;
}

bool Eraser::is_in(std::string_view scrubbed) const {
  OldChecks unused;
  return without_matches(scrubbed, unused) != scrubbed;
}

bool Eraser::is_in_entry(std::string_view text) const {
  // An emoji has no letters to compare.
  if (!text.empty() && key_of_entry(text) == entry_key_) return true;
  const Spelling stored(normalise(text));
  Marks marks(stored.pieces.size());
  if (!exact_.letters.empty()) mark_matches(stored, exact_, marks);
  for (const Spelling& sought : sought_) {
    if (sought.letters.find('0') == Text::npos) mark_matches(stored, sought, marks);
  }
  return std::ranges::find(marks, true) != marks.end();
}

bool Eraser::overlaps(std::string_view lead, std::string_view word) const {
  if (key_of_entry(word) == entry_key_) return true;
  if (sought_.empty()) return false;
  const Text text = Text(lead).append(" ").append(word);
  const Spelling own(text);
  const Spelling& passage = sought_.front();
  const size_t count = own.pieces.size(), length = passage.pieces.size();
  // It is laid over the passage in every place, also over either end. Own piece `at` then lies on
  // piece `at + shift - count`.
  for (size_t shift = 1; count > 0 && shift < length + count; ++shift) {
    const size_t first = count - std::min(count, shift),
                 end = std::min(count, length + count - shift);
    bool agrees = true, has_word = false;
    for (size_t at = first; agrees && at < end; ++at) {
      const size_t under = at + shift - count;
      has_word = has_word || !own.pieces[at].is_blank;
      agrees = own.pieces[at].is_blank ||
               own.letters_of(at, at + 1) == passage.letters_of(under, under + 1);
    }
    if (!agrees || !has_word) continue;
    const Word shared{own.pieces[first].place.begin, own.pieces[end - 1].place.end};
    if ((first == 0 && end == count) || has_rare_word(shared.in(text))) return true;
  }
  return false;
}

}  // namespace ec
