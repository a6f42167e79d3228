#include "sources/profile/entry.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr size_t kMostOwnEntries = 20'000;
constexpr size_t kMostOwnEntryBytes = size_t{4} << 20U;

// Returns how many characters it has.
size_t check_characters(std::string_view name, std::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); ++count) {
    const auto [code, size] = character_at(text, at);
    if (code == kReplacement && text.substr(at, size) != "\uFFFD") {
      refuse(name, "is not valid Unicode. Check how it was decoded.");
    }
    if ((code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0)) {
      refuse(name, "has a control character. Remove it.");
    }
    at += size;
  }
  return count;
}

Text with_plain_line_ends(std::string_view text) {
  Text plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
  }
  return plain;
}

void check_shortcut(std::string_view shortcut) {
  const size_t count = check_characters("The shortcut", shortcut);
  const Text typed = normalise(shortcut);
  if (typed.empty() || count > kLongestShortcut) {
    refuse("The shortcut", "must have 1 to 32 characters. Give another, or none.");
  }
  for (size_t at = 0; at < typed.size(); at += character_at(typed, at).size) {
    if (const char32_t code = character_at(typed, at).code; code <= ' ' || is_space(code)) {
      refuse("The shortcut", "has a space or a line break. Give one that is typed as one word.");
    }
  }
}

}  // namespace

OwnEntry own_entry(std::string_view text, std::optional<std::string_view> shortcut) {
  if (text.size() > kLongestOwnEntry) refuse("The entry", "is over 16 KiB. Shorten it.");
  OwnEntry entry{with_plain_line_ends(text), Text(shortcut.value_or(""))};
  check_characters("The entry", entry.text);
  if (trimmed(normalise(entry.text)).empty()) refuse("The entry", "is empty. Give its text.");
  if (shortcut) check_shortcut(*shortcut);
  return entry;
}

uint64_t key_of_entry(std::string_view text) { return hash_bytes(trimmed(normalise(text))); }

void settle_entries(OwnEntries& entries) {
  OwnEntries settled;
  std::unordered_map<uint64_t, size_t> places;
  size_t bytes = 0;
  for (OwnEntry& entry : entries) {
    const auto [place, is_new] = places.emplace(key_of_entry(entry.text), settled.size());
    if (is_new) {
      bytes += entry.text.size();
      settled.push_back(std::move(entry));
    } else if (entry.date > settled[place->second].date) {
      settled[place->second] = std::move(entry);
    }
  }
  if (settled.size() > kMostOwnEntries || bytes > kMostOwnEntryBytes) {
    refuse("A profile", "holds at most 20,000 entries, and 4 MiB of them. Remove some first.");
  }
  std::vector<size_t> order(settled.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::stable_sort(order, std::greater(), [&](size_t at) { return settled[at].date; });
  std::unordered_set<uint64_t> taken;
  for (const size_t at : order) {
    Text& shortcut = settled[at].shortcut;
    if (!shortcut.empty() && !taken.insert(key_of_entry(fold_case(shortcut))).second) {
      shortcut.clear();
    }
  }
  entries = std::move(settled);
}

}  // namespace ec
