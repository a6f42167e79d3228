#include "judge/search/weighing.h"

#include <algorithm>
#include <utility>

#include "sources/proposers.h"

namespace ec {
namespace {

// Both bound the work: the least chance that pays for admitting and ranking a proposal, and the
// least chance of its first token that pays for a pass over the rest.
constexpr double kWorthRanking = 0.1, kWorthReading = 0.3;

struct Start {
  double chance = 0;  // given the fragment
  bool passes_cursor = false;
};

// Of the token in which the cursor stands. It needs no pass.
Start start_of(Scene& scene, std::string_view text) {
  if (scene.healing().branches.empty() || !scene.healing().missing.empty()) return {};
  const Tokenizer& tokenizer = scene.model().tokenizer;
  const Tokens all = tokens_with(tokenizer, scene.prompt, scene.query.typed, text);
  const auto tokens = std::span(all).subspan(scene.prompt.settled.size());
  for (const auto& [node, cut, share] : scene.healing().branches) {
    const size_t at = cut->path.size();
    if (at >= tokens.size() || !std::ranges::equal(cut->path, tokens.first(at))) continue;
    const size_t size = tokenizer.pieces()[tokens[at]].size();
    const Range below = scene.workspace.head.prefixes().entries(cut->rest);
    if (tokens[at] < below.begin || tokens[at] >= below.end) continue;
    Distribution& distribution = scene.workspace.tree.distribution(node);
    const float logit = scene.workspace.head.table().logit(distribution.state, tokens[at]);
    return {share * scene.workspace.head.scores(distribution, cut->rest).share_of(logit),
            size > cut->rest_size};
  }
  return {};
}

// Sets its probability, unless nodes are missing.
void read(Scene& scene, Proposal& proposal, std::vector<MissingNodes>& missing) {
  Tree& tree = scene.workspace.tree;
  const Tokens all =
      tokens_with(scene.model().tokenizer, scene.prompt, scene.query.typed, proposal.text);
  const auto tokens = std::span(all).subspan(scene.prompt.settled.size());
  if (tokens.empty() || tokens.size() > kMostSteps) return;
  NodeId node = find_settled(tree, scene.query.context->tokens, scene.prompt.settled).parent;
  if (MissingNodes way = tree.walk(node, tokens.first(tokens.size() - 1)); !way.chain.empty())
    return missing.push_back(std::move(way));
  double probability = 1 / scene.healing().probability;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (at > 0) node = *tree.child(node, tokens[at - 1]);
    probability *= probability_of(scene.workspace.head, tree.distribution(node), tokens[at]);
  }
  proposal.odds.probability = proposal.odds.plain = std::min(probability, 1.0);
  proposal.odds.word_ends = 1;
}

void weigh(Scene& scene, Proposal& proposal, double of_kind, size_t count,
           std::vector<MissingNodes>& missing) {
  if (of_kind > 0) {
    proposal.chance *= chance_once_begun(scene, proposal.begun, std::min(of_kind, 1.0)) / of_kind;
  }
  proposal.offered = proposal.chance;
  // That the model expects an entry's first token says nothing of all the rest.
  if (proposal.source == Source::kEntry) return;
  const Start start = start_of(scene, proposal.text);
  proposal.odds.fragment = scene.healing().probability;
  // A token that ends at the cursor says nothing of the rest of a word, but a number goes on.
  proposal.odds.start = start.passes_cursor || proposal.needs_reading ? start.chance : 0;
  const bool is_worth_reading = proposal.needs_reading && !scene.place.is_for_bar &&
                                start.chance >= kWorthReading &&
                                scene.admission.admit(proposal) == Verdict::kShown;
  if (is_worth_reading) read(scene, proposal, missing);
  const auto ways = static_cast<double>(proposal.needs_reading ? count : 2);
  proposal.chance = std::max(
      proposal.offered, is_worth_reading ? proposal.odds.probability : proposal.odds.start / ways);
}

}  // namespace

double chance_once_begun(Scene& scene, size_t begun, double chance) {
  if (begun == 0 || scene.healing().branches.empty()) return chance;
  const auto span = weigh_span(scene.workspace, scene.query.context->tokens, scene.prompt, begun);
  const double by_model = scene.healing().probability * (span ? span->settled : 1);
  return chance / (chance + (1 - chance) * by_model);
}

Found propose_and_weigh(Scene& scene) {
  Place place = scene.place;
  bool has_asked = false;
  place.chance_of_start = [&](std::string_view text) {
    has_asked = true;
    return start_of(scene, text).chance;
  };
  const Proposals all = propose_all(place);
  if (all.empty() && !has_asked) return {};
  Found found{{}, scene.healing().missing};
  if (!found.missing.empty()) return found;
  for (Proposal proposal : all) {
    double of_kind = 0;
    size_t count = 0;
    for (const Proposal& other : all) {
      if (other.kind != proposal.kind) continue;
      of_kind += other.chance;
      ++count;
    }
    weigh(scene, proposal, of_kind, count, found.missing);
    const bool is_only_guessed = proposal.begun > 0 && !proposal.needs_reading;
    if (proposal.chance >= kWorthRanking || !is_only_guessed)
      found.proposals.push_back(std::move(proposal));
  }
  return found;
}

}  // namespace ec
