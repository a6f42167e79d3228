#include "judge/search/greeting.h"

#include <algorithm>
#include <array>

#include "base/text/normalise.h"
#include "base/text/words.h"
#include "judge/policy/names.h"

namespace ec {
namespace {

constexpr std::array<std::string_view, 4> kGreetings = {"Hi", "Hello", "Dear", "Hey"};
constexpr double kLikelyToGreet = 0.2;
constexpr double kCommaFollows = 0.6;
// After so many mails with hardly a greeting, the writer is not one who greets.
constexpr size_t kTellingMails = 10;

struct Form {
  Text lead;
  double chance;  // with the name
  Text mark;
  double mark_chance;
};

std::optional<Form> expected_form(Workspace& workspace, const People& people, NodeId node,
                                  double named) {
  double any = 0;
  std::pair<double, std::string_view> best;
  for (const std::string_view word : kGreetings) {
    const Tokens tokens = workspace.model->tokenizer.encode(word);
    if (tokens.size() != 1) continue;
    const double chance =
        probability_of(workspace.head, workspace.tree.distribution(node), tokens[0]);
    any += chance;
    best = std::max(best, {chance, word});
  }
  if (best.second.empty() || (any < kLikelyToGreet && people.previous_greeting.empty())) {
    return std::nullopt;
  }
  return Form{Text(best.second) + " ", best.first * named, ",", kCommaFollows};
}

}  // namespace

Outcome greet(Workspace& workspace, Search& search) {
  const Query& query = search.query();
  const People& people = query.context->people;
  const std::optional<Offers::Offer> name = greeted_name(people);
  if (!name || !search.has_room() || !search.fit().can_punctuate()) return {};

  std::optional<Form> form;
  const Openings usual = query.recalls() ? query.memory->openings : Openings();
  const Form own{usual.lead, usual.lead_chance, usual.mark, usual.mark_chance};
  if (usual.is_habit()) {
    form = own;
  } else if (usual.mails < kTellingMails || kTellingMails * usual.greeted > usual.mails) {
    MissingNodes way = workspace.tree.walk(Tree::kRoot, query.context->tokens);
    if (!way.chain.empty()) return {{}, {std::move(way)}};
    if (way.parent != Tree::kRoot) form = expected_form(workspace, people, way.parent, name->mass);
    // The model says whether this mail is greeted, and the writer how.
    if (form && usual.has_form()) form = own;
  }
  if (!form || form->chance < query.goal.threshold.value_or(0)) return {};

  Text text = form->lead + name->unit;
  if (count_words(text) > query.goal.most_words() || !search.is_allowed(text)) return {};
  Wiped<Milestone> milestones = {{text.size(), form->chance}};
  if (is_closing_punctuation(static_cast<uint8_t>(form->mark[0]))) {
    milestones.push_back({text.append(form->mark).size(), form->chance * form->mark_chance});
  }
  return {{make_suggestion(query.typed, text, milestones, search.dictionary())}, {}};
}

}  // namespace ec
