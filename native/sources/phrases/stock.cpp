#include "sources/phrases/stock.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text/normalise.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr std::string_view kTable = "stock_phrases";
constexpr size_t kLargestTable = size_t{1} << 20U;
constexpr size_t kLongestStockPhrase = 120;
// The chance that a word outside the phrases starts with one given letter, and has a further one.
constexpr double kSameFirstLetter = 0.08, kSameNextLetter = 0.25;
constexpr double kWorthExpecting = 0.2;
constexpr double kSettledShare = 0.7;
constexpr size_t kSettlingUnits = 3;

}  // namespace

bool StockFit::is_settled() const { return share >= kSettledShare && matched >= kSettlingUnits; }

Stock::Stock(const Bundle& bundle) {
  if (!bundle.has_table(kTable)) return;
  const auto table = bundle.table<char>(kTable);
  const auto is_sound = [&](std::string_view line) { return line.empty() || add(line); };
  if (table.size() > kLargestTable ||
      !std::ranges::all_of(lines_of({table.data(), table.size()}), is_sound)) {
    bundle.reject("The table stock_phrases", "is damaged");
  }
}

// A phrase, a tab, and a count for each of its units.
bool Stock::add(std::string_view line) {
  const size_t tab = line.find('\t');
  if (tab > kLongestStockPhrase) return false;
  const Wiped<std::string_view> units = units_of(line.substr(0, tab));
  const char *number = line.data() + tab, *end = line.data() + line.size();
  std::string start;
  for (size_t at = 0; at < units.size(); ++at) {
    uint32_t count = 0;
    if (number == end) return false;
    number = std::from_chars(number + 1, end, count).ptr;
    if (count == 0) return false;
    if (at > 0) {
      std::vector<Next>& next = starts_[start].next;
      auto same = std::ranges::find(next, units[at], &Next::unit);
      if (same == next.end())
        same = next.insert(same, {std::string(units[at]), 1.0 * count, false});
      // A phrase is as whole before a comma or its full stop.
      same->ends_phrase |=
          at + 1 == units.size() || is_closing_punctuation(character_at(units[at + 1], 0).code);
    }
    starts_[start += units[at]].count = count;
  }
  return number == end;
}

Wiped<Stock::Option> Stock::options(std::string_view before, std::string_view begun) const {
  if (starts_.empty()) return {};
  const Text sentence = fold_case(before.substr(before.size() - last_sentence(before).size()));
  const std::string_view recent = tail_of(sentence, kLongestStockPhrase);
  const Text typed = fold_case(begun);
  const size_t letters = typed.size() - (typed.starts_with(' ') ? 1 : 0);
  const double unlisted_fit =
      letters == 0 ? 1 : kSameFirstLetter * std::pow(kSameNextLetter, letters - 1);
  for (const Word& word : find_words(recent)) {
    const auto start = starts_.find(recent.substr(word.begin));
    if (start == starts_.end()) continue;
    Wiped<Option> found;
    const size_t matched = units_of(start->first).size();
    double fitting = 0, unlisted = start->second.count;
    for (const Next& next : start->second.next) {
      unlisted -= next.count;
      if (!next.unit.starts_with(std::string_view(typed))) continue;
      fitting += next.count;
      found.push_back({&next, next.count, matched});
    }
    for (Option& option : found) option.share /= fitting + std::max(unlisted, 0.0) * unlisted_fit;
    if (!found.empty()) return found;
  }
  return {};
}

StockFit Stock::fit(std::string_view typed, std::string_view text) const {
  const Text all = Text(typed).append(text);
  const std::string_view whole = all;
  const size_t first = continues_word(text) ? open_unit_start(typed) : typed.size();
  StockFit fit{.share = 1};
  for (size_t at = first; at < whole.size() && fit.share > 0; at = unit_end(whole, at)) {
    const Text unit = fold_case(whole.substr(at, unit_end(whole, at) - at));
    double share = 0;
    for (const Option& option : options(whole.substr(0, at), at == first ? typed.substr(at) : "")) {
      if (option.next->unit == std::string_view(unit)) {
        share = option.share;
        fit.ends_phrase = option.next->ends_phrase;
        if (at == first) fit.matched = option.matched;
      } else if (at == first) {
        fit.rival = std::max(fit.rival, option.share);
      }
    }
    fit.share *= share;
  }
  return fit.share > 0 ? fit : StockFit{.rival = fit.rival};
}

bool Stock::has_settled_word(std::string_view typed) const {
  return std::ranges::any_of(options(typed, {}), [](const Option& option) {
    return StockFit{.share = option.share, .matched = option.matched}.is_settled();
  });
}

Wiped<Text> Stock::expected(std::string_view typed) const {
  Wiped<Text> rests;
  const auto add_from = [&](size_t start) {
    const size_t begun = fold_case(typed.substr(start)).size();
    for (const Option& option : options(typed.substr(0, start), typed.substr(start))) {
      const std::string_view rest = std::string_view(option.next->unit).substr(begun);
      if (option.share >= kWorthExpecting && !rest.empty()) rests.emplace_back(rest);
    }
  };
  add_from(typed.size());
  if (open_unit_start(typed) < typed.size()) add_from(open_unit_start(typed));
  return rests;
}

}  // namespace ec
