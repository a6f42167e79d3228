#include "judge/search/blend.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/casing.h"
#include "base/text/emoji.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "sources/mail/contradictions.h"
#include "sources/mail/names.h"

namespace ec {
namespace {

// A recalled word that the model would spell with other tokens needs passes of its own.
constexpr double kWorthPasses = 0.1;
constexpr double kWorthRespelling = 0.02;  // a share of the flow

bool is_emoji_offer(const Offers::Offer& offer) { return is_emoji(bare(offer.unit)); }

// A habit gives way to the one fact that this mail has in its place. With several, it stops.
std::optional<Offers::Offer> in_this_mail(const Place& place, std::string_view before,
                                          std::string_view begun, const Offers::Offer& offer) {
  const std::string_view word = bare(offer.unit), letters = trimmed(begun);
  const Text lead = offer.unit.substr(0, offer.unit.size() - word.size());
  const Wiped<Text> facts = facts_against(place, Text(before) + lead, letters, word);
  if (facts.empty()) return offer;
  if (facts.size() > 1) return std::nullopt;
  const Text unit = lead + Text(letters) + rest_as_typed(facts[0], letters);
  return Offers::Offer{unit, offer.mass, {}, Source::kMail};
}

}  // namespace

double SourceMasses::ending(double word_ends) const {
  double mass = model * word_ends + ended;
  for (const Recalled& word : recalled) mass += word.rest.empty() ? word.mass : 0;
  return mass;
}

void Blend::add_memory(Offers& offers, NodeId node, std::string_view before,
                       std::string_view begun) {
  if (!query_.recalls() || awaits_recipient(scene_.place, before, begun)) return;
  Distribution& distribution = workspace_.tree.distribution(node);
  const Scores& scores = workspace_.head.scores(distribution);
  const double uncertainty = 1 - scores.share_of(scores.top.front().logit);
  const auto recalled = workspace_.recall.offers(
      *query_.memory, {before, begun, simhash_of(distribution.state.values), uncertainty});
  Offers usable{recalled->keep, recalled->mass, {}};
  for (const Offers::Offer& offer : recalled->best) {
    if (auto own = in_this_mail(scene_.place, before, begun, offer);
        own && known_.may_recall(own->unit)) {
      usable.best.push_back(std::move(*own));
    } else {
      usable.mass = std::max(usable.mass - offer.mass, 0.0);
    }
  }
  offers.add(usable);
}

const Text& Blend::typed() const {
  return prompt_.capitals == Capitals::kAll ? prompt_.read : query_.typed;
}

// The model expects "minimize" of everybody, which says how likely a British writer's "minimise"
// is.
Wiped<Offers::Offer> Blend::respell(Inflow& flow, std::string_view before) {
  Wiped<Offers::Offer> offers;
  if (!known_.applies()) return offers;
  const Scores& scores =
      workspace_.head.scores(workspace_.tree.distribution(flow.node), flow.prefix);
  for (const auto [token, logit] : scores.top) {
    const double share = scores.share_of(logit);
    if (share < kWorthRespelling) break;
    const std::string_view piece = workspace_.model->tokenizer.pieces()[token];
    const bool is_new = workspace_.head.ends_word(token);
    const std::string_view start = is_new ? "" : before.substr(last_word_start(before));
    const Text other = known_.respelled(Text(start).append(bare(piece)));
    if (other.empty() || !other.starts_with(start)) continue;
    Text rest = Text(piece.starts_with(' ') ? " " : "") + other.substr(start.size());
    if (rest.empty() || !rest.starts_with(piece.substr(0, flow.typed_size))) continue;
    flow.respelled.push_back(token);
    offers.push_back({std::move(rest),
                      share * (is_new ? flow.after_word : flow.masses.model),
                      {},
                      Source::kModel});
  }
  return offers;
}

void Blend::respell_first_word(Opening& opening) {
  // By index, since a word may add a flow of its own.
  for (size_t at = 0, count = opening.flows.size(); at < count; ++at) {
    const NodeId node = opening.flows[at].node;
    const size_t size = opening.flows[at].typed_size;
    const std::string_view before = std::string_view(typed()).substr(0, typed().size() - size);
    for (const Offers::Offer& offer : respell(opening.flows[at], before))
      add_recalled(opening, node, size, offer);
  }
}

Offers Blend::offers_at(NodeId node, std::string_view before, std::string_view begun) {
  Offers offers = name_offers(scene_.place, before, begun);
  add_memory(offers, node, before, begun);
  const auto prefix = workspace_.head.prefixes().find(begun);
  if (!prefix) return offers;
  Distribution& distribution = workspace_.tree.distribution(node);
  const double all = workspace_.head.scores(distribution).log_mass;
  const double mass =
      offers.keep * std::exp(workspace_.head.scores(distribution, *prefix).log_mass - all);
  Inflow flow{node, *prefix, begun.size(), {mass, {}, mass}, mass};
  for (Offers::Offer& offer : respell(flow, before)) offers.best.push_back(std::move(offer));
  return offers;
}

Blend::Opening Blend::open() {
  if (scene_.starts_at_token && prompt_.fragment.empty()) return open_after_word();
  const Healing& healing = scene_.healing();
  Opening opening{{}, healing.probability, healing.missing};
  if (!opening.missing.empty()) return opening;
  for (const auto& [node, cut, share] : healing.branches) {
    opening.flows.push_back({node, cut->rest, cut->rest_size, {share, {}, share}, share});
  }
  if (!opening.flows.empty()) recall_first_word(opening);
  respell_first_word(opening);
  return opening;
}

Blend::Opening Blend::open_after_word() {
  MissingNodes way = find_settled(workspace_.tree, query_.context->tokens, prompt_.settled);
  if (!way.chain.empty()) return {{}, 1, {std::move(way)}};
  const double ends = std::max(arrive(way.parent, {1, {}, 1}, {}).word_ends, 1e-6);
  Inflow flow = arrive(way.parent, {1 / ends, {}, 1 / ends}, {}).flow;
  if (last_word_start(query_.typed) < query_.typed.size()) flow.masses.model = 0;
  return {{std::move(flow)}, 1, {}};
}

void Blend::recall_first_word(Opening& opening) {
  const std::string_view typed = this->typed();
  const std::string_view begun = typed.substr(open_unit_start(typed));
  const std::string_view before = typed.substr(0, typed.size() - begun.size());
  Offers found = name_offers(scene_.place, before, begun);
  if (found.best.empty() && !query_.recalls()) return;
  const std::optional<Span> span =
      weigh_span(workspace_, query_.context->tokens, prompt_, begun.size());
  if (!span || span->size != span->lead.size() + begun.size()) return;

  add_memory(found, span->start, before, begun);
  std::erase_if(found.best, is_emoji_offer);
  const double by_model = found.keep * span->settled * opening.fragment;
  const double total = by_model + found.mass;
  if (!(total > 0)) return;
  for (Inflow& flow : opening.flows) flow.after_word = flow.masses.model *= by_model / total;
  opening.fragment = std::min(total / std::max(span->settled, 1e-30), 1.0);
  for (const auto& [unit, mass, form, source] : found.best) {
    add_recalled(opening, span->start, span->size, {span->lead + unit, mass / total, {}, source});
  }
}

// Joins the flow at the token in which the cursor stands.
void Blend::add_recalled(Opening& opening, NodeId start, size_t typed_size,
                         const Offers::Offer& offer) {
  const auto pieces = workspace_.model->tokenizer.pieces();
  const Tokens tokens = workspace_.model->tokenizer.encode(offer.unit);
  auto token = tokens.begin();
  for (; token != tokens.end() && pieces[*token].size() < typed_size; ++token) {
    typed_size -= pieces[*token].size();
  }
  if (token == tokens.end()) return;
  MissingNodes way = workspace_.tree.walk(start, {tokens.begin(), token});
  auto flow = way.chain.empty() ? std::ranges::find(opening.flows, way.parent, &Inflow::node)
                                : opening.flows.end();
  if (flow == opening.flows.end()) {
    if (offer.mass < kWorthPasses) return;
    if (!way.chain.empty()) return opening.missing.push_back(std::move(way));
    const auto prefix = workspace_.head.prefixes().find(pieces[*token].substr(0, typed_size));
    flow = opening.flows.insert(flow, {way.parent, *prefix, typed_size, {}, 0});
  }
  flow->masses.recalled.push_back({Tokens(token, tokens.end()), offer.mass, offer.source});
}

Wiped<Blend::Step> Blend::steps(const Inflow& flow, double least) {
  Distribution& distribution = workspace_.tree.distribution(flow.node);
  const Scores& scores = workspace_.head.scores(distribution, flow.prefix);
  Wiped<Step> steps;
  steps.reserve(scores.top.size() + flow.masses.recalled.size());
  const auto add_step = [&](Token token, float logit) {
    const double share = scores.share_of(logit);
    const double mass =
        share * (workspace_.head.ends_word(token) ? flow.after_word : flow.masses.model);
    return steps.insert(steps.end(), {token, mass, 0, {mass, {}, share * flow.masses.plain}});
  };
  for (const auto [token, logit] : scores.top) {
    if (std::ranges::find(flow.respelled, token) == flow.respelled.end()) add_step(token, logit);
  }
  const auto step_of = [&](Token token) {
    const auto step = std::ranges::find(steps, token, &Step::token);
    if (step != steps.end()) return step;
    return add_step(token, workspace_.head.table().logit(distribution.state, token));
  };
  const Tokenizer& tokenizer = workspace_.model->tokenizer;
  for (size_t at = 0, count = steps.size(); at < count; ++at) {
    const auto mark = without_line_breaks(tokenizer, steps[at].token, flow.typed_size);
    if (!mark) continue;
    const auto step = step_of(*mark);
    const double mass = std::exchange(steps[at].probability, 0);
    step->probability += mass;
    step->masses.ended += mass;
  }
  for (const auto& [rest, mass, source] : flow.masses.recalled) {
    const auto step = step_of(rest.front());
    step->probability += mass;
    step->masses.recalled.push_back({Tokens(rest.begin() + 1, rest.end()), mass, source});
  }
  std::ranges::sort(steps, std::greater(),
                    [](const Step& step) { return std::pair(step.probability, step.token); });
  size_t kept = 0;
  for (; kept < steps.size() && steps[kept].probability >= least; ++kept) {
    const size_t rival = kept == 0 ? 1 : 0;
    const double other = rival < steps.size() ? steps[rival].probability : 0;
    steps[kept].lead = std::log(steps[kept].probability / std::max(other, 1e-30));
  }
  steps.resize(kept);
  return steps;
}

Blend::AtNode Blend::arrive(NodeId node, const SourceMasses& masses, std::string_view text) {
  const Text whole =
      typed() + (prompt_.capitals == Capitals::kAll ? in_lower_case(text) : Text(text));
  AtNode at_node = mix(node, masses, whole);
  for (const Offers::Offer& offer : respell(at_node.flow, whole)) {
    at_node.flow.masses.recalled.push_back(
        {workspace_.model->tokenizer.encode(offer.unit), offer.mass, offer.source});
  }
  return at_node;
}

Blend::AtNode Blend::mix(NodeId node, const SourceMasses& masses, std::string_view whole) {
  const char32_t last = character_before(whole, whole.size()).code;
  const bool is_in_word = may_have_more(last);
  AtNode at_node{.flow = {.node = node,
                          .masses = {masses.model, {}, masses.plain},
                          .after_word = masses.model}};
  Inflow& flow = at_node.flow;
  if (is_in_word) {
    const Scores& scores = workspace_.head.scores(workspace_.tree.distribution(node));
    at_node.word_ends = scores.word_end_share;
    const auto line_break = std::ranges::find(scores.next_bytes, '\n', &Scores::NextByte::byte);
    if (line_break != scores.next_bytes.end()) at_node.line_ends = line_break->share;
  }
  at_node.ended = masses.ending(at_node.word_ends);
  for (const SourceMasses::Recalled& word : masses.recalled) {
    if (!word.rest.empty()) flow.masses.recalled.push_back(word);
  }
  const bool may_end_unit = last != ' ' && last != kReplacement && !is_apostrophe(last);
  if (!may_end_unit) return at_node;
  Offers found = name_offers(scene_.place, whole, {});
  if (found.best.empty() && !query_.recalls()) return at_node;

  add_memory(found, node, whole, {});
  std::erase_if(found.best, is_emoji_offer);
  flow.after_word = at_node.ended * found.keep / std::max(at_node.word_ends, 1e-6);
  if (!is_in_word) flow.masses.model = flow.after_word;
  for (const auto& [unit, mass, form, source] : found.best) {
    Tokens tokens = workspace_.model->tokenizer.encode(unit);
    // A nearest neighbour may offer a word from a line's start, which has no space before it. Here
    // it would run into the last word.
    if (tokens.empty() || (is_in_word && continues_word(unit))) continue;
    flow.masses.recalled.push_back({std::move(tokens), at_node.ended * mass, source});
  }
  return at_node;
}

}  // namespace ec
