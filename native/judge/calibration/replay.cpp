#include "judge/calibration/replay.h"

#include <algorithm>

#include "base/error.h"
#include "judge/ranking/phrasing.h"

namespace ec {

Replay::Replay(const ProposalLog& log, std::span<const double> confidences)
    : log_(log), pressed_(log.key_places.size(), 1) {
  if (confidences.size() != log.rows.size()) refuse("confidences", "must be one for each row.");
  for (const ProposalLog::Row& row : log.rows) {
    const double confidence = confidences[options_.size()];
    options_.emplace_back(row.option).confidence = confidence;
  }
}

std::span<const Option> Replay::options_at(uint32_t place) const {
  if (place == ProposalLog::kNowhere) return {};
  return std::span(options_).subspan(log_.places[place].begin, log_.places[place].size());
}

Tally Replay::of_mail(size_t mail, const Gate& gate, bool takes_starts) {
  if (mail >= log_.mail_ends.size()) refuse("A mail", "is not in the log.");
  const uint32_t begin = mail == 0 ? 0 : log_.mail_ends[mail - 1], end = log_.mail_ends[mail];
  Tally tally{.characters = static_cast<double>(end - begin)};
  std::fill(pressed_.begin() + begin, pressed_.begin() + end, 0);
  std::vector<const ProposalLog::Row*> chosen;
  for (uint32_t key = begin; key < end; ++key) {
    pressed_[key] = 1;
    Phrasing phrasing(gate, options_at(log_.key_places[key]));
    const auto follow = [&] {
      chosen.clear();
      for (const Phrasing::Step& step : phrasing.steps()) {
        const uint32_t place = chosen.empty() ? log_.key_places[key] : chosen.back()->next;
        chosen.push_back(&log_.rows[log_.places[place].begin + step.choice]);
      }
    };
    for (follow(); phrasing.is_growing(); follow())
      phrasing.extend(options_at(chosen.back()->next));
    if (phrasing.shown() == 0) continue;

    uint32_t characters = 0, pieces = 0;
    bool is_right = true;
    for (size_t at = 0; at < phrasing.shown() && is_right; ++at) {
      characters += chosen[at]->right_characters;
      pieces += chosen[at]->right_pieces;
      is_right = chosen[at]->is_right();
    }
    tally.shown += 1;
    tally.first_right += pieces > 0 ? 1 : 0;
    tally.right += is_right ? 1 : 0;
    if (!is_right && (pieces == 0 || !takes_starts)) continue;
    tally.saved += characters - (is_right ? 1 : pieces);
    key += characters - 1;
  }
  return tally;
}

}  // namespace ec
