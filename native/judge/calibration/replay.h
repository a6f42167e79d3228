#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "judge/calibration/log.h"

namespace ec {

// What a typist who takes all that is right meets in one mail. Of a phrase, a right start is taken
// too, for one key a piece.
struct Tally {
  double characters = 0, saved = 0;
  double shown = 0, first_right = 0, right = 0;
};

// Types the log's mail again through the runtime's own gate, with other confidences and limits.
class Replay {
 public:
  // One confidence for each row. The log must outlive it.
  Replay(const ProposalLog& log, std::span<const double> confidences);

  Tally of_mail(size_t mail, const Gate& gate, bool takes_starts);
  // By key: whether the last typist who came by pressed it, or a suggestion jumped over it.
  const std::vector<uint8_t>& pressed() const { return pressed_; }

 private:
  std::span<const Option> options_at(uint32_t place) const;

  const ProposalLog& log_;
  std::vector<Option> options_;
  std::vector<uint8_t> pressed_;
};

}  // namespace ec
