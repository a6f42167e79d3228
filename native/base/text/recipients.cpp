#include "base/text/recipients.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/words.h"

namespace ec {
namespace {

// The parts between separators that are not in quotes.
Wiped<std::string_view> split_outside_quotes(std::string_view text, char separator) {
  Wiped<std::string_view> parts;
  bool is_quoted = false;
  size_t begin = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size()) {
      is_quoted ^= text[at] == '"';
      if (is_quoted || text[at] != separator) continue;
    }
    parts.push_back(text.substr(begin, at - begin));
    begin = at + 1;
  }
  return parts;
}

// Whether the two make one `Baker, Susan <address>` that lacks its quotes.
bool is_last_then_first(std::string_view last, std::string_view first) {
  const size_t address = first.find('<');
  const Wiped<Word> family = find_words(last), given = find_words(first.substr(0, address));
  if (address == first.npos || family.empty() || given.empty()) return false;
  if (last.find_first_of("<@\"") != last.npos || first.find('"') != first.npos) return false;
  const Text family_name = fold_case(family.back().in(last));
  return (family.size() == 1 && given.size() == 1) ||
         fold_case(first.substr(address)).find(family_name) != Text::npos;
}

}  // namespace

Text name_of(std::string_view person) {
  std::string_view name = trimmed(person.substr(0, person.find('<')));
  if (name.size() >= 2 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'')) {
    name = trimmed(name.substr(1, name.size() - 2));
  }
  if (name.find('@') != std::string_view::npos) return {};
  const size_t comma = name.find(',');
  if (comma == std::string_view::npos) return Text(name);
  return Text(trimmed(name.substr(comma + 1))).append(" ").append(trimmed(name.substr(0, comma)));
}

Text names_of(std::string_view recipients) {
  Text names;
  const auto add = [&](std::string_view person) {
    const Text name = name_of(person);
    if (!name.empty()) names.append(names.empty() ? "" : ", ").append(name);
  };
  const Wiped<std::string_view> groups = split_outside_quotes(recipients, ';');
  for (const std::string_view group : groups) {
    const Wiped<std::string_view> parts = split_outside_quotes(group, ',');
    // Where semicolons separate people, as in Outlook, a comma stands inside a name.
    if (groups.size() > 1 && parts.size() == 2 && parts[0].find_first_of("<@\"") == group.npos) {
      add(group);
      continue;
    }
    for (size_t at = 0; at < parts.size(); ++at) {
      if (at + 1 < parts.size() && is_last_then_first(parts[at], parts[at + 1])) {
        add({parts[at].data(), parts[at].size() + 1 + parts[at + 1].size()});
        ++at;
      } else {
        add(parts[at]);
      }
    }
  }
  return names;
}

}  // namespace ec
