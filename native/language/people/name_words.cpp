#include "language/people/name_words.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text/casing.h"
#include "base/text/folding.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "language/words/word_list.h"

namespace ec {
namespace {

// Dan is no short form of Dana, nor Al of everyone whose name starts so.
constexpr size_t kShortestForm = 3, kLeastCut = 2;
// Longer than Clement.
constexpr size_t kLongWord = 9;

ByteTrie bare_trie(const std::vector<std::string>& words) {
  std::vector<std::string> bare;
  bare.reserve(words.size());
  for (const std::string& word : words) bare.emplace_back(bare_word(word));
  return word_trie(bare);
}

ByteTrie name_section(std::string_view section) {
  return bare_trie(built_in_section("names", section));
}

// "robert bob" for each short form.
ByteTrie nickname_pairs() {
  std::vector<std::string> pairs;
  for (const std::string& line : built_in_words("nicknames")) {
    const Wiped<std::string_view> forms = parts_between(line, " ");
    for (size_t at = 1; at < forms.size(); ++at) {
      pairs.push_back(std::string(forms[0]).append(" ").append(forms[at]));
    }
  }
  return word_trie(pairs);
}

struct NameLists {
  ByteTrie courtesy_titles = name_section("courtesy titles");
  ByteTrie learned_titles = name_section("learned titles");
  ByteTrie dotted_titles = name_section("titles with a dot");
  ByteTrie titles_of_given_names = name_section("titles of given names");
  ByteTrie suffixes = name_section("suffixes");
  ByteTrie capital_suffixes = name_section("suffixes in capitals");
  ByteTrie particles = name_section("particles");
  ByteTrie lower_particles = name_section("particles in lower case");
  ByteTrie short_family_names = name_section("short family names");
  ByteTrie companies = name_section("companies");
  ByteTrie capital_companies = name_section("companies in capitals");
  ByteTrie organisations = name_section("organisations");
  std::vector<std::string> endings = built_in_section("names", "endings of organisations");
  ByteTrie jobs = name_section("jobs");
  ByteTrie mailboxes = name_section("mailboxes");
  std::vector<std::string> asides = built_in_section("names", "asides");
  ByteTrie nicknames = nickname_pairs();
};

// Never destroyed: the worker may still run while the host exits.
const NameLists& name_lists() {
  static const NameLists& lists = *new NameLists;
  return lists;
}

bool is_short_for(const Text& full, const Text& form) {
  if (name_lists().nicknames.contains(full + " " + form)) return true;
  if (form.size() >= kShortestForm && form.size() + kLeastCut <= full.size() &&
      full.starts_with(form)) {
    return true;
  }
  const Wiped<std::string_view> halves = parts_between(full, "-");
  return halves.size() == 2 && (form == halves[1] || form == Text{halves[0][0], halves[1][0]});
}

}  // namespace

TitleKind title_kind(std::string_view word) {
  const Text bare = bare_word(word);
  if (name_lists().learned_titles.contains(bare)) return TitleKind::kLearned;
  if (word.ends_with('.') && name_lists().dotted_titles.contains(bare)) return TitleKind::kCourtesy;
  const bool is_courtesy =
      is_gendered_title(capitalised(bare)) || name_lists().courtesy_titles.contains(bare);
  return is_courtesy ? TitleKind::kCourtesy : TitleKind::kNone;
}

bool is_title_of_given_name(std::string_view word) {
  return name_lists().titles_of_given_names.contains(bare_word(word));
}

bool is_name_suffix(std::string_view word) {
  const Text bare = bare_word(word);
  const bool is_abbreviated = is_in_capitals(word) || word.find('.') < word.size() - 1;
  return name_lists().suffixes.contains(bare) ||
         (is_abbreviated && name_lists().capital_suffixes.contains(bare));
}

bool is_particle(std::string_view word) {
  const Text bare = bare_word(word);
  return name_lists().particles.contains(bare) ||
         (!starts_with_capital(word) && name_lists().lower_particles.contains(bare));
}

bool is_initial(std::string_view word) {
  return std::ranges::all_of(parts_between(word, ".-"), [](std::string_view part) {
    const auto [code, size] = character_at(part, 0);
    return size == part.size() && is_letter(code);
  });
}

bool is_family_name_in_capitals(std::string_view word) {
  if (word.starts_with("Mc")) word.remove_prefix(2);
  if (!is_in_capitals(word) || is_initial(word)) return false;
  const Text bare = bare_word(word);
  if (bare.size() <= 2) return name_lists().short_family_names.contains(bare);
  return bare.size() > 3 || bare.find_first_of("aeiouy") != Text::npos;
}

bool is_legal_form(std::string_view word) {
  const Text bare = bare_word(word);
  return name_lists().companies.contains(bare) || word == "Co." ||
         (is_in_capitals(word) && name_lists().capital_companies.contains(bare));
}

bool is_impersonal(const Wiped<std::string_view>& words) {
  if (words.empty()) return false;
  const NameLists& lists = name_lists();
  if (lists.jobs.contains(bare_word(words[0]))) return true;
  if (words.size() > 1 && is_legal_form(words.back())) return true;
  const auto is_telling = [&](std::string_view part) {
    // Inside a Vietnamese name, "The" is a name.
    if (part == "The" && part.data() != words[0].data()) return false;
    const Text bare = bare_word(part);
    const auto is_ending = [&](const std::string& ending) { return bare.ends_with(ending); };
    return part == "&" || is_group(part) || lists.organisations.contains(bare) ||
           (bare.size() >= kLongWord && std::ranges::any_of(lists.endings, is_ending));
  };
  const auto is_mailbox = [&](std::string_view word) {
    return lists.mailboxes.contains(bare_word(word));
  };
  if (words.size() > 1 && std::ranges::all_of(words, is_mailbox)) return true;  // "Do Not Reply"
  return std::ranges::any_of(words, [&](std::string_view word) {
    return is_telling(word) || std::ranges::any_of(parts_between(word, "-_.,"), is_telling);
  });
}

bool is_mailbox_word(std::string_view word) {
  return name_lists().mailboxes.contains(bare_word(word)) || is_impersonal({word});
}

size_t aside_start(std::string_view text) {
  size_t start = text.size();
  for (const std::string& aside : name_lists().asides) {
    start = std::min(start, text.find(" " + aside + " "));
  }
  return start;
}

bool is_form_of(std::string_view given, std::string_view other) {
  const Text one = bare_word(given), two = bare_word(other);
  return is_short_for(one, two) || is_short_for(two, one);
}

bool is_known_given_name(std::string_view word) {
  return name_lists().nicknames.find(bare_word(word) + " ").has_value();
}

Text bare_word(std::string_view word) {
  Text bare;
  append_unaccented(bare, word);
  std::erase(bare, '.');
  return bare;
}

Wiped<std::string_view> parts_between(std::string_view text, std::string_view marks) {
  Wiped<std::string_view> parts;
  for (size_t at = text.find_first_not_of(marks); at != text.npos;) {
    const size_t end = std::min(text.find_first_of(marks, at), text.size());
    parts.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(marks, end);
  }
  return parts;
}

}  // namespace ec
