#include "base/text/pretokenise.h"

#include <array>

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

enum class Run : uint8_t { kEnd, kSpace, kLetter, kNumber, kOther };

constexpr std::array<std::string_view, 7> kContractions = {"'s", "'t",  "'re", "'ve",
                                                           "'m", "'ll", "'d"};

Run run_of(Character character, bool split_digits = false) {
  if (character.size == 0) return Run::kEnd;
  if (is_letter(character.code)) return Run::kLetter;
  if (is_space(character.code)) return Run::kSpace;
  // What stands before a split digit is cut as if the text ended there.
  if (is_number(character.code)) return split_digits ? Run::kEnd : Run::kNumber;
  return Run::kOther;
}

size_t contraction_size(std::string_view text) {
  for (const std::string_view contraction : kContractions) {
    if (text.starts_with(contraction)) return contraction.size();
  }
  return 0;
}

size_t gpt2_end(std::string_view text, size_t at, bool split_digits) {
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

size_t contraction_size_in_any_case(std::string_view text) {
  constexpr char32_t kLongS = 0x17F;  // which case folding makes an "s"
  for (const std::string_view contraction : kContractions) {
    size_t size = 0, matched = 0;
    for (; matched < contraction.size(); ++matched) {
      const Character next = character_at(text, size);
      const char32_t folded = next.code == kLongS ? U's' : to_lower(next.code);
      if (folded != static_cast<char32_t>(contraction[matched])) break;
      size += next.size;
    }
    if (matched == contraction.size()) return size;
  }
  return 0;
}

bool is_line_break(char32_t code) { return code == '\n' || code == '\r'; }

size_t run_end(std::string_view text, size_t at, Run run, size_t most = SIZE_MAX) {
  for (Character next; most > 0 && run_of(next = character_at(text, at)) == run; --most) {
    at += next.size;
  }
  return at;
}

// Each step is one alternative of Qwen2's and Llama 3's regular expression, in its order.
size_t joined_end(std::string_view text, size_t at, size_t most_digits) {
  const Character first = character_at(text, at);
  if (first.code == '\'') {
    if (const size_t size = contraction_size_in_any_case(text.substr(at))) return at + size;
  }
  const size_t second = at + first.size;
  const Run run = run_of(first), next = run_of(character_at(text, second));
  if (run == Run::kNumber) return run_end(text, at, run, most_digits);
  if (run == Run::kLetter || (next == Run::kLetter && !is_line_break(first.code))) {
    return run_end(text, second, Run::kLetter);
  }
  if (run == Run::kOther || (first.code == ' ' && next == Run::kOther)) {
    size_t end = run_end(text, second, Run::kOther);
    while (is_line_break(character_at(text, end).code)) ++end;
    return end;
  }
  const size_t end = run_end(text, at, Run::kSpace);
  const size_t line_break = text.substr(at, end - at).find_last_of("\r\n");
  if (line_break != std::string_view::npos) return at + line_break + 1;
  // White space leaves its last character to whatever follows.
  return end < text.size() && end > second ? end - character_before(text, end).size : end;
}

}  // namespace

size_t pretoken_end(std::string_view text, size_t at, Splitting splitting) {
  return joins_marks(splitting) ? joined_end(text, at, splitting == Splitting::kLlama3 ? 3 : 1)
                                : gpt2_end(text, at, splitting == Splitting::kGpt2Digits);
}

}  // namespace ec
