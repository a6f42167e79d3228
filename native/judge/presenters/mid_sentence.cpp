#include "judge/presenters/mid_sentence.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr size_t kTokensRead = 5;
// By how much, in nats, a suggestion may make the text behind the cursor less likely. It is
// generous, since the writer has begun the first word or the gate has passed it.
constexpr double kSlack = 4;

std::string_view rest_of_sentence(std::string_view after) {
  size_t end = 0;
  while (end < after.size() && after[end] != '\n') {
    const Character next = character_at(after, end);
    end += next.size;
    if (ends_sentence(next.code)) break;
  }
  return after.substr(0, end);
}

// The log of the chance of `next` after `tokens`; none if nodes are missing.
std::optional<double> log_chance(Workspace& workspace, const Tokens& context, Tokens tokens,
                                 const Tokens& next, std::vector<MissingNodes>& missing) {
  NodeId node = find_settled(workspace.tree, context, tokens).parent;
  tokens.insert(tokens.end(), next.begin(), next.end() - 1);
  if (MissingNodes way = find_settled(workspace.tree, context, tokens); !way.chain.empty()) {
    missing.push_back(std::move(way));
    return std::nullopt;
  }
  double total = 0;
  for (size_t at = 0; at < next.size() && node != Tree::kRoot; ++at) {
    total += std::log(probability_of(workspace.head, workspace.tree.distribution(node), next[at]) +
                      1e-30);
    if (at + 1 < next.size()) node = *workspace.tree.child(node, next[at]);
  }
  return total;
}

}  // namespace

bool is_mid_sentence(const Query& query) { return !trimmed(rest_of_sentence(query.after)).empty(); }

Outcome cut_to_fit(const Scene& scene, const Suggestion& suggestion) {
  const Query& query = scene.query;
  if (scene.prompt.cuts.empty()) return {};
  const Tokens& context = query.context->tokens;
  const std::string_view rest = rest_of_sentence(query.after);
  // However many spaces the writer has left, one is meant.
  Tokens next = scene.workspace.model->tokenizer.encode(
      Text(rest.starts_with(' ') ? " " : "").append(trimmed(rest)));
  next.resize(std::min(next.size(), kTokensRead));

  Outcome outcome;
  // With nothing inserted, the begun word or the space before it would not be there either.
  const bool starts_word = continues_word(suggestion.text);
  const auto tokens_to = [&](std::string_view text) {
    return tokens_with(scene.workspace.model->tokenizer, scene.prompt, query.typed, text);
  };
  Wiped<Tokens> starts = {starts_word ? scene.prompt.settled : tokens_to({})};
  Text text;
  for (const Text& piece : suggestion.words) {
    Tokens tokens = tokens_to(text += piece);
    if (context.size() + tokens.size() + kTokensRead + 2 >
        scene.workspace.model->bundle.shape().positions)
      break;
    starts.push_back(std::move(tokens));
  }
  Wiped<std::optional<double>> scores;
  for (Tokens& tokens : starts) {
    scores.push_back(
        log_chance(scene.workspace, context, std::move(tokens), next, outcome.missing));
  }
  if (!outcome.missing.empty()) return outcome;

  // Of the cuts that fit, take the one that makes the whole sentence likeliest.
  size_t fitting = 0;
  double likeliest = -std::numeric_limits<double>::infinity();
  for (size_t count = 1; count < scores.size(); ++count) {
    const double whole = std::log(suggestion.confidences[count - 1]) + *scores[count];
    if (*scores[count] >= *scores.front() - kSlack && whole >= likeliest) {
      fitting = count;
      likeliest = whole;
    }
  }
  if (fitting > 0) outcome.best.push_back(first_pieces(suggestion, fitting));
  return outcome;
}

}  // namespace ec
