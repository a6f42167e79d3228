#include "judge/calibration/reading_log.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "base/text/casing.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/correction.h"
#include "judge/search/reading_scores.h"

namespace ec {
namespace {

// Words share their passes, which makes them several times cheaper.
constexpr size_t kWordsTogether = 12, kRowsOfWords = 64;
// Only a word as rare as this is like one that the lexicon lacks.
constexpr double kMostHiddenCount = 3;

struct OpenTrial {
  std::shared_ptr<Scene> scene;
  std::string_view meant;
  bool is_hidden;
  std::optional<Readings> readings = {};

  void run(std::vector<MissingNodes>& missing) {
    if (scene && !readings) readings = readings_at_cursor(*scene, missing, is_hidden);
    if (readings && readings->size() > 1)
      read_all(*scene, readings->front().unit.size(), {}, *readings, missing);
  }
};

bool is_listed(const Lexicon& lexicon, std::string_view text, double most_count) {
  return std::ranges::all_of(find_words(text), [&](const Word& word) {
    const auto entry = lexicon.find(word.in(text));
    return entry && entry->count <= most_count &&
           (starts_with_capital(word.in(text)) || !starts_with_capital(entry->form));
  });
}

// None where the mail may have a slip of its own, or the word is not fit to be hidden.
std::optional<std::string_view> right_reading(const Lexicon& lexicon, std::string_view meant,
                                              const KeyedWord& word) {
  if (word.is_name && !lexicon.find(meant)) {
    if (word.is_hidden && word.typed == meant) return std::nullopt;
    return std::string_view(word.typed) == in_lower_case(meant) ? std::string_view(word.typed)
                                                                : meant;
  }
  if (word.is_hidden && word.typed != meant) return std::nullopt;
  if (!is_listed(lexicon, meant, word.is_hidden ? kMostHiddenCount : INFINITY)) return std::nullopt;
  return meant;
}

std::shared_ptr<const Presses> presses_of(const Keyboard& keyboard, const KeyedWord& word) {
  Presses presses{.last = {}, .earlier = {}, .words = word.words, .mended = word.mended};
  for (size_t at = 0; at < word.typed.size(); at += character_at(word.typed, at).size) {
    const size_t index = presses.last.size();
    const auto touch =
        index < word.touches.size() ? std::optional(word.touches[index]) : std::nullopt;
    presses.last.push_back(keyboard.stroke(character_at(word.typed, at).code, touch));
  }
  return make_wiped<Presses>(std::move(presses));
}

}  // namespace

void ReadingLog::add_mail(Workspace& workspace, Query query, std::string_view body,
                          std::span<const KeyedWord> words) {
  workspace.tree.clear();
  query.goal = correction_goal();
  while (!words.empty()) {
    std::vector<OpenTrial> open;
    for (; !words.empty() && open.size() < kWordsTogether; words = words.subspan(1)) {
      const KeyedWord& word = words.front();
      query.typed = tail_of(Text(body.substr(0, word.begin)).append(word.typed), kTypedBytes);
      query.presses = presses_of(query.keyboard(), word);
      const std::string_view meant = body.substr(word.begin, word.end - word.begin);
      const auto right = right_reading(workspace.model->lexicon, meant, word);
      open.push_back({right ? make_wiped<Scene>(workspace, query, std::nullopt) : nullptr,
                      right.value_or(""), word.is_hidden});
    }
    workspace.tree.begin_use(1);
    for (std::vector<MissingNodes> missing;; missing.clear()) {
      for (OpenTrial& trial : open) trial.run(missing);
      if (missing.empty()) break;
      workspace.tree.grow(missing, kRowsOfWords);
    }
    for (const auto& [scene, meant, is_hidden, readings] : open) {
      for (const Reading& one : readings && readings->size() > 1 ? *readings : Readings()) {
        rows.push_back({trials, bare(one.unit) == meant});
        features.insert(features.end(), one.features.begin(), one.features.end());
      }
      ++trials;
    }
  }
}

}  // namespace ec
