#include "language/people/display_name.h"

#include <algorithm>
#include <span>

#include "base/text/casing.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/name_words.h"
#include "language/people/person.h"
#include "language/people/salutations.h"

namespace ec {
namespace {

using Parts = Wiped<std::string_view>;

constexpr size_t kLongestPhrase = 200;  // bytes
// A shorter word stands inside other words by chance.
constexpr size_t kTellingLetters = 4;

Text joined(std::span<const std::string_view> words) {
  Text text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

std::string_view local_part(std::string_view address) {
  return address.substr(0, std::min(address.find('@'), address.find('+')));
}

bool is_in_domain(std::string_view word, std::string_view address) {
  const Text bare = bare_word(word);
  const Parts labels = parts_between(address.substr(address.find('@') + 1), ".");
  return std::ranges::any_of(labels, [&](auto label) { return bare_word(label) == bare; });
}

// Only "first.last" is plainly a name: a single word is as often "jsmith" as "john".
Text name_in_address(std::string_view address) {
  if (address.find('@') == address.npos) return {};
  const Parts words = parts_between(local_part(address), "._");
  if (words.size() < 2 || words.size() > 3 || is_initial(words[0]) || is_initial(words.back())) {
    return {};
  }
  Text name;
  for (const std::string_view word : words) {
    if (name_end(word, 0) != word.size() || is_mailbox_word(word)) return {};
    if (word.find_first_of("0123456789") != word.npos) return {};
    name.append(name.empty() ? "" : " ").append(in_usual_case(in_lower_case(word)));
  }
  return name;
}

// As in "Stripe <receipts@stripe.com>".
bool is_name_of_domain(const Parts& words, std::string_view address) {
  if (words.empty() || address.find('@') == address.npos) return false;
  Text whole = joined(words);
  std::erase(whole, ' ');
  return (is_in_domain(words[0], address) || is_in_domain(whole, address)) &&
         std::ranges::any_of(parts_between(local_part(address), "._-"), is_mailbox_word);
}

// Of "Northwind | Ines Vogel" and the like, the side that the address spells, or else the first.
std::string_view named_side(std::string_view text, std::string_view address) {
  std::string_view first;
  while (!text.empty()) {
    size_t end = std::min(text.find_first_of("|/"), aside_start(text));
    for (const char* mark : {" - ", " – ", " — ", " @ ", " · ", " • "}) {
      end = std::min(end, text.find(mark));
    }
    const std::string_view side = text.substr(0, end);
    const Parts words = parts_between(side, " ,'");
    const auto is_spelled = [&](std::string_view word) { return is_in_address(word, address); };
    if (!is_impersonal(words) && std::ranges::any_of(words, is_spelled)) return side;
    if (trimmed(first).empty()) first = side;
    if (end == aside_start(text)) break;
    text.remove_prefix(text[end] == ' ' ? text.find(' ', end + 1) : end + 1);
  }
  return first;
}

// Without addresses, undecoded words, quotation marks and a nickname inside those.
Parts words_of_name(std::string_view text) {
  Parts words = parts_between(text, " \t\n");
  const bool may_have_nickname = words.size() > 2;
  std::erase_if(words, [&](std::string_view word) {
    const bool is_nickname = may_have_nickname && word.starts_with('"') && word.ends_with('"');
    return is_nickname || word.find('@') != word.npos || word.starts_with("=?");
  });
  for (std::string_view& word : words) {
    word.remove_prefix(std::min(word.find_first_not_of("'\""), word.size()));
    word = word.substr(0, word.find_last_not_of("'\"") + 1);
  }
  std::erase(words, std::string_view());
  return words;
}

// What follows a whole name is a job or a firm, and what follows a family name is a given name.
bool is_last_then_first(const Parts& before, const Parts& after, std::string_view address) {
  if (is_impersonal(after) || (before.size() > 1 && is_impersonal(before))) return false;
  Parts surnames = before;
  std::erase_if(surnames, [](auto word) {
    return is_particle(word) || is_name_suffix(word) || title_kind(word) != TitleKind::kNone;
  });
  if (surnames.size() < 2 || title_kind(after[0]) != TitleKind::kNone) return true;
  // "García Ruiz, José" has the shape of "Ines Vogel, Northwind".
  if (is_in_domain(after[0], address)) return false;
  if (is_in_address(after[0], address)) return true;
  if (is_in_capitals(joined(before)) && !is_in_capitals(joined(after))) return true;
  if (is_known_given_name(surnames[0])) return false;
  const Text local = bare_word(local_part(address));
  const Text given = bare_word(after[0]), surname = bare_word(surnames[0]);
  return is_known_given_name(after[0]) || local.starts_with(given.substr(0, 1) + surname) ||
         (!local.empty() && given.starts_with(local[0]) && !surname.starts_with(local[0]));
}

// "DUPONT Claire" is Claire Dupont.
Text with_capitals_last(const Parts& words) {
  const auto is_titled = [](auto word) { return title_kind(word) != TitleKind::kNone; };
  const auto family = std::ranges::find_if_not(words, is_titled);
  const auto given = std::find_if_not(family, words.end(), [](std::string_view word) {
    return is_family_name_in_capitals(word) ||
           (is_particle(word) && (is_in_capitals(word) || !starts_with_capital(word)));
  });
  const auto is_given = [](std::string_view word) {
    return starts_with_capital(word) && !is_in_capitals(word) && !is_initial(word) &&
           !is_name_suffix(word);
  };
  if (std::none_of(family, given, is_family_name_in_capitals) || given == words.end() ||
      !is_given(*given) || is_impersonal(words)) {
    return joined(words);
  }
  Parts front(words.begin(), family);
  front.insert(front.end(), given, words.end());
  Text name = joined(front);
  for (const std::string_view word : std::span(family, given)) {
    name.append(" ").append(starts_with_capital(word) ? in_usual_case(in_lower_case(word)) : word);
  }
  return name;
}

// Directories put a title after the name: "Holm, Lena, Dr." and "Lena Holm (Ms)".
void move_last_titles(Parts& words, Parts& titles) {
  const auto is_last_title = [](std::string_view word) {
    return title_kind(word) != TitleKind::kNone && !is_name_suffix(word) &&
           (is_title(bare_word(word)) || word == "Miss" || word.ends_with('.'));
  };
  const size_t known = titles.size();
  for (; !words.empty() && is_last_title(words.back()); words.pop_back()) {
    titles.insert(titles.begin() + static_cast<ptrdiff_t>(known), words.back());
  }
}

Text name_in_phrase(std::string_view phrase, std::string_view address) {
  const Text text = without_comments(phrase);
  Parts titles;
  Wiped<Parts> parts;
  for (const std::string_view part : parts_between(named_side(text, address), ",")) {
    Parts words = words_of_name(part);
    if (!parts.empty()) {
      if (!words.empty() && is_legal_form(words[0]) && is_appendage(part)) {
        return joined(parts[0]).append(", ").append(joined(words));
      }
      move_last_titles(words, titles);
      if (is_appendage(joined(words))) continue;
      while (words.size() > 1 && is_name_suffix(words.back())) words.pop_back();
    }
    if (!words.empty()) parts.push_back(std::move(words));
  }
  if (parts.empty()) return {};
  const size_t open = phrase.find('(');
  if (open != phrase.npos) {
    Parts comment = parts_between(phrase.substr(open, phrase.find(')', open) - open), "( ");
    if (comment.size() == 1) move_last_titles(comment, titles);
  }
  Parts words = parts[0];
  if (parts.size() > 1 && is_last_then_first(words, parts[1], address)) {
    const auto start = std::ranges::find_if(
        words, [](auto word) { return !is_title(bare_word(word)); });  // "Dr. Holm, Lena"
    words.insert(start, parts[1].begin(), parts[1].end());
    words.insert(words.begin(), titles.begin(), titles.end());
    return joined(words);
  }
  if (is_name_of_domain(words, address) && !is_impersonal(words)) return {};
  words.insert(words.begin(), titles.begin(), titles.end());
  return with_capitals_last(words);
}

}  // namespace

Text display_name(std::string_view phrase, std::string_view address) {
  phrase = trimmed(head_of(phrase, kLongestPhrase));
  const bool repeats_address = phrase == local_part(address) && phrase.find('.') != phrase.npos;
  if (Text name = name_in_phrase(phrase, address); !name.empty() && !repeats_address) return name;
  const Parts words = parts_between(phrase, " '\"<>");
  Text name = words.empty() ? Text() : name_in_address(words[0]);
  return name.empty() ? name_in_address(address) : name;
}

bool is_in_address(std::string_view word, std::string_view address) {
  const Text bare = bare_word(word);
  const std::string_view local = local_part(address);
  if (bare.size() >= kTellingLetters) return bare_word(local).find(bare) != Text::npos;
  const auto is_word = [&](std::string_view part) { return bare_word(part) == bare; };
  return bare.size() > 1 && std::ranges::any_of(parts_between(local, "._-0123456789"), is_word);
}

bool is_appendage(std::string_view text) {
  return std::ranges::all_of(parts_between(text, " "), [](std::string_view word) {
    return is_name_suffix(word) || is_legal_form(word) || is_title(bare_word(word));
  });
}

Text without_comments(std::string_view text) {
  Text rest;
  size_t depth = 0;
  for (const char byte : text) {
    if (byte == '(' || byte == '[') ++depth;
    if (depth == 0) rest += byte;
    if (depth == 0 || (byte != ')' && byte != ']')) continue;
    if (--depth == 0) rest += ' ';
  }
  return rest;
}

}  // namespace ec
