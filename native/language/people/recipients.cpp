#include "language/people/recipients.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/words.h"
#include "language/people/display_name.h"
#include "language/people/name_words.h"

namespace ec {
namespace {

using Entries = Wiped<std::string_view>;

constexpr size_t kLongestDegree = 5;

// The parts between separators that are neither in quotation marks nor in brackets.
Entries split_entries(std::string_view text, char separator) {
  Entries parts;
  char closer = 0;
  size_t begin = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    constexpr std::string_view kOpeners = "\"([<", kClosers = "\")]>";
    if (text[at] == '\\') {
      ++at;
    } else if (closer != 0) {
      if (text[at] == closer) closer = 0;
    } else if (const size_t kind = kOpeners.find(text[at]); kind != kOpeners.npos) {
      closer = kClosers[kind];
    } else if (text[at] == separator) {
      parts.push_back(text.substr(begin, at - begin));
      begin = at + 1;
    }
  }
  parts.push_back(text.substr(begin));
  return parts;
}

struct Entry {
  Text phrase;
  std::string_view address;
};

Entry read_entry(std::string_view text) {
  text = trimmed(text);
  const size_t closing_quote = text.starts_with('"') ? text.find("\" <") : text.npos;
  const size_t open = text.find('<', closing_quote == text.npos ? 0 : closing_quote);
  std::string_view phrase = trimmed(text.substr(0, open)), address;
  if (open != text.npos) {
    address = text.substr(open + 1, text.find('>', open) - open - 1);
  } else if (const std::string_view first = text.substr(0, text.find(' '));
             first.find('@') != first.npos && !first.starts_with('"')) {
    address = first;
    phrase = trimmed(text.substr(first.size()));  // "ann@example.com (Ann Lee)"
    if (phrase.starts_with('(') && phrase.ends_with(')')) {
      phrase = phrase.substr(1, phrase.size() - 2);
    }
  }
  if (phrase.size() > 1 && phrase.starts_with('"') && phrase.ends_with('"')) {
    phrase = phrase.substr(1, phrase.size() - 2);
  }
  Entry entry{Text(phrase), address};
  std::erase(entry.phrase, '\\');
  return entry;
}

// Whether `next` is a degree or a role of the name before the comma.
bool describes(std::string_view name, std::string_view next) {
  const Text own = without_comments(name), phrase = without_comments(read_entry(next).phrase);
  const Entries before = parts_between(own, " ,"), words = parts_between(phrase, " ");
  if (words.empty()) return false;
  const bool is_degree = before.size() > 1 && !is_in_capitals(own) && words.size() == 1 &&
                         is_in_capitals(words[0]) && words[0].size() <= kLongestDegree;
  return is_degree || is_appendage(phrase) || (is_impersonal(words) && !is_impersonal(before));
}

// Whether the two make one `Baker, Susan <address>` that lacks its quotation marks.
bool is_same_person(std::string_view name, std::string_view next) {
  const Entry entry = read_entry(next);
  const Text own = without_comments(name), phrase = without_comments(entry.phrase);
  Entries family = parts_between(own, " ,"), given = parts_between(phrase, " ");
  if (family.empty() || is_impersonal(family)) return false;
  const bool starts_as_family =
      family.size() > 1 && is_particle(family[0]) && !starts_with_capital(family[0]);
  const auto is_extra = [](std::string_view word) {
    return is_particle(word) || is_initial(word) || is_name_suffix(word) ||
           title_kind(word) != TitleKind::kNone;
  };
  if (family.size() > 1) std::erase_if(family, is_extra);
  if (const size_t comma = phrase.find(','); comma != Text::npos) {
    given = parts_between(std::string_view(phrase).substr(0, comma), " ");
  }
  if (given.size() > 1) std::erase_if(given, is_extra);
  if (family.empty() || given.empty()) return false;
  if (is_in_address(family[0], entry.address)) return true;
  if (family.size() > 1 || given.size() > 1) return false;
  return !entry.address.empty() || starts_as_family ||
         (is_family_name_in_capitals(family[0]) && !is_in_capitals(given[0]));
}

// Joins each entry to the one before it, where that has neither an address nor quotation marks.
template <class Test>
Entries rejoined(const Entries& entries, const Test& belongs) {
  Entries whole;
  for (const std::string_view entry : entries) {
    const bool may_join = !whole.empty() && whole.back().find_first_of("<@\"") == entry.npos &&
                          entry.find('"') == entry.npos;
    if (may_join && belongs(whole.back(), entry)) {
      whole.back() = {whole.back().data(), whole.back().size() + 1 + entry.size()};
    } else {
      whole.push_back(entry);
    }
  }
  return whole;
}

}  // namespace

Wiped<Mailbox> mailboxes_in(std::string_view recipients) {
  Wiped<Mailbox> mailboxes;
  const Entries groups = split_entries(recipients, ';');
  for (const std::string_view group : groups) {
    // A group's label, as in "Board: ann@example.com, bo@example.com;", is nobody.
    const std::string_view members = groups.size() > 1 ? split_entries(group, ':').back() : group;
    const Entries parts = rejoined(split_entries(members, ','), describes);
    // Where semicolons separate people, as in Outlook, a comma stands inside a name.
    const bool is_one = groups.size() > 1 && parts.size() == 2;
    const auto belongs = [&](auto name, auto next) { return is_one || is_same_person(name, next); };
    for (const std::string_view person : rejoined(parts, belongs)) {
      Mailbox mailbox{name_of(person), Text(trimmed(read_entry(person).address))};
      if (mailbox.name.size() + mailbox.address.size() > 0) mailboxes.push_back(std::move(mailbox));
    }
  }
  return mailboxes;
}

Wiped<std::string_view> recipient_lists(std::string_view header) {
  Entries lists;
  size_t begin = 0;
  for (size_t at = 0; (at = header.find('\n', at)) != header.npos;) {
    const std::string_view start = header.substr(++at, 4);
    if (!starts_in_any_case(start, "cc:") && !starts_in_any_case(start, "bcc:")) continue;
    lists.push_back(header.substr(begin, at - 1 - begin));
    begin = at + start.find(':') + 1;
  }
  lists.push_back(header.substr(begin));
  return lists;
}

Wiped<Text> names_in(std::string_view recipients) {
  Wiped<Text> names;
  for (Mailbox& mailbox : mailboxes_in(recipients)) {
    if (!mailbox.name.empty()) names.push_back(std::move(mailbox.name));
  }
  return names;
}

Text names_of(std::string_view recipients) {
  Text names;
  for (const Text& name : names_in(recipients)) {
    names.append(names.empty() ? "" : ", ").append(name);
  }
  return names;
}

Text name_of(std::string_view person) {
  const Entry entry = read_entry(person);
  return display_name(entry.phrase, entry.address);
}

}  // namespace ec
