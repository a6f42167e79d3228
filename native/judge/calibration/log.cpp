#include "judge/calibration/log.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr size_t kTogether = 32, kRowsInAPass = 64;
// Unlikely proposals cost many passes and matter only under a host's low threshold, so the gate is
// this far open at only some keys.
constexpr size_t kOpenEvery = 23;
constexpr double kOpenThreshold = 0.08;
// The piece after a wrong word matters only if that is too short to be shown, and might pass.
constexpr size_t kLongestShort = 4;
constexpr double kMightPass = 0.4;
constexpr size_t kBarSize = 3;

using Judges = std::vector<std::shared_ptr<Judge>>;

// They share their passes, which makes them several times cheaper.
void run_together(Workspace& workspace, const Judges& judges) {
  workspace.tree.begin_use(1);
  for (std::vector<MissingNodes> missing;; missing.clear()) {
    for (const std::shared_ptr<Judge>& judge : judges) {
      for (MissingNodes& gap : judge->run().missing) missing.push_back(std::move(gap));
    }
    if (missing.empty()) return;
    workspace.tree.grow(missing, kRowsInAPass);
  }
}

std::shared_ptr<Judge> judge_at(Workspace& workspace, Query query, Briefing* briefing,
                                std::string_view typed, const Goal& goal) {
  query.typed = tail_of(typed, kTypedBytes);
  query.goal = goal;
  if (briefing != nullptr)
    query = briefing->applied(*workspace.model, query, Briefing::wants_examples(query));
  return make_wiped<Judge>(workspace, std::move(query));
}

// `rest` is what the writer typed from where the proposals start.
Range add_rows(ProposalLog& log, const Judge& judge, std::string_view rest, uint32_t key) {
  const auto first = static_cast<uint32_t>(log.rows.size());
  for (const Ranked& ranked : judge.admitted()) {
    auto kind = std::ranges::find(log.kinds, ranked.proposal.kind);
    if (kind == log.kinds.end()) kind = log.kinds.emplace(kind, ranked.proposal.kind);
    ProposalLog::Row row{.option = ranked.option,
                         .kind = static_cast<uint32_t>(kind - log.kinds.begin()),
                         .mail = static_cast<uint32_t>(log.mail_ends.size() - 1),
                         .key = key};
    Text start;
    for (const Text& piece : judge.suggestion_of(ranked).words) {
      start += piece;
      row.characters += static_cast<uint32_t>(count_characters(piece));
      ++row.pieces;
      if (!rest.starts_with(start) || splits_word(rest, start.size())) continue;
      row.right_characters = row.characters;
      row.right_pieces = row.pieces;
    }
    log.rows.push_back(row);
    log.features.insert(log.features.end(), ranked.features.begin(), ranked.features.end());
  }
  return {first, static_cast<uint32_t>(log.rows.size())};
}

// Logs one mail's keys, a few at a time, and then the tails that start at them.
class Typing {
 public:
  Typing(ProposalLog& log, Workspace& workspace, std::string_view body)
      : log_(log), workspace_(workspace), body_(body) {}

  uint32_t ask(std::shared_ptr<Judge> judge, size_t at, uint32_t key, size_t wrong = 0) {
    const auto place = static_cast<uint32_t>(log_.places.size());
    log_.places.emplace_back();
    asked_.push_back({std::move(judge), at, key, place, wrong});
    return place;
  }

  void answer_all() {
    while (!asked_.empty()) {
      const std::vector<Question> questions = std::exchange(asked_, {});
      Judges judges;
      judges.reserve(questions.size());
      for (const Question& question : questions) judges.push_back(question.judge);
      run_together(workspace_, judges);
      for (const Question& question : questions) record(question);
    }
  }

 private:
  struct Question {
    std::shared_ptr<Judge> judge;
    size_t at;  // in bytes
    uint32_t key, place;
    size_t wrong;  // the length of the phrase so far, if that is wrong
  };

  void record(const Question& question) {
    const auto& [judge, at, key, place, wrong] = question;
    const Range rows = add_rows(log_, *judge, wrong > 0 ? "" : body_.substr(at), key);
    log_.places[place] = rows;
    if (judge->query().goal.threshold) return;
    for (uint32_t index = rows.begin; index < rows.end; ++index) {
      const Proposal& proposal = judge->admitted()[index - rows.begin].proposal;
      ProposalLog::Row& row = log_.rows[index];
      const size_t end = at + proposal.text.size(), length = wrong + row.option.length;
      row.is_moot = wrong > 0;
      const auto known = row.is_right() ? tails_.find(end) : tails_.end();
      if (known != tails_.end()) {
        row.next = known->second;
      } else if (row.is_right() || (length <= kLongestShort && proposal.chance >= kMightPass)) {
        std::shared_ptr<Judge> next =
            row.option.ends_phrase ? nullptr : judge->after(proposal.text);
        if (!next) continue;
        row.next = ask(std::move(next), end, ProposalLog::kNowhere, row.is_right() ? 0 : length);
        if (row.is_right()) tails_[end] = row.next;
      }
    }
  }

  ProposalLog& log_;
  Workspace& workspace_;
  std::string_view body_;
  std::vector<Question> asked_;
  std::map<size_t, uint32_t> tails_;  // their places, by where the right text ends
};

}  // namespace

void ProposalLog::type(Workspace& workspace, const Query& query, Briefing* briefing,
                       std::string_view body) {
  workspace.tree.clear();
  mail_ends.push_back(static_cast<uint32_t>(key_places.size() + count_characters(body)));
  Typing typing(*this, workspace, body);
  for (size_t at = 0; at < body.size(); at += character_at(body, at).size) {
    const auto key = static_cast<uint32_t>(key_places.size());
    Goal goal{.style = Style::kPhrase};
    key_places.push_back(
        typing.ask(judge_at(workspace, query, briefing, body.substr(0, at), goal), at, key));
    goal.threshold = kOpenThreshold;
    if (key % kOpenEvery == 0)
      typing.ask(judge_at(workspace, query, briefing, body.substr(0, at), goal), at, key);
    if (key % kTogether == kTogether - 1) typing.answer_all();
  }
  typing.answer_all();
}

void ProposalLog::try_words(Workspace& workspace, const Query& query, Briefing* briefing,
                            std::string_view body, std::span<const TypedWord> trials) {
  const Goal goal = candidates_goal(kBarSize, 1, true);
  for (const auto& [begin, typed] : trials) {
    const std::string_view meant = body.substr(begin);
    // Whether the bar has the word.
    const auto finds = [&, begin = begin](std::string_view letters) {
      const auto judge =
          judge_at(workspace, query, briefing, Text(body.substr(0, begin)).append(letters), goal);
      run_together(workspace, {judge});
      const Range added = add_rows(*this, *judge, {}, kNowhere);
      bool is_found = false;
      for (uint32_t at = 0; at < added.size(); ++at) {
        const Proposal& proposal = judge->admitted()[at].proposal;
        const Text word = Text(proposal.replaced.empty() ? letters : "") + proposal.text;
        Row& row = rows[added.begin + at];
        if (meant.starts_with(word) && !splits_word(meant, word.size()))
          row.right_pieces = row.pieces;
        is_found |= at < kBarSize && row.is_right();
      }
      return is_found;
    };
    for (size_t size = 0; size <= typed.size();
         size += std::max<size_t>(character_at(typed, size).size, 1)) {
      if (finds(std::string_view(typed).substr(0, size))) break;
    }
  }
}

}  // namespace ec
