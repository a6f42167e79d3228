#include "judge/policy/language.h"

#include <cstdint>
#include <utility>

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

constexpr size_t kLargestList = size_t{1} << 20U, kLargestDictionary = size_t{8} << 20U;
constexpr size_t kLongestEntry = 96;
constexpr size_t kMostKeys = 8;

constexpr std::string_view kDictionary = "language.dictionary";
constexpr std::string_view kKeys = "language.keys_per_character";

[[noreturn]] void reject(const Bundle& bundle, std::string_view table) {
  bundle.reject("The table " + std::string(table), "is damaged");
}

std::string_view text_of(const Bundle& bundle, std::string_view table, size_t most) {
  const auto bytes = bundle.table<char>(table);
  if (bytes.size() > most) reject(bundle, table);
  return {bytes.data(), bytes.size()};
}

std::vector<std::string> read_list(const Bundle& bundle, std::string_view table) {
  std::vector<std::string> entries;
  if (!bundle.has_table(table)) return entries;
  for (const std::string_view line : lines_of(text_of(bundle, table, kLargestList))) {
    if (line.size() > kLongestEntry) reject(bundle, table);
    entries.emplace_back(line);
  }
  return entries;
}

}  // namespace

Language::Language(const Bundle& bundle)
    : lists{read_list(bundle, "language.blocked"), read_list(bundle, "language.harm"),
            read_list(bundle, "language.pronouns"), read_list(bundle, "language.innocent")} {
  if (bundle.has_table(kDictionary)) {
    auto read = Dictionary::read(text_of(bundle, kDictionary, kLargestDictionary));
    if (!read) reject(bundle, kDictionary);
    dictionary = std::move(*read);
  }
  if (bundle.has_table(kKeys)) {
    keys_per_character = bundle.table<uint8_t>(kKeys, 1).front();
    if (keys_per_character < 1 || keys_per_character > kMostKeys) reject(bundle, kKeys);
  }
  withholds_english_pronouns = bundle.manifest().language == "en" || !dictionary.empty();
}

size_t Language::length_of(std::string_view text) const {
  size_t length = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_continuation(text[at])) continue;
    const char32_t code = character_at(text, at).code;
    length += is_unspaced(code) && is_letter(code) ? keys_per_character : 1;
  }
  return length;
}

}  // namespace ec
