#include "language/people/salutations.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/words.h"
#include "language/mail/own_text.h"
#include "language/words/word_list.h"

namespace ec {
namespace {

// No greeting or closing is longer, so a longer line need not be looked at.
constexpr size_t kLongestSalutation = 80;

struct Lists {
  ByteTrie greetings = word_trie(built_in_words("greetings"));
  ByteTrie foreign_greetings = word_trie(built_in_words("foreign_greetings"));
  ByteTrie closings = word_trie(built_in_words("closings"));
  ByteTrie gendered_titles = word_trie(built_in_words("gendered_titles"));
  ByteTrie titles = word_trie(built_in_words("titles"));
  ByteTrie groups = word_trie(built_in_words("groups"));
};

// Never destroyed: the worker may still run while the host exits.
const Lists& lists() {
  static const Lists& lists = *new Lists;
  return lists;
}

std::string_view without_marks(std::string_view text, std::string_view marks) {
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

// "Hi", "Hi," and "Hi Ana and".
bool awaits_name(std::string_view line) {
  const size_t size = greeting_size(line);
  if (size == 0 || line.size() > kLongestSalutation) return false;
  const std::string_view rest = line.substr(size);
  return rest.empty() || (rest.ends_with(" and") && find_words(rest).size() <= 3);
}

size_t opening_size(const ByteTrie& greetings, std::string_view text) {
  size_t size = 0;
  for (const Word& word : find_words(text.substr(0, kLongestSalutation))) {
    const auto node = greetings.find(fold_case(text.substr(0, word.end)));
    if (!node) break;
    if (greetings.is_entry(*node)) size = word.end;
  }
  return size;
}

}  // namespace

size_t greeting_size(std::string_view text) { return opening_size(lists().greetings, text); }

size_t foreign_greeting_size(std::string_view text) {
  return opening_size(lists().foreign_greetings, text);
}

bool ends_in_closing(std::string_view text) {
  const std::string_view sentence = last_sentence(without_marks(text, " ,.!-"));
  return sentence.size() <= kLongestSalutation && lists().closings.contains(fold_case(sentence));
}

std::string_view later_line(std::string_view typed) {
  const std::string_view line = last_line(typed);
  return trimmed(typed).size() > trimmed(line).size() ? line : std::string_view();
}

bool awaits_signature(std::string_view typed) {
  const std::string_view line = later_line(typed);
  return line.ends_with(',') && ends_in_closing(line);
}

bool starts_a_closing(std::string_view word) {
  const ByteTrie& closings = lists().closings;
  const auto node = closings.find(fold_case(word));
  return node && (closings.is_entry(*node) || closings.child(*node, ' '));
}

bool is_gendered_title(std::string_view word) {
  return word != "miss" && word != "MS" && lists().gendered_titles.contains(fold_case(word));
}

bool is_title(std::string_view word) {
  return is_gendered_title(word) || lists().titles.contains(fold_case(word));
}

bool is_group(std::string_view word) { return lists().groups.contains(fold_case(word)); }

NamePlace name_place_after(std::string_view before) {
  before.remove_prefix(own_text_start(before));  // a reply below a quote opens as any other
  const std::string_view line = trimmed(last_line(before));
  const std::string_view above =
      trimmed(before.substr(0, before.size() - last_line(before).size()));
  if (line.empty()) {
    if (above.empty()) return NamePlace::kOpening;
    // A mail that is only "Thanks!" so far is as likely to go on.
    const bool is_all = last_sentence(without_marks(above, ".!")).data() == above.data();
    const bool closes = ends_in_closing(above) && (above.ends_with(',') || !is_all);
    return closes ? NamePlace::kSignature : NamePlace::kLineStart;
  }
  if (above.empty() && awaits_name(line)) return NamePlace::kGreeting;
  const std::string_view bare = without_marks(line, ".");
  if (is_title(bare.substr(last_word_start(bare)))) return NamePlace::kAfterTitle;
  // After thanks on the same line, the name is as often the recipient's.
  const bool closes = !above.empty() && line.ends_with(',') && ends_in_closing(line) &&
                      fold_case(last_sentence(line)).find("thank") == Text::npos;
  return closes ? NamePlace::kSignature : NamePlace::kAnywhere;
}

}  // namespace ec
