#include "judge/search/reading.h"

#include <algorithm>
#include <utility>

#include "base/text/casing.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/unspaced.h"

namespace ec {
namespace {

constexpr size_t kLongestAcronym = 4;
constexpr size_t kLeastBegun = 3;  // letters
constexpr size_t kCompletions = 6;
constexpr double kLeastCount = 2, kLeastNameCount = 30;
// The chance that a word is typed in capitals amid other text, and that a name is typed without its
// capital by a writer who uses capitals and by one who uses none.
constexpr double kStressed = 0.03, kDropsCapital = 0.05, kUsesNoCapitals = 0.5;
constexpr size_t kSampleBytes = 120;

// Where the words start that come after the last small letter.
size_t capitals_start(std::string_view text) {
  size_t at = text.size();
  for (Character last; (last = character_before(text, at)).size > 0; at -= last.size) {
    if (is_letter(last.code) && !is_upper(last.code)) return word_end(text, at - last.size);
  }
  return 0;
}

template <class Test>
bool starts_such_a_word(const Lexicon& lexicon, std::string_view letters, const Test& test) {
  const auto node = lexicon.trie().find(key_of(letters));
  return node && std::ranges::any_of(lexicon.commonest(lexicon.trie().entries(*node), kCompletions),
                                     [&](uint32_t index) { return test(lexicon.entry(index)); });
}

bool is_ordinary(const Lexicon::Entry& entry) {
  return entry.count >= kLeastCount && !is_in_capitals(entry.form);
}

bool is_common_name(const Lexicon::Entry& entry) {
  return entry.count >= kLeastNameCount && starts_with_capital(entry.form) &&
         !is_in_capitals(entry.form);
}

// The capitals that the typed text ends in.
struct Run {
  Text read;  // all of the text, with their words as they are usually written
  // Of those that are no acronyms or codes.
  size_t words = 0;
  size_t letters = 0;
  bool is_all = false;      // the text has no small letter
  bool is_on_line = false;  // the last line has one of them

  Run(const Lexicon& lexicon, std::string_view typed) : read(typed) {
    const size_t start = capitals_start(typed), open = last_word_start(typed);
    is_all = start == 0;
    for (const Word& place : find_words(typed, start)) {
      const std::string_view word = place.in(typed);
      const bool is_open = place.begin >= open;
      const auto entry = is_open ? std::nullopt : lexicon.find(word);
      const bool is_usual =
          is_open ? starts_such_a_word(lexicon, word, is_ordinary) : entry && is_ordinary(*entry);
      if (is_usual && word.size() > 1) {
        words += 1;
        letters += word.size();
        is_on_line = typed.find('\n', place.end) == typed.npos;
      }
      if (!is_usual && !is_open && (entry || word.size() <= kLongestAcronym) && word != "I")
        continue;
      const bool is_name = is_open ? word.starts_with("I'") || word.starts_with("I’") ||
                                         (word == "I" && place.end < typed.size())
                                   : !entry || starts_with_capital(entry->form);
      Text usual = in_lower_case(word);
      if (is_name || last_sentence(typed.substr(0, place.begin)).empty())
        usual = capitalised(usual);
      if (usual.size() == word.size()) read.replace(place.begin, word.size(), usual);
    }
  }

  // One word is enough only where it starts the draft, and is no label such as "NOTE:".
  bool goes_on() const {
    if (words > 1) return is_all || (is_on_line && letters > kLongestAcronym + 1);
    const std::string_view text = trimmed(read);
    return is_all && is_on_line && letters >= kLeastBegun && last_word_start(text) < text.size();
  }
};

// The entries of a closed list have their own case.
bool may_recase(const Lexicon& lexicon, const Query& query) {
  return !lexicon.is_empty() && !query.only_phrases;
}

}  // namespace

Prompt read_typed(const Workspace& workspace, const Query& query) {
  const Model& model = *workspace.model;
  const std::string_view typed = query.typed, word = typed.substr(last_word_start(typed));
  const auto read = [&](std::string_view text) {
    return read_prompt(model.tokenizer, workspace.head.prefixes(), text, 0,
                       open_size(workspace, text), &workspace.pretokens);
  };
  if (!may_recase(model.lexicon, query)) return read(typed);
  Run run(model.lexicon, typed);
  const bool is_in_run = run.goes_on();
  Prompt prompt = read(is_in_run ? std::string_view(run.read) : typed);
  const std::string_view before = typed.substr(0, typed.size() - word.size());
  const auto also_read = [&](std::string_view other, double weight) {
    const std::string_view own =
        (is_in_run ? std::string_view(run.read) : typed).substr(before.size());
    // A bar finds its word in the lexicon, in any case.
    if (query.goal.is_for_words() || other == own || other.size() != word.size()) return;
    add_cuts(model.tokenizer, workspace.head.prefixes(), prompt, before.ends_with(' '), other,
             weight);
  };
  if (is_in_run) {
    also_read(capitalised(in_lower_case(word)), 1);
    if (is_in_capitals(word)) also_read(word, 1);
    prompt.capitals = Capitals::kAll;
    prompt.read = std::move(run.read);
  } else if (is_in_capitals(word) && key_of(word).size() >= kLongestAcronym && run.is_on_line &&
             starts_such_a_word(model.lexicon, word, is_ordinary)) {
    also_read(std::string_view(run.read).substr(before.size()), kStressed);
    prompt.capitals = Capitals::kWord;
  } else if (word.size() >= kLeastBegun && in_lower_case(word) == word &&
             starts_such_a_word(model.lexicon, word, is_common_name)) {
    const std::string_view sample = tail_of(typed, kSampleBytes);
    also_read(capitalised(word), in_lower_case(sample) == sample ? kUsesNoCapitals : kDropsCapital);
  }
  return prompt;
}

Prompt with_capitals(const Lexicon& lexicon, const Query& query, Prompt prompt) {
  if (!may_recase(lexicon, query)) return prompt;
  if (Run run(lexicon, query.typed); run.goes_on()) {
    prompt.capitals = Capitals::kAll;
    prompt.read = std::move(run.read);
  }
  return prompt;
}

Text as_written(const Prompt& prompt, Text text) {
  if (prompt.capitals == Capitals::kNone) return text;
  size_t size = text.size() - unfinished_size(text);
  if (prompt.capitals == Capitals::kWord) size = std::min(size, text.find(' '));
  return text.replace(0, size, in_capitals(std::string_view(text).substr(0, size)));
}

}  // namespace ec
