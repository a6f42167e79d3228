#include "judge/search/healing.h"

#include <algorithm>
#include <cmath>

#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

// A cut costs a pass, so it is followed only while its path is at least this many times as likely
// as all cuts before it. Few words are spelled with tokens other than their beginning's own.
constexpr double kUsualOdds = 0.5;
constexpr double kUnusualOdds = 200;

// Of all the tokens below `prefix`.
double probability_below(Head& head, Distribution& distribution, const ByteTrie::Node& prefix) {
  const double log_mass = head.scores(distribution).log_mass;
  return std::exp(head.scores(distribution, prefix).log_mass - log_mass);
}

}  // namespace

std::optional<Token> without_line_breaks(const Tokenizer& tokenizer, Token token,
                                         size_t typed_size) {
  const std::string_view piece = tokenizer.pieces()[token];
  const size_t end = piece.find('\n');
  const bool has_mark = end != piece.npos && end > typed_size &&
                        is_closing_punctuation(character_before(piece, end).code);
  return has_mark ? tokenizer.find(piece.substr(0, end)) : std::nullopt;
}

double probability_of(Head& head, Distribution& distribution, Token token) {
  return head.scores(distribution).share_of(head.table().logit(distribution.state, token));
}

MissingNodes find_settled(Tree& tree, const Tokens& context, const Tokens& settled) {
  MissingNodes gap = tree.walk(Tree::kRoot, context);
  if (gap.chain.empty()) return tree.walk(gap.parent, settled);
  gap.chain.insert(gap.chain.end(), settled.begin(), settled.end());
  return gap;
}

std::optional<Span> weigh_span(Workspace& workspace, const Tokens& context, const Prompt& prompt,
                               size_t size) {
  const Tokenizer& tokenizer = workspace.model->tokenizer;
  const auto pieces = tokenizer.pieces();
  Span span{Tree::kRoot, prompt.fragment.size(), 1};
  auto first = prompt.settled.end();
  while (span.size < size && first != prompt.settled.begin()) span.size += pieces[*--first].size();
  span.start = find_settled(workspace.tree, context, Tokens(prompt.settled.begin(), first)).parent;
  if (span.size < size || span.start == Tree::kRoot) return std::nullopt;
  const std::string_view start = first != prompt.settled.end() ? pieces[*first] : prompt.fragment;
  const std::string_view lead = start.substr(0, span.size - size);
  const auto prefix = workspace.head.prefixes().find(lead);
  if (size > 0 && prefix && is_joined_lead(tokenizer, lead)) {
    span.lead = lead;
    span.settled /= std::max(
        probability_below(workspace.head, workspace.tree.distribution(span.start), *prefix), 1e-30);
  }
  for (NodeId node = span.start; first != prompt.settled.end(); ++first) {
    span.settled *= probability_of(workspace.head, workspace.tree.distribution(node), *first);
    node = *workspace.tree.child(node, *first);
  }
  return span;
}

Healing heal(Workspace& workspace, const Tokens& context, const Prompt& prompt) {
  Tree& tree = workspace.tree;
  Healing healing;
  // The first cut is always followed, so its path is read with the text.
  const Tokens& first_path = prompt.cuts.front().path;
  MissingNodes start = find_settled(tree, context, prompt.settled);
  if (!start.chain.empty()) {
    start.chain.insert(start.chain.end(), first_path.begin(), first_path.end());
    healing.missing.push_back(std::move(start));
    return healing;
  }
  if (start.parent == Tree::kRoot) return healing;  // it has keys and values, but no state

  for (const Cut& cut : prompt.cuts) {
    const double least = healing.probability * (cut.is_usual ? kUsualOdds : kUnusualOdds);
    NodeId node = start.parent;
    double probability = cut.weight;
    for (auto token = cut.path.begin(); token != cut.path.end(); ++token) {
      probability *= probability_of(workspace.head, tree.distribution(node), *token);
      if (probability < least) break;
      const auto child = tree.child(node, *token);
      if (!child) {
        healing.missing.push_back({node, Tokens(token, cut.path.end())});
        return healing;
      }
      node = *child;
    }
    if (!cut.path.empty() && probability < least) continue;
    probability *= probability_below(workspace.head, tree.distribution(node), cut.rest);
    healing.branches.push_back({node, &cut, probability});
    healing.probability += probability;
  }
  for (Healing::Branch& branch : healing.branches) branch.share /= healing.probability;
  return healing;
}

}  // namespace ec
