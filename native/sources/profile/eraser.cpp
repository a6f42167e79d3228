#include "sources/profile/eraser.h"

#include <algorithm>
#include <utility>

#include "base/text/folding.h"
#include "base/text/normalise.h"
#include "language/pii/topics.h"
#include "language/pii/withheld.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

// A word this long is erased inside other words too. A shorter one is part of too many.
constexpr size_t kTellingWord = 5;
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
    const bool is_umlaut = plain.size() >= kTellingWord && at > 0 && plain[at] == 'e' &&
                           std::string_view("aou").find(plain[at - 1]) != Text::npos;
    if (!is_umlaut) letters += plain[at];
  }
}

std::string_view without_outer_blanks(std::string_view text) {
  const Wiped<Word> words = find_words(text);
  return words.empty() ? std::string_view() : Word{words.front().begin, words.back().end}.in(text);
}

bool has_rare_word(std::string_view text) {
  const auto is_rare = [](const pii::Term& term) { return !term.is(pii::Term::kEveryday); };
  return std::ranges::any_of(pii::read_terms(text), is_rare);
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

Eraser::Eraser(std::string_view text) : bodies_{scrub_body(text), scrub_answer(text)} {
  for (const Text& body : bodies_) {
    for (const std::string_view line : lines_of(body)) lines_.emplace_back(line);
  }
  std::ranges::sort(lines_);
  const Text given = normalise_head(text, 2 * kLongestBody);
  seek(flattened(given));
  seek(bodies_.front());
  // "Ann Lee <ann@example.com>" was stored as her name alone.
  if (given.size() <= kLongestAddressList && given.find('@') != Text::npos &&
      trimmed(given).ends_with('>')) {
    Text names = scrub_recipients(given);
    std::ranges::replace(names, ',', '\n');
    for (const std::string_view name : lines_of(names)) seek(name);
  }
}

void Eraser::seek(std::string_view text) {
  Spelling spelling(without_outer_blanks(text));
  const auto is_same = [&](const Spelling& other) { return other.letters == spelling.letters; };
  if (!spelling.letters.empty() && std::ranges::none_of(sought_, is_same)) {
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

void Eraser::mark_matches(const Spelling& stored, const Spelling& sought, Marks& marks) {
  const size_t size = sought.letters.size(), count = sought.pieces.size();
  const size_t first_size = sought.end_of(0), last_size = size - sought.pieces.back().start;
  for (size_t at = 0; (at = stored.letters.find(sought.letters, at)) != Text::npos; ++at) {
    const size_t first = stored.piece_at(at), last = stored.piece_at(at + size - 1);
    // At either end, a stored word may go on: "Okafors" for "Okafor".
    const bool starts = stored.has_border(at) || (at + first_size <= stored.end_of(first) &&
                                                  (first_size >= kTellingWord || count > 2));
    const bool ends =
        stored.has_border(at + size) || (at + size - last_size >= stored.pieces[last].start &&
                                         (last_size >= kTellingWord || count > 2));
    // "OBrien" finds "O'Brien", but "Toby" must leave "to by".
    const auto is_split = [&](const Spelling::Piece& piece) {
      return piece.follows_space && !sought.has_border(piece.start - at);
    };
    if (starts && ends &&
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

Text Eraser::without_matches(std::string_view text, Forgotten& forgotten) const {
  if (sought_.empty()) return Text(text);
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
    forgotten.add_passage(run.in(text));
    kept.append(text, copied, run.begin - copied) += kBlank;
    copied = run.end;
  }
  return kept.append(text.substr(copied));
}

std::optional<Mail> Eraser::apply(const Mail& mail, Forgotten& forgotten) const {
  if (!is_all_of(mail.body)) {
    Mail rest{without_matches(mail.to, forgotten), without_matches(mail.subject, forgotten),
              without_matches(mail.body, forgotten)};
    if (!find_words(rest.body).empty()) return rest;
  }
  forgotten.add_body(mail.body);
  // An earlier `forget` may have changed the stored one.
  for (const Text& body : bodies_) {
    if (!body.empty()) forgotten.add_body(body);
  }
  return std::nullopt;
}

}  // namespace ec
