#include "base/text/dictionary.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

constexpr size_t kLongestWord = 96;
// Text further than this many bytes from a place hardly bears on the cut there.
constexpr size_t kReach = 48;

size_t start_of_reach(std::string_view text, size_t at) {
  return last_word_start(head_of(text, at - std::min(at, kReach)));
}

}  // namespace

std::optional<Dictionary> Dictionary::read(std::string_view lines) {
  std::vector<std::string_view> words;
  Dictionary dictionary;
  double total = 0;
  for (const std::string_view line : lines_of(lines)) {
    const size_t tab = line.find('\t');
    if (tab == 0 || tab > kLongestWord) return std::nullopt;
    const std::string_view word = line.substr(0, tab);
    const char* end = line.data() + line.size();
    uint32_t count = 0;
    if (std::from_chars(line.data() + tab + 1, end, count).ptr != end || count == 0 ||
        (!words.empty() && word <= words.back())) {
      return std::nullopt;
    }
    words.push_back(word);
    dictionary.costs_.push_back(-std::log(static_cast<float>(count)));
    total += count;
  }
  dictionary.unlisted_cost_ = static_cast<float>(std::log(total));
  for (float& cost : dictionary.costs_) cost += dictionary.unlisted_cost_;
  dictionary.trie_.emplace(words);
  return dictionary;
}

std::optional<float> Dictionary::cost_of(const ByteTrie::Node& node, bool may_go_on) const {
  const Range entries = trie_->entries(node);
  if (may_go_on) return std::ranges::min(std::span(costs_).subspan(entries.begin, entries.size()));
  return trie_->is_entry(node) ? std::optional(costs_[entries.begin]) : std::nullopt;
}

Wiped<Word> Dictionary::find_words(std::string_view text, size_t from, Ending ending) const {
  const Wiped<Word> units = ec::find_words(
      text, empty() ? last_word_start(text.substr(0, from)) : start_of_reach(text, from));
  // The best way from each unit to the end, and the unit at which its second word starts.
  struct Way {
    float cost;
    size_t next;
  };
  Wiped<Way> ways(units.size() + 1);
  for (size_t first = units.size(); first-- > 0;) {
    Way& best = ways[first] = {unlisted_cost_ + ways[first + 1].cost, first + 1};
    std::optional<ByteTrie::Node> node = ByteTrie::kRoot;
    for (size_t last = first; trie_ && last < units.size(); ++last) {
      const bool is_in_run = is_unspaced(character_at(text, units[last].begin).code) &&
                             (last == first || units[last].begin == units[last - 1].end);
      if (!is_in_run) break;
      node = trie_->find(units[last].in(text), *node);
      if (!node) break;
      const auto cost = cost_of(*node, ending == Ending::kOpen && units[last].end == text.size());
      if (cost && *cost + ways[last + 1].cost <= best.cost) {
        best = {*cost + ways[last + 1].cost, last + 1};
      }
    }
  }
  Wiped<Word> words;
  for (size_t first = 0; first < units.size(); first = ways[first].next) {
    const Word word{units[first].begin, units[ways[first].next - 1].end};
    if (word.end > from) words.push_back(word);
  }
  return words;
}

bool Dictionary::joins(std::string_view text, size_t at, Ending ending) const {
  if (empty() || !is_unspaced(character_at(text, at).code)) return false;
  const std::string_view near = head_of(text, at + kReach);
  const Wiped<Word> words = find_words(near, at, near == text ? ending : Ending::kOpen);
  return !words.empty() && words.front().begin < at;
}

Wiped<std::string_view> Dictionary::pieces_of(std::string_view typed, std::string_view text,
                                              Ending ending) const {
  if (empty()) return ec::pieces_of(text);
  const std::string_view before = tail_of(typed, kReach);
  const Wiped<Word> words = find_words(Text(before).append(text), before.size(), ending);
  return joined_pieces(text, [&](size_t at) {
    return std::ranges::any_of(words, [&](const Word& word) {
      return word.begin < before.size() + at && before.size() + at < word.end;
    });
  });
}

size_t Dictionary::count_words(std::string_view typed, std::string_view text) const {
  return count_words_among(pieces_of(typed, text));
}

}  // namespace ec
