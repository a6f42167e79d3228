#include "language/people/person.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/name_words.h"
#include "language/people/salutations.h"

namespace ec {
namespace {

constexpr size_t kMostNames = 6;
constexpr size_t kLongestName = 40;  // bytes

// Such as "Amazon.com" or "build_bot".
bool is_handle(std::string_view word) {
  const size_t dot = word.find('.');
  return word.find('_') != word.npos ||
         (dot > 1 && dot < word.size() - 1 && !starts_with_capital(word.substr(dot + 1)) &&
          title_kind(word) == TitleKind::kNone);
}

// The words of a name, each with its dot: "Dr.Lena" is two.
Wiped<std::string_view> dotted_words(std::string_view name) {
  Wiped<std::string_view> words;
  for (std::string_view word : parts_between(name, " ,")) {
    const size_t size = word.find('.') + 1;
    if (size > 0 && size < word.size() && !is_initial(word) && !is_name_suffix(word) &&
        title_kind(word) == TitleKind::kNone) {
      words.push_back(word.substr(0, size));
      word.remove_prefix(size);
    }
    words.push_back(word);
  }
  return words;
}

// Without the marks and emoji around it.
std::string_view letters_of(std::string_view word) {
  const Wiped<Word> found = find_words(word);
  if (found.empty()) return {};
  return word.substr(found[0].begin, name_end(word, found[0].begin) - found[0].begin);
}

}  // namespace

bool Person::has_name(std::string_view word) const {
  const Text folded = fold_case(word);
  const auto is_word = [&](const Text& name) { return fold_case(name) == folded; };
  return std::ranges::any_of(names, is_word) || (!called_.empty() && is_word(called_));
}

Person read_person(std::string_view name) {
  const Wiped<std::string_view> whole = parts_between(name, " ,");
  if (is_impersonal(whole) || std::ranges::any_of(whole, is_handle)) return {};
  Wiped<std::string_view> words = dotted_words(name);
  const bool is_shouted = is_in_capitals(name), is_whispered = name == in_lower_case(name);
  const auto usual = [&](std::string_view word) {
    const bool is_word = is_shouted && bare_word(word).find_first_of("aeiouy") != Text::npos;
    return in_usual_case(is_word || is_family_name_in_capitals(word) ? in_lower_case(word) : word);
  };

  Person person;
  Text titles;
  // "MS" before a name in the usual case is initials.
  const auto is_titled = [&](std::string_view word) {
    return title_kind(word) != TitleKind::kNone && (word != "MS" || is_shouted);
  };
  const auto untitled = std::ranges::find_if_not(words, is_titled);
  for (auto word = words.begin(); word != untitled; ++word) {
    const Text title = is_shouted || is_whispered ? capitalised(in_lower_case(*word)) : Text(*word);
    titles.append(title) += ' ';
    if (person.title.empty() || is_gendered_title(letters_of(title))) {
      person.title = letters_of(title);
    }
    person.has_courtesy_title_ |= title_kind(title) == TitleKind::kCourtesy;
  }
  words.erase(words.begin(), untitled);
  // "Jack MA" has no degree.
  const auto ends_in_suffix = [&] {
    return is_name_suffix(words.back()) &&
           (words.size() > 2 || !is_family_name_in_capitals(words.back()));
  };
  while (words.size() > 1 && ends_in_suffix()) words.pop_back();

  Text particles;
  bool lacks_given = false, ends_in_initial = false;
  for (size_t at = 0; at < words.size() && person.names.size() < kMostNames; ++at) {
    const std::string_view word = letters_of(words[at]);
    const bool is_first = person.names.empty() && particles.empty();
    // "Van Morrison" has a given name, and "Mr. Van Dyke" has none.
    const bool may_be_given = is_first && (is_whispered || starts_with_capital(word)) &&
                              (titles.empty() || is_whispered) && !lacks_given;
    if (at + 1 < words.size() && !may_be_given && is_particle(words[at])) {
      particles.append(is_in_capitals(words[at]) ? capitalised(in_lower_case(words[at]))
                                                 : words[at]) += ' ';
    } else if (is_initial(words[at])) {
      lacks_given |= person.names.empty();
      ends_in_initial = true;
    } else if (is_name(word)) {
      lacks_given |= person.names.empty() && !particles.empty();
      person.names.push_back(usual(word));
      person.family_ = particles + person.names.back();
      particles.clear();
      ends_in_initial = false;
    }
  }
  if (person.names.empty()) return {};

  const bool is_given_only =
      person.names.size() == 1 && !lacks_given && (titles.empty() || ends_in_initial);
  if (is_given_only) person.family_.clear();
  if (is_given_only || person.names.size() > 1) person.given_ = person.names.front();
  if (titles.empty()) {
    person.called_ = person.given_;
  } else if (is_title_of_given_name(person.title)) {
    person.formal_ = titles + person.names.front();
  } else if (!person.family_.empty()) {
    person.formal_ = titles + person.family_;
  }
  return person;
}

bool is_name(std::string_view word) {
  if (word.size() > kLongestName || word.size() <= character_at(word, 0).size) return false;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    const char32_t code = character_at(word, at).code;
    if (is_number(code) || is_unspaced(code)) return false;
  }
  return true;
}

Text in_usual_case(std::string_view name) {
  const bool has_one_case =
      name == in_lower_case(name) || (is_in_capitals(name) && name.size() > 2);
  if (!has_one_case) return Text(name);
  Text usual;
  bool starts_part = true;
  for (size_t at = 0; at < name.size();) {
    const auto [code, size] = character_at(name, at);
    const std::string_view letter = name.substr(at, size);
    usual += starts_part ? capitalised(letter) : in_lower_case(letter);
    starts_part = code == '-' || is_apostrophe(code) || (at == 1 && usual == "Mc");
    at += size;
  }
  return usual;
}

size_t name_end(std::string_view text, size_t at) {
  size_t end = word_end(text, at);
  while (end > at && text.substr(end, 1) == "-" && word_end(text, end + 1) > end + 1) {
    end = word_end(text, end + 1);
  }
  return end;
}

}  // namespace ec
