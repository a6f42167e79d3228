#include "base/text/utf8.h"

namespace ec {
namespace {

size_t announced_size(char byte) {
  const auto lead = static_cast<uint8_t>(byte);
  if (lead < 0xC2 || lead > 0xF4) return 1;
  return lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

// The start of the character that the byte at `at` would belong to.
size_t lead_position(std::string_view text, size_t at) {
  for (int steps = 0; steps < 3 && at > 0 && is_continuation(text[at]); ++steps) --at;
  return at;
}

}  // namespace

Character decode_multibyte(std::string_view text, size_t at) {
  constexpr Character kInvalid{kReplacement, 1};
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const size_t size = announced_size(text[at]);
  if (size == 1 || size > text.size() - at) return kInvalid;
  char32_t code = static_cast<uint8_t>(text[at]) & (0x7FU >> size);
  for (size_t i = 1; i < size; ++i) {
    if (!is_continuation(text[at + i])) return kInvalid;
    code = (code << 6U) | (static_cast<uint8_t>(text[at + i]) & 0x3FU);
  }
  if (code < kSmallest[size] || code > 0x10FFFF) return kInvalid;
  return {code >= 0xD800 && code <= 0xDFFF ? kReplacement : code, size};
}

Character character_before(std::string_view text, size_t at) {
  if (at == 0) return {};
  if (const auto byte = static_cast<uint8_t>(text[at - 1]); byte < 0x80) return {byte, 1};
  const size_t lead = lead_position(text, at - 1);
  const Character character = character_at(text, lead);
  return lead + character.size == at ? character : Character{kReplacement, 1};
}

bool is_valid_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    if (character_at(text, at).code == kReplacement && !text.substr(at).starts_with("\uFFFD"))
      return false;
  }
  return true;
}

void append_utf8(Text& text, char32_t code) {
  constexpr unsigned kLead[] = {0x00, 0xC0, 0xE0, 0xF0};
  unsigned following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLead[following] | (code >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3FU));
}

size_t unfinished_size(std::string_view text) {
  if (text.empty()) return 0;
  const size_t lead = lead_position(text, text.size() - 1);
  const size_t present = text.size() - lead;
  return present < announced_size(text[lead]) ? present : 0;
}

std::string_view head_of(std::string_view text, size_t size) {
  return text.size() <= size ? text : text.substr(0, lead_position(text, size));
}

std::string_view tail_of(std::string_view text, size_t size) {
  if (text.size() <= size) return text;
  size_t at = text.size() - size;
  for (int steps = 0; steps < 3 && at < text.size() && is_continuation(text[at]); ++steps) ++at;
  return text.substr(at);
}

}  // namespace ec
