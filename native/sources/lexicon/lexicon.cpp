// The table is a Header, then the trie's row ends and edges, a count for each token, two bytes for
// each word, and the trie's labels and tails.
#include "sources/lexicon/lexicon.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <stdexcept>
#include <vector>

#include "base/bytes.h"
#include "base/text/casing.h"
#include "base/text/folding.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "base/trie/trie_builder.h"

namespace ec {
namespace {

constexpr std::string_view kTable = "lexicon";
constexpr size_t kLongestEntry = 128;
constexpr double kStepsPerNat = 10;
// How often a word is written otherwise than as its entry with a space before it.
constexpr double kCapitalised = 0.15, kInCapitals = 0.01, kUnspaced = 0.1;
// The words that no lexicon has, such as names, take this count of every token.
constexpr double kUnlisted = 0.3;
constexpr double kLeastForAnyCase = 3;

struct Header {
  uint32_t rows;
  uint32_t edges;
  uint32_t tokens;
  uint32_t words;
  uint32_t tail_bytes;
  uint32_t total_count;
};

double count_in(uint8_t steps) { return kLeastWordCount * std::exp(steps / kStepsPerNat); }

double weight_of(std::string_view written, std::string_view form) {
  const bool is_spaced = written.starts_with(' ');
  const std::string_view word = written.substr(is_spaced ? 1 : 0);
  const bool is_same = starts_with_capital(word) == starts_with_capital(form) &&
                       is_in_capitals(word) == is_in_capitals(form);
  return (is_spaced ? 1 : kUnspaced) * (is_same                ? 1
                                        : is_in_capitals(word) ? kInCapitals
                                                               : kCapitalised);
}

template <class T>
std::span<const T> take_all(std::string_view& bytes, size_t count) {
  if (count > bytes.size() / sizeof(T)) throw std::length_error("");
  const std::span values(reinterpret_cast<const T*>(bytes.data()), count);
  bytes.remove_prefix(values.size_bytes());
  return values;
}

Text with_apostrophes(std::string_view word) {
  Text folded;
  append_unaccented(folded, word);
  return folded;
}

}  // namespace

Text key_of(std::string_view word) {
  Text key = with_apostrophes(word);
  std::erase(key, '\'');
  return key;
}

Lexicon::Lexicon(const Bundle& bundle) {
  if (!bundle.has_table(kTable)) return;
  std::string_view bytes = bytes_of_all(bundle.table<uint32_t>(kTable));
  try {
    const Header header = take_all<Header>(bytes, 1).front();
    ByteTrie::Arrays arrays;
    arrays.row_ends = take_all<uint32_t>(bytes, header.rows);
    arrays.edges = take_all<ByteTrie::Edge>(bytes, header.edges);
    token_counts_ = take_all<float>(bytes, header.tokens);
    words_ = take_all<Word>(bytes, arrays.entries = header.words);
    arrays.labels = take_all<uint8_t>(bytes, header.edges);
    arrays.tails = bytes_of_all(take_all<char>(bytes, header.tail_bytes));
    if (header.tokens != bundle.shape().tokens) throw std::length_error("");
    trie_ = ByteTrie(arrays);
    total_count_ = std::max(header.total_count, 1U);
  } catch (const std::length_error&) {
    bundle.reject("The table lexicon", "is damaged");
  }
}

std::string Lexicon::write(std::string_view lines, const Tokenizer& tokenizer) {
  std::map<Text, Word> words;
  std::vector<float> token_counts(tokenizer.pieces().size());
  double total = 0;
  for (const std::string_view line : lines_of(trimmed(lines))) {
    const std::string_view form = line.substr(0, line.find('\t'));
    Word word{0, line.ends_with("\ta")   ? Variety::kAmerican
                 : line.ends_with("\tb") ? Variety::kBritish
                                         : Variety::kAny};
    const char* end = line.data() + line.size();
    if (form.empty() || form == line ||
        std::from_chars(&line[form.size()] + 1, end, word.steps).ec != std::errc()) {
      throw std::invalid_argument("A line of the lexicon is not a word, a tab and a number.");
    }
    const Text key = key_of(form);
    words[key == form ? key : Text(key + kFormMark).append(form)] = word;
    total += count_in(word.steps);
    Wiped<Text> cases{Text(form), capitalised(form), in_capitals(form)};
    cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
    for (const Text& cased : cases) {
      for (const Text& written : {cased, ' ' + cased}) {
        token_counts[tokenizer.encode(written).front()] +=
            static_cast<float>(count_in(word.steps) * weight_of(written, form));
      }
    }
  }
  TrieBuilder builder;
  std::string records;
  for (const auto& [entry, word] : words) {
    builder.add(entry);
    records += bytes_of(word);
  }
  builder.finish();
  const TrieBuilder::Output trie = builder.take();
  const auto size = [](const auto& values) { return static_cast<uint32_t>(values.size()); };
  const Header header{size(trie.row_ends), size(trie.edges), size(token_counts),
                      size(words),         size(trie.tails), static_cast<uint32_t>(total)};
  std::string table(bytes_of(header));
  table.append(bytes_of_all(trie.row_ends)).append(bytes_of_all(trie.edges));
  table.append(bytes_of_all(token_counts)).append(records);
  table.append(bytes_of_all(trie.labels)).append(trie.tails);
  return table.append(-table.size() % sizeof(uint32_t), '\0');
}

Lexicon::Entry Lexicon::entry(uint32_t index) const {
  const Text text = trie_.rest_of(ByteTrie::kRoot, index, kLongestEntry);
  return {text.substr(text.find(kFormMark) + 1), count_of(index), words_[index].variety};
}

double Lexicon::count_of(uint32_t index) const { return count_in(words_[index].steps); }

Range Lexicon::forms_at(const ByteTrie::Node& node) const {
  const uint32_t first = trie_.entries(node).begin;
  if (const auto others = trie_.child(node, kFormMark)) return {first, trie_.entries(*others).end};
  return {first, trie_.is_entry(node) && !trie_.entries(node).empty() ? first + 1 : first};
}

Wiped<Lexicon::Entry> Lexicon::forms_of(std::string_view word) const {
  Wiped<Entry> forms;
  const Text key = key_of(word);
  const auto node = is_empty() || word.empty() ? std::nullopt : trie_.find(key);
  const Range range = node ? forms_at(*node) : Range{};
  for (uint32_t index = range.begin; index < range.end; ++index) {
    // Most words are their own key, which saves a second walk through the trie.
    const bool is_key = index == range.begin && trie_.is_entry(*node);
    forms.push_back(is_key ? Entry{key, count_of(index), words_[index].variety} : entry(index));
  }
  return forms;
}

Wiped<uint32_t> Lexicon::commonest(Range range, size_t most) const {
  Wiped<uint32_t> best;
  const auto steps = [&](uint32_t index) { return words_[index].steps; };
  for (uint32_t index = range.begin; index < range.end; ++index) {
    if (best.size() == most && steps(index) <= steps(best.back())) continue;
    best.insert(std::ranges::upper_bound(best, steps(index), std::greater(), steps), index);
    if (best.size() > most) best.pop_back();
  }
  return best;
}

std::optional<Lexicon::Entry> Lexicon::find(std::string_view word) const {
  const Text folded = with_apostrophes(word);
  std::optional<Entry> best;
  for (Entry& form : forms_of(word)) {
    // Nearly any letters spell some rare name.
    if (form.count < kLeastForAnyCase && starts_with_capital(form.form) &&
        !starts_with_capital(word))
      continue;
    if (with_apostrophes(form.form) == folded && (!best || form.count > best->count))
      best = std::move(form);
  }
  if (best || !folded.ends_with("'s") || folded.find('\'') + 2 != folded.size()) return best;
  return find(word.substr(0, word.size() - 1 - character_before(word, word.size() - 1).size));
}

double Lexicon::share_of_token(std::string_view written, std::string_view form, double count,
                               Token first) const {
  const double own = count * weight_of(written, form);
  // Written so that a damaged count gives a share all the same.
  const double all = token_counts_[first] > own ? token_counts_[first] : own;
  return own / (all + kUnlisted * weight_of(written, form));
}

double Lexicon::chance_of_end(std::string_view piece, Token token) const {
  const std::string_view word = trimmed(piece);
  double chance = 0;
  for (const Entry& entry : forms_of(word)) {
    if (entry.form.size() == word.size())
      chance += share_of_token(piece, entry.form, entry.count, token);
  }
  return chance;
}

}  // namespace ec
