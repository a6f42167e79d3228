#include "judge/presenters/look_ahead.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/presenters/bar_look_ahead.h"
#include "judge/query/limits.h"
#include "judge/search/unspaced.h"

namespace ec {
namespace {

constexpr size_t kMostPasses = 4;
constexpr size_t kMostRows = 8;
// The least chance of being needed that pays for a row, and for a whole pass.
constexpr double kWorthARow = 0.025;
constexpr double kWorthAPass = 0.08;
// Names and typing errors end where the model expects no word to.
constexpr double kUnexpectedSpace = 0.03;
// What follows a token before the model has been asked.
constexpr Scores::NextByte kUsualEndings[] = {{' ', 0.8F}, {'.', 0.1F}, {',', 0.05F}};

// Reading a window takes a few keys' time, so it starts this many keys early.
constexpr size_t kWindowNotice = 24;
constexpr size_t kWindowBatch = 8;

}  // namespace

LookAhead::LookAhead(Workspace& workspace, std::shared_ptr<Judge> answered,
                     const Suggestions& shown)
    : workspace_(workspace),
      answered_(std::move(answered)),
      shown_(shown),
      passes_left_(kMostPasses) {}

std::vector<MissingNodes> LookAhead::next_missing(const std::atomic<bool>& stop) {
  if (!answered_->scene().has_room() || answered_->query().only_phrases ||
      answered_->query().goal.is_correction())
    return {};
  if (passes_left_ > 0) {
    std::vector<MissingNodes> missing = answered_->scene().is_for_words()
                                            ? missing_for_next_word(*answered_)
                                            : missing_for_next_keys(stop);
    passes_left_ = missing.empty() ? 0 : passes_left_ - 1;
    if (!missing.empty()) return missing;
  }
  return missing_for_next_window();
}

void LookAhead::add_next_keys(std::string_view keys, double probability) {
  const auto same = std::ranges::find(next_keys_, keys, &NextKeys::keys);
  if (same != next_keys_.end()) {
    same->probability += probability;
  } else {
    next_keys_.push_back({Text(keys), probability, nullptr});
  }
}

void LookAhead::weigh_next_keys() {
  for (NextKeys& next : next_keys_) next.probability = 0;
  const auto add_keys = [&](std::span<const Scores::NextByte> bytes, double probability) {
    for (const auto& [byte, share] : bytes) {
      const bool is_whole_character = static_cast<uint8_t>(byte) < 0x80;
      if (is_whole_character && probability > 0) add_next_keys({&byte, 1}, probability * share);
    }
  };
  const Query& query = answered_->query();
  for (const auto& [node, cut, share] :
       heal(workspace_, query.context->tokens, answered_->scene().prompt).branches) {
    const Scores& scores = workspace_.head.scores(workspace_.tree.distribution(node), cut->rest);
    add_keys(scores.next_bytes, share);
    for (const auto [token, logit] : scores.top) {
      if (cut->rest_size == 0 ||
          workspace_.model->tokenizer.pieces()[token].size() != cut->rest_size)
        continue;
      // The token is typed in full, so the next key starts another.
      const auto child = workspace_.tree.child(node, token);
      std::span<const Scores::NextByte> endings = kUsualEndings;
      if (child) endings = workspace_.head.scores(workspace_.tree.distribution(*child)).next_bytes;
      add_keys(endings, share * std::exp(logit - scores.log_mass));
    }
  }
  if (last_word_start(query.typed) < query.typed.size()) add_next_keys(" ", kUnexpectedSpace);
  for (const Suggestion& suggestion : shown_) {
    if (!suggestion.replaced.empty()) continue;
    add_next_keys(suggestion.text, suggestion.confidence());
    // A phrase is also taken word by word.
    if (query.goal.style == Style::kPhrase && suggestion.words.size() > 1) {
      add_next_keys(suggestion.words.front(),
                    suggestion.confidences.front() - suggestion.confidence());
    }
  }
  std::ranges::sort(next_keys_, std::greater(), &NextKeys::probability);
}

std::vector<MissingNodes> LookAhead::missing_for_next_keys(const std::atomic<bool>& stop) {
  weigh_next_keys();
  std::vector<MissingNodes> missing;
  size_t rows = 0;
  double chance = 0;
  for (NextKeys& next : next_keys_) {
    if (next.probability < kWorthARow || stop) break;
    if (next.is_ready) continue;
    if (!next.completion) {
      Query query = answered_->query();
      query.typed = Text(tail_of(query.typed + next.keys, kTypedBytes));
      next.completion = make_wiped<Completion>(workspace_, std::move(query));
    }
    // A phrase's first word is shown at once, so its tail can wait for the key.
    Completion& completion = *next.completion;
    std::vector<MissingNodes> lacking = answered_->scene().place.is_for_phrase
                                            ? completion.judge()->run().missing
                                            : completion.run().missing;
    next.is_ready = lacking.empty();
    for (MissingNodes& gap : lacking) {
      const bool is_new = std::ranges::find(missing, gap) == missing.end();
      if (is_new && rows + gap.chain.size() > kMostRows) continue;
      chance += next.probability;
      if (!is_new) continue;
      rows += gap.chain.size();
      missing.push_back(std::move(gap));
    }
  }
  if (chance < kWorthAPass) missing.clear();
  return missing;
}

std::vector<MissingNodes> LookAhead::missing_for_next_window() const {
  const Query& query = answered_->query();
  if (query.typed.size() + kWindowNotice <= kWindowBytes / 4) return {};
  // Until the last key before the move, new words are read a few at a time.
  for (const auto& [keys, least] :
       {std::pair<size_t, size_t>{1, 1}, {kWindowNotice, kWindowBatch}}) {
    const Prompt next =
        read_prompt(workspace_.model->tokenizer, workspace_.head.prefixes(), query.typed, keys,
                    open_size(workspace_, query.typed), &workspace_.pretokens);
    MissingNodes gap = find_settled(workspace_.tree, query.context->tokens, next.settled);
    if (gap.chain.size() >= least) return {std::move(gap)};
  }
  return {};
}

}  // namespace ec
