#include "judge/presenters/look_ahead.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/presenters/bar_look_ahead.h"
#include "judge/query/limits.h"
#include "judge/search/spare_rows.h"
#include "judge/search/unspaced.h"

namespace ec {
namespace {

constexpr size_t kMostPasses = 4;
// The least chance of a key that pays for its search: where it may need a node, and in any case.
constexpr double kWorthASearch = 0.02, kWorthPreparing = 0.3;
// A search may want a token that has this share of a key's chance.
constexpr double kLeadingShare = 0.35;
// The least chance that the next key would wait, which pays for a pass that is otherwise wasted.
constexpr double kWorthAPass = 0.25;
// However sure a pass is to be needed, one that comes later can fill its spare rows better.
constexpr double kMostRecovered = 0.95;
constexpr size_t kUsualRows = 5;
// A row that may spare the next key its wait is worth this many that only spare a pass.
constexpr double kWaitWeight = 3;
// Names and typing errors end where the model expects no word to.
constexpr double kUnexpectedSpace = 0.03;

// Reading a window takes a few keys' time, so it starts this many keys early.
constexpr size_t kWindowNotice = 24;
constexpr size_t kWindowBatch = 8;

// Of the tokens with this prefix, in those that have no node and that a pass would read.
double unread_share(Workspace& workspace, NodeId node, ByteTrie::Node prefix) {
  const Scores& scores = workspace.head.scores(workspace.tree.distribution(node), prefix);
  double share = 0;
  size_t rows = 0;
  for (const auto [token, logit] : scores.top) {
    if (rows == kUsualRows || (rows > 0 && scores.share_of(logit) < workspace.executor->row_cost()))
      break;
    if (workspace.tree.child(node, token)) continue;
    share += scores.share_of(logit);
    ++rows;
  }
  return share;
}

}  // namespace

LookAhead::LookAhead(Workspace& workspace, std::shared_ptr<Judge> answered,
                     const Suggestions& shown)
    : workspace_(workspace),
      answered_(std::move(answered)),
      shown_(shown),
      passes_left_(kMostPasses) {}

PassPlan LookAhead::next_pass(const std::atomic<bool>& stop) {
  PassPlan plan;
  if (!answered_->scene().has_room() || answered_->query().only_phrases ||
      answered_->query().goal.is_correction())
    return plan;
  if (passes_left_ > 0) {
    plan = answered_->scene().is_for_words() ? PassPlan{missing_for_next_word(*answered_), {}}
                                             : plan_for_next_keys(stop);
  }
  if (!plan.missing.empty()) add_likely_tokens(answered_->scene(), 1, plan.alternatives);
  passes_left_ = plan.missing.empty() ? 0 : passes_left_ - 1;
  if (plan.missing.empty()) plan.missing = missing_for_next_window();
  return plan;
}

std::shared_ptr<Completion> LookAhead::take(const Query& query) {
  for (NextKeys& next : next_keys_) {
    if (next.completion && next.completion->judge()->query() == query)
      return std::move(next.completion);
  }
  return nullptr;
}

void LookAhead::add_next_keys(std::string_view keys, double probability, bool may_need_node) {
  auto same = std::ranges::find(next_keys_, keys, &NextKeys::keys);
  if (same == next_keys_.end()) same = next_keys_.insert(same, {Text(keys), 0, 0, nullptr});
  same->probability += probability;
  if (may_need_node) same->risk += probability;
}

// A letter needs a node only if it leads to a token that the model has not read. That is quicker to
// see than a search is to run. With a profile, other words may lead than the model's.
void LookAhead::add_keys_at(NodeId node, ByteTrie::Node prefix, size_t typed_size,
                            double probability) {
  const auto pieces = workspace_.model->tokenizer.pieces();
  const Scores& scores = workspace_.head.scores(workspace_.tree.distribution(node), prefix);
  for (const Scores::NextByte& next : scores.next_bytes) {
    if (static_cast<uint8_t>(next.byte) >= 0x80) continue;  // it is no whole character
    const auto is_new_lead = [&](const Scores::Top& top) {
      return pieces[top.token].substr(typed_size).starts_with(next.byte) &&
             scores.share_of(top.logit) >= kLeadingShare * next.share &&
             !workspace_.tree.child(node, top.token);
    };
    add_next_keys({&next.byte, 1}, probability * next.share,
                  next.byte == ' ' || answered_->query().recalls() ||
                      std::ranges::any_of(scores.top, is_new_lead));
  }
}

double LookAhead::weigh_next_keys() {
  double unread = 0;
  for (NextKeys& next : next_keys_) next.probability = next.risk = 0;
  const Query& query = answered_->query();
  Head& head = workspace_.head;
  for (const auto& [node, cut, share] :
       heal(workspace_, query.context->tokens, answered_->scene().prompt).branches) {
    unread += share * unread_share(workspace_, node, cut->rest);
    add_keys_at(node, cut->rest, cut->rest_size, share);
    // Where a token is typed in full, the next key may start another.
    if (cut->rest_size == 0 || !head.prefixes().is_entry(cut->rest)) continue;
    const Token whole = head.prefixes().entries(cut->rest).begin;
    Distribution& distribution = workspace_.tree.distribution(node);
    const float logit = head.table().logit(distribution.state, whole);
    const double ended = share * head.scores(distribution, cut->rest).share_of(logit);
    if (ended < kWorthASearch) continue;
    if (const auto child = workspace_.tree.child(node, whole)) {
      add_keys_at(*child, ByteTrie::kRoot, 0, ended);
    } else {
      add_next_keys(" ", ended);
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
  return std::min(unread, 1.0);
}

std::vector<MissingNodes> LookAhead::missing_after(NextKeys& next) {
  if (!next.completion) {
    Query query = answered_->query();
    query.typed = Text(tail_of(query.typed + next.keys, kTypedBytes));
    next.completion = make_wiped<Completion>(workspace_, std::move(query));
  }
  std::vector<MissingNodes> missing = next.completion->prepare();
  next.is_ready = missing.empty();
  return missing;
}

PassPlan LookAhead::plan_for_next_keys(const std::atomic<bool>& stop) {
  // A pass that reads the token which the writer is typing only comes early, and so costs little.
  const double least = kWorthAPass * (1 - kMostRecovered * weigh_next_keys());
  const auto may_wait = [](const NextKeys& next) {
    return !next.is_ready && next.risk >= kWorthASearch;
  };
  double waits = 0, untried = 0;
  for (const NextKeys& next : next_keys_) untried += may_wait(next) ? next.probability : 0;
  PassPlan plan;
  for (NextKeys& next : next_keys_) {
    if (stop) return {};
    // Where rows are dear, a pass has none for an unlikely key.
    if (waits > 0 && next.probability * kWaitWeight < workspace_.executor->row_cost()) break;
    const bool may_matter = may_wait(next) && waits + untried >= least;
    if (may_wait(next)) untried -= next.probability;
    if (!may_matter && (next.is_ready || next.probability < kWorthPreparing)) continue;
    for (MissingNodes& gap : missing_after(next)) {
      gap.chance *= next.probability * kWaitWeight;
      plan.alternatives.push_back(std::move(gap));
    }
    if (!next.is_ready) waits += next.probability;
  }
  if (waits < least) return {};
  plan.missing.push_back(plan.alternatives.front());
  return plan;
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
