#include "text/pretokenise.h"

#include "text/unicode.h"
#include "text/utf8.h"

namespace ec {
namespace {

enum class Run : uint8_t { kEnd, kSpace, kLetter, kNumber, kOther };

Run run_of(Character character, bool split_digits) {
  if (character.size == 0) return Run::kEnd;
  if (is_letter(character.code)) return Run::kLetter;
  if (is_space(character.code)) return Run::kSpace;
  // What stands before a split digit is cut as if the text ended there.
  if (is_number(character.code)) return split_digits ? Run::kEnd : Run::kNumber;
  return Run::kOther;
}

size_t contraction_size(std::string_view text) {
  for (const std::string_view contraction : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
    if (text.starts_with(contraction)) return contraction.size();
  }
  return 0;
}

}  // namespace

size_t pretoken_end(std::string_view text, size_t at, bool split_digits) {
  const Character first = character_at(text, at);
  Run run = run_of(first, split_digits);
  if (run == Run::kEnd) return at + first.size;
  if (first.code == '\'') {
    if (const size_t size = contraction_size(text.substr(at))) return at + size;
  }

  size_t last = at, end = at + first.size;
  Character next = character_at(text, end);
  if (first.code == ' ' && run_of(next, split_digits) != Run::kEnd) {
    run = run_of(next, split_digits);
  }
  for (; run_of(next, split_digits) == run; next = character_at(text, end)) {
    last = end;
    end += next.size;
  }
  // White space leaves its last character to whatever follows.
  const bool yields_last = run == Run::kSpace && run_of(next, split_digits) != Run::kEnd;
  return yields_last && last > at ? last : end;
}

}  // namespace ec
